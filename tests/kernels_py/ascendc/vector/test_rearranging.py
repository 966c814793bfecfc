import itertools

import numpy as np
import pytest

from kernels_py import ascendc as ac
from kernels_py import machine
from kernels_py.ascendc.registry import CALLS, STRUCTS
from support.emulated import computed, contents, empty, emulate, holding
from support.scalar_model import (
    CHIPS,
    KINDS,
    address,
    after,
    check_lanewise,
    draw_form,
    draw_strides,
    numbers,
    rounded,
    sample,
    seeded,
)

TYPES = [np.dtype("u2"), np.dtype("i4")]
each_chip_and_width = pytest.mark.parametrize(
    ("chip", "dtype"), list(itertools.product(CHIPS, TYPES)), ids=str
)


def counting(count, dtype):
    return np.arange(count).astype(dtype)


@each_chip_and_width
@pytest.mark.parametrize("kind", KINDS[1:4])
def test_copy(chip, dtype, kind, monkeypatch):
    monkeypatch.setattr(ac, "UnaryRepeatParams", ac.CopyRepeatParams)
    check_lanewise(seeded(chip, dtype, kind), "Copy", lambda _, x: x, dtype, [dtype], chip, kind)


@each_chip_and_width
@pytest.mark.parametrize("seed", range(4))
def test_a_counted_copy_gives_each_repeat_the_whole_count(chip, dtype, seed):
    rng, size = seeded(chip, dtype, seed), dtype.itemsize
    count, repeats = rng.randint(1, 300), rng.randint(1, 3)
    to, origin = (1, 40), (rng.randint(0, 2), rng.randint(0, 9))
    expected = [0] * 2000
    for r, i in itertools.product(range(repeats), range(count)):
        expected[address(r, i, size, *to)] = address(r, i, size, *origin)

    def call(dst, src):
        ac.SetMaskCount()
        ac.SetVectorMask(dtype, "COUNTER", count)
        ac.Copy(dst, src, None, repeats, ac.CopyRepeatParams(to[0], origin[0], to[1], origin[1]))

    assert numbers(after(call, [np.zeros(2000, dtype), counting(1000, dtype)], chip)) == expected


@each_chip_and_width
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", ["Duplicate", "CreateVecIndex"])
def test_fills(chip, dtype, kind, name):
    rng, size = seeded(chip, dtype, kind, name), dtype.itemsize
    dtype, width = np.dtype(f"i{size}"), 256 // size
    form = draw_form(rng, width, kind)
    step = draw_strides(rng, form, size, width, written=True)
    expected = [0] * 1000
    for r, i in form.lanes:
        expected[address(r, i, size, *step)] = -7 + (name != "Duplicate") * (r * width + i)
    result = after(lambda x: CALLS[name](x, -7, *form.extent(*step)), [np.zeros(1000, dtype)], chip)
    assert numbers(result) == expected


@pytest.mark.parametrize("dtype", ["f2", "f4", "i2", "i4"])
@pytest.mark.parametrize("count", [3, 21, 300])
def test_the_910b_adds_a_progression_up_by_blocks_and_repeats(dtype, count):
    block = 32 // np.dtype(dtype).itemsize
    first, step = rounded(5.3, dtype), rounded(3.7, dtype)
    terms = [rounded(first + rounded(step * i, "f4"), dtype) for i in range(block)]
    while len(terms) < count or len(terms) % block:
        back = block if len(terms) < 8 * block else 8 * block
        terms.append(rounded(terms[-back] + rounded(step * back, dtype), dtype))
    terms = terms[:count] if count <= block else terms
    result = after(lambda x: CALLS["Arange"](x, first, step, count), [np.zeros(320, dtype)])
    assert numbers(result) == terms + [0] * (320 - len(terms))


@each_chip_and_width
@pytest.mark.parametrize("strides", [(1, 8), (1, 11), (2, 16), (3, 1)])
def test_brcb(chip, dtype, strides):
    per_block, expected = 32 // dtype.itemsize, [0] * 800
    for r, j, k in itertools.product(range(3), range(8), range(per_block)):
        expected[(r * strides[1] + j * strides[0]) * per_block + k] = 8 * r + j

    def call(dst, src):
        ac.Brcb(dst, src, 3, ac.BrcbRepeatParams(*strides))

    assert numbers(after(call, [np.zeros(800, dtype), counting(24, dtype)], chip)) == expected


@each_chip_and_width
@pytest.mark.parametrize("pattern", [*range(1, 8), "tensor"])
@pytest.mark.parametrize("counted", [False, True])
def test_gather_mask(chip, dtype, pattern, counted):
    rng, size = seeded(chip, dtype, pattern, counted), dtype.itemsize
    width = rng.randint(1, 200) if counted else 256 // size
    params = ac.GatherMaskParams(*[rng.randint(*span) for span in ((0, 2), (1, 3), (0, 9), (0, 1))])
    octets = sample(rng, "u1", 96)
    bits = int.from_bytes(octets.tobytes(), "little")

    def keeps(r, i):
        if pattern == "tensor":
            return bits >> r * params.src1RepeatStride * 256 + i & 1
        return pattern == 7 or (i % 2 == pattern - 1 if pattern < 3 else i % 4 == pattern - 3)

    lanes = itertools.product(range(params.repeatTimes), range(width))
    kept = [address(r, i, size, params[0], params[2]) for r, i in lanes if keeps(r, i)]

    def call(dst, src, given):
        chooser = given if pattern == "tensor" else pattern
        assert ac.GatherMask(dst, src, chooser, counted, width * counted, params) == len(kept)

    result = after(call, [np.zeros(600, dtype), counting(800, dtype), octets], chip)
    assert numbers(result) == kept + [0] * (600 - len(kept))


