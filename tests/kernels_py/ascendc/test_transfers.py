import itertools

import numpy as np
import pytest

from kernels_py import ascendc as ac
from kernels_py.core import tensor_lists
from support.emulated import computed, contents, empty, emulate, holding
from support.scalar_model import CHIPS, assert_same, numbers, rounded, sample, seeded

TYPES = ["u1", "i2", "i4"]


@pytest.mark.parametrize("path", ["in", "out", "local"])
@pytest.mark.parametrize("seed", range(8))
def test_data_copy(path, seed):
    rng = seeded(path, seed)
    dtype = np.dtype(rng.pick([*TYPES, "i8"]))
    block = 32 // dtype.itemsize
    params = ac.DataCopyParams(*[rng.randint(low, 3) for low in (1, 1, 0, 0)])
    bursts, length, src_gap, dst_gap = params
    array, expected = sample(rng, dtype, 18 * block), [None] * 18 * block
    for n, k in itertools.product(range(bursts), range(length * block)):
        value = int(array[n * (length + src_gap) * block + k])
        expected[n * (length + dst_gap) * block + k] = value

    def kernel(source, target):
        dst = target if path == "out" else empty(len(array), dtype)
        amount = length * block if bursts == 1 else params
        ac.DataCopy(dst, source if path == "in" else holding(array), amount)
        return None if path == "out" else contents(dst)

    result = emulate(kernel, array, (len(array), dtype), chip=rng.pick(CHIPS))
    assert result.checks == []
    assert numbers(result.outputs[1] if path == "out" else result.returned) == expected


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize("padding", ["none", "value", "register", "unset"])
@pytest.mark.parametrize("seed", range(6))
def test_data_copy_pad_in(chip, padding, seed):
    rng = seeded(chip, padding, seed)
    dtype = np.dtype(rng.pick(TYPES))
    size, block = dtype.itemsize, 32 // dtype.itemsize
    bursts, length, src_gap, dst_gap = (rng.randint(*n) for n in ((1, 3), (1, 40), (0, 5), (0, 2)))
    left, right = (0, 0) if padding == "none" else (rng.randint(0, block), rng.randint(1, block))
    array, expected = sample(rng, dtype, 140), []
    filler = 5 if padding in ("value", "register") else None
    for n in range(bursts):
        row = [filler] * left + numbers(array[n * (length + src_gap) :][:length]) + [filler] * right
        expected += row + [filler] * (-len(row) % block) + [None] * dst_gap * block

    def kernel(source):
        dst = empty(len(expected), dtype)
        if padding == "register":
            ac.SetPadValue(dtype, 5)
        params = ac.DataCopyExtParams(bursts, length * size, src_gap * size, dst_gap)
        pad = ac.DataCopyPadExtParams(padding == "value", left, right, 5 * (padding == "value"))
        ac.DataCopyPad(dst, source, params, pad)
        return contents(dst)

    assert numbers(computed(kernel, array, chip=chip)) == expected


@pytest.mark.parametrize("seed", range(12))
def test_data_copy_pad_out(seed):
    rng = seeded(seed)
    dtype = np.dtype(rng.pick(TYPES))
    size, block = dtype.itemsize, 32 // dtype.itemsize
    bursts, length, src_gap, dst_gap = (rng.randint(*n) for n in ((1, 3), (1, 40), (0, 2), (0, 5)))
    array, expected = sample(rng, dtype, 400), [None]
    for n in range(bursts):
        start = n * (length + -length % block + src_gap * block)
        expected += numbers(array[start : start + length]) + [None] * dst_gap

    def kernel(target):
        params = ac.DataCopyExtParams(bursts, length * size, src_gap, dst_gap * size)
        ac.DataCopyPad(target[1], holding(array), params)

    result = emulate(kernel, (len(expected), dtype), chip=rng.pick(CHIPS))
    assert (result.checks, numbers(result.outputs[0])) == ([], expected)


@pytest.mark.parametrize("dtype", ["i1", "i2", "i4", "f2", "bfloat16", "f4"])
@pytest.mark.parametrize(
    ("turn_on", "combine"),
    [(ac.SetAtomicAdd, lambda a, b: a + b), (ac.SetAtomicMax, max), (ac.SetAtomicMin, min)],
)
def test_atomic_stores_from_several_cores(dtype, turn_on, combine):
    rng, dtype = seeded(dtype), np.dtype(dtype)
    initial, *shares = (sample(rng, dtype, 32, special=False) for _ in range(4))
    expected = numbers(initial)
    for share in shares:
        pairs = zip(expected, numbers(share), strict=True)
        expected = [rounded(combine(a, b), dtype) for a, b in pairs]

    def kernel(total):
        turn_on(dtype)
        ac.DataCopy(total, holding(shares[ac.GetBlockIdx()]), 32)
        ac.SetAtomicNone()

    result = emulate(kernel, initial, cores=3)
    assert result.checks == []
    assert_same(numbers(result.outputs[0]), expected)


@pytest.mark.parametrize("seed", range(8))
def test_tensor_lists(seed):
    rng = seeded(seed)
    count, rank = rng.randint(1, 5), rng.randint(1, 4)
    shapes = [[rng.randint(0, 2**40) for _ in range(rank)] for _ in range(count)]
    addresses = [rng.bits(48) for _ in shapes]
    words = [8 + 8 * count * (1 + rank)]
    for index, shape in enumerate(shapes):
        words += [rank + 2**32 * index, *shape]
    table = np.array(words + addresses, "u8")
    assert tensor_lists.described(shapes) + tensor_lists.packed(addresses) == table.tobytes()

    def kernel(table):
        indices, axes = range(ac.ListSize(table)), range(ac.ListRank(table))
        read = [[ac.ListDimension(table, index, axis) for axis in axes] for index in indices]
        return read, [ac.ListDataPtr(table, index) for index in indices]

    assert computed(kernel, table) == (shapes, addresses)


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize("dtype", ["i1", "f2", "f4"])
@pytest.mark.parametrize("source", ["column", "row", "one", "same"])
@pytest.mark.parametrize("seed", range(3))
def test_broadcast(chip, dtype, source, seed):
    rng = seeded(chip, dtype, source, seed)
    rows = rng.pick([2, 9, rng.randint(2, 300)])
    columns = 32 * rng.randint(1, 3) if source == "row" or seed == 0 else rng.randint(2, 70)
    if source == "same" and dtype == "f4":
        rows = min(rows, 24_000 // columns)  # Both tensors must fit in the Unified Buffer.
    shape = (
        rows if source in ("column", "same") else 1,
        columns if source in ("row", "same") else 1,
    )
    array = sample(rng, dtype, shape[0] * shape[1] + 32, special=False)
    values = numbers(array)
    cells = itertools.product(range(rows), range(columns))
    expected = [values[r % shape[0] * shape[1] + c % shape[1]] for r, c in cells]

    def kernel():
        dst, src = empty(rows * columns, dtype), holding(array)
        scratch = empty(4096, "u1") if seed == 1 and dtype != "i1" else None
        ac.Broadcast(dst, src, (rows, columns), shape, int(source != "row"), scratch)
        return contents(dst)

    assert numbers(computed(kernel, chip=chip)) == expected