@each_chip_and_width
@pytest.mark.parametrize("kind", KINDS[:3])
def test_gather(chip, dtype, kind):
    rng, size = seeded(chip, dtype, kind), dtype.itemsize
    form, stride = draw_form(rng, 256 // size, kind), 8 if kind == "count" else 10
    picks = [rng.randint(0, 89) for _ in range(384)]
    expected = [0] * 500
    for r, i in form.lanes:
        expected[address(r, i, size, 1, stride)] = 3 + picks[r * 256 // size + i]

    def call(dst, src, offsets):
        CALLS["Gather"](dst, src, offsets, 3 * size, *form.extent(stride))

    arrays = [np.zeros(500, dtype), counting(96, dtype), np.array(picks, "u4") * size]
    assert numbers(after(call, arrays, chip)) == expected


@pytest.mark.parametrize(
    ("offset", "checks"),
    [(28, []), (32, ["bounds"]), (2, ["alignment"]), (None, ["uninitialised"])],
)
def test_a_bad_offset(offset, checks):
    def kernel():
        offsets = empty(8, "u4") if offset is None else holding(np.full(8, offset, "u4"))
        CALLS["Gather"](empty(8, "f4"), holding(np.ones(8, "f4")), offsets, 0, 8)

    assert emulate(kernel).checks == checks


def test_an_undefined_pattern():
    def kernel():
        source, params = holding(np.ones(64, "f4")), ac.GatherMaskParams(1, 1, 8, 0)
        ac.GatherMask(empty(64, "f4"), source, empty(8, "u4"), False, 0, params)

    assert emulate(kernel).checks == ["uninitialised"]


@pytest.mark.parametrize("in_place", [False, True])
def test_transpose_carries_undefined_elements_along(in_place):
    def kernel():
        src = empty(256, "u2")
        ac.DataCopy(src, holding(counting(48, "u2")), 48)
        dst = src if in_place else empty(256, "u2")
        ac.Transpose(dst, src)
        return contents(dst)

    expected = [16 * i + j if i < 3 else None for j in range(16) for i in range(16)]
    assert numbers(computed(kernel)) == expected


@pytest.mark.parametrize("to_last", [False, True])
def test_moving_channels(to_last):
    kind = "TRANSPOSE_NCHW2NHWC" if to_last else "TRANSPOSE_NHWC2NCHW"
    expected = [0] * 96
    for n, c, pixel in itertools.product(range(2), range(3), range(16)):
        planar, packed = (n * 3 + c) * 16 + pixel, (n * 16 + pixel) * 3 + c
        expected[packed if to_last else planar] = planar if to_last else packed

    def call(dst, src):
        ac.Transpose(dst, src, empty(4096, "u1"), STRUCTS["TransposeParamsExt"](2, 3, 2, 8, kind))

    assert numbers(after(call, [np.zeros(96, "i4"), counting(96, "i4")])) == expected


@pytest.mark.parametrize("dtype", ["u1", "u2", "u4"])
@pytest.mark.parametrize("lists", ["tensors", "addresses", "table"])
@pytest.mark.parametrize("repeats", [1, 3])
def test_trans_data_to_5hd(dtype, lists, repeats):
    rng, dtype = seeded(dtype, lists, repeats), np.dtype(dtype)
    block, to_high, from_high = 32 // dtype.itemsize, rng.random() < 0.5, rng.random() < 0.5
    targets, sources = rng.permutation(16).tolist(), [rng.randint(0, 29) for _ in range(16)]
    array = sample(rng, dtype, 40 * block)
    source, expected = numbers(array), [0] * 48 * block
    for r in [1] if repeats == 1 else range(repeats):
        for row, column in itertools.product(range(16), range(min(block, 16))):
            half = 16 * (block == 32)
            value = source[(sources[row] + 2 * r) * block + half * from_high + column]
            to, within = (2 * column + row // 8, row % 8) if block == 8 else (column, row)
            expected[(targets[to] + 16 * r) * block + half * to_high + within] = value

    def listed(tensor, blocks):
        views = [tensor[each * block] for each in blocks]
        addresses = [machine.running.core.ub.base + view.address for view in views]
        if lists == "table":
            return holding(np.array(addresses, "u8"))
        return views if lists == "tensors" else addresses

    def call(dst, src):
        params = STRUCTS["TransDataTo5HDParams"](to_high, from_high, repeats, 16, 2)
        CALLS["TransDataTo5HD"](dtype, listed(dst, targets), listed(src, sources), params)

    assert numbers(after(call, [np.zeros(48 * block, dtype), array])) == expected


@pytest.mark.parametrize(("ahead", "checks"), [(0, []), (16, ["overlap"])])
def test_blocks_may_be_transposed_in_place_but_not_ahead(ahead, checks):
    def kernel():
        x = holding(counting(768, "u2"))
        dst, src = ([x[16 * (i + shift)] for i in range(16)] for shift in (ahead, 0))
        params = STRUCTS["TransDataTo5HDParams"](False, False, 2, 16, 16)
        CALLS["TransDataTo5HD"](x.dtype, dst, src, params)

    assert emulate(kernel).checks == checks
