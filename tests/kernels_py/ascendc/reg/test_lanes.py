"""Filling, rearranging and reducing."""

import math
from fractions import Fraction

import numpy as np
import pytest

from kernels_py.core.dtypes import F16, F32, I8, I16, I32, I64, U8, U16, U32, U64
from support.registers import Reg, lanes, mask, register, result_of, scoped, spelt
from support.scalar_model import is_float, numbers, rounded, sample, seeded


def affected(key, dtype, count=None):
    """A register, and its lanes with None for the undefined ones."""
    rng = seeded(key, dtype.name)
    values = sample(rng, dtype, count)
    made = register(values, rng.random(len(values)) < 0.15)
    return made, lanes(made, dtype)


@pytest.mark.parametrize(
    ("dtype", "count"), [(I8, 256), (U16, 128), (I32, 64), (I64, 32), (U64, 64)]
)
def test_duplicate(dtype, count):
    values, on = sample(seeded(count), dtype, count), seeded().random(count) < 0.5
    first, registers = int(values[0]), values.nbytes // 256
    whole, masked, copied = result_of(
        lambda: (
            Reg.Duplicate(dtype, first, registers),
            Reg.Duplicate(dtype, first, registers, mask(on)),
            Reg["Duplicate<HighLowPart>"](dtype, "LOWEST", register(values), mask(on)),
        )
    )
    assert lanes(whole, dtype) == [first] * count
    assert lanes(masked, dtype) == lanes(copied, dtype) == [first * int(bit) for bit in on]


@pytest.mark.parametrize(
    ("dtype", "count"), [(I8, 256), (I16, 128), (F16, 128), (F32, 64), (I64, 64)]
)
def test_arange(dtype, count):
    for start in (-3, 100, 2040):
        want = [rounded(rounded(start, dtype) + lane, dtype) for lane in range(count)]
        for order, step in (("INCREASE_ORDER", 1), ("DECREASE_ORDER", -1)):
            arguments = dtype, start, count * dtype.itemsize // 256, order
            assert lanes(result_of(lambda a=arguments: Reg.Arange(*a)), dtype) == want[::step]


@pytest.mark.parametrize("dtype", [U8, U16, U32], ids=str)
def test_gather_counts_round(dtype):
    (source, values), (index, picks) = affected("source", dtype), affected("index", dtype)
    want = [None if pick is None else values[pick % len(values)] for pick in picks]
    assert lanes(result_of(lambda: Reg.Gather(dtype, source, index)), dtype) == want


@pytest.mark.parametrize(("dtype", "count"), [(U8, 256), (I16, 128), (U32, 64), (I64, 64)])
def test_interleaving(dtype, count):
    (a, first), (b, second) = affected("a", dtype, count), affected("b", dtype, count)

    def both(name):
        made = result_of(lambda: Reg[name](dtype, a, b))
        return lanes(made[: len(made) // 2], dtype) + lanes(made[len(made) // 2 :], dtype)

    assert both("Interleave") == [x for pair in zip(first, second, strict=True) for x in pair]
    assert both("DeInterleave") == (first + second)[0::2] + (first + second)[1::2]


@pytest.mark.parametrize(
    ("narrow", "wide"), [(I8, I16), (U8, U16), (I16, I32), (U16, U32), (I32, I64), (U32, U64)]
)
@pytest.mark.parametrize("part", ["LOWEST", "HIGHEST"])
def test_packing_and_unpacking(narrow, wide, part):
    source, values = affected(part, narrow)
    half, unsigned = len(values) // 2, np.dtype(f"u{narrow.itemsize}")
    taken = values[:half] if part == "LOWEST" else values[half:]
    unpacked = result_of(lambda: Reg.UnPack(wide, narrow, source, part))
    assert lanes(unpacked, wide) == taken
    low = [x and rounded(x, unsigned) for x in taken]
    packed = lanes(result_of(lambda: Reg.Pack(unsigned, wide, unpacked, part)), unsigned)
    assert packed == (low + [0] * half if part == "LOWEST" else [0] * half + low)


def test_two_registers_take_every_lane_of_one():
    source, values = affected("pair", U32)
    pair = result_of(lambda: Reg.UnPack(U64, U32, source, "LOWEST", 2))
    assert (
        lanes(pair, U64)
        == lanes(result_of(lambda: Reg.Pack(U32, U64, pair, "LOWEST")), U32)
        == values
    )


@pytest.mark.parametrize(
    "call",
    [
        lambda: Reg.UnPack(U16, I8, None, "LOWEST"),
        lambda: Reg.Pack(I16, I32, None, "LOWEST"),
        lambda: Reg.Interleave(I64, None, None),
        lambda: Reg.Reduce("SUM", I16, I16, None, mask([True])),
    ],
)
def test_types_that_do_not_go_together_are_out_of_range(call):
    assert scoped(call).checks == ["range"]


def tree_sum(values, dtype):
    if not is_float(dtype):
        return rounded(sum(values), dtype)
    if len(values) == 1:
        return values[0]
    a, b = tree_sum(values[: len(values) // 2], dtype), tree_sum(values[len(values) // 2 :], dtype)
    return rounded(Fraction(a) + Fraction(b) or a + b if math.isfinite(a + b) else a + b, dtype)


def reduced(kind, values, on, dtype):
    """The result, and the lane that it came from."""
    if kind == "SUM":
        return tree_sum(
            [x if bit else type(x)() for x, bit in zip(values, on, strict=True)], dtype
        ), 0
    sign = 1 if kind == "MAX" else -1
    enabled = [lane for lane, bit in enumerate(on) if bit]
    if not enabled:
        info = None if is_float(dtype) else np.iinfo(dtype)
        return -sign * math.inf if info is None else info.min if sign > 0 else info.max, 0
    nans = [lane for lane in enabled if values[lane] != values[lane]]
    best = max(
        enabled, key=lambda lane: (sign * values[lane], sign * math.copysign(1, values[lane]))
    )
    return (math.nan, nans[0]) if nans else (values[best], best)


@pytest.mark.parametrize("kind", ["SUM", "MAX", "MIN"])
@pytest.mark.parametrize(
    ("dtype", "count"),
    [(I16, 128), (U16, 128), (F16, 128), (I32, 64), (U32, 64), (F32, 64), (I64, 32), (U64, 64)],
)
def test_reductions(kind, dtype, count):
    target = {I16: I32, U16: U32}.get(dtype, dtype) if kind == "SUM" else dtype
    groups = {"Reduce": 1} | ({"ReduceDataBlock": 8} if dtype.itemsize < 8 else {})
    for attempt, share in enumerate([0, 0.05, 0.5, 1, 1, 0.7]):
        rng = seeded(kind, dtype.name, attempt)
        values = (
            sample(rng, dtype, count) if attempt < 4 else rng.normal(0, 50, count).astype(dtype)
        )
        on = rng.random(count) < share
        # Whatever a disabled lane holds is no matter.
        arguments = kind, target, dtype, register(values, ~on), mask(on)
        for name, parts in groups.items():
            got = result_of(lambda name=name, a=arguments: Reg[name](*a))
            pieces = zip(np.split(values, parts), np.split(on, parts), strict=True)
            want = [reduced(kind, numbers(piece), bits, target) for piece, bits in pieces]
            assert spelt(lanes(got, target)[:parts]) == spelt(value for value, _ in want)
            rest = lanes(got, f"u{target.itemsize}")[parts:]
            assert rest == [want[0][1] * (parts == 1 and dtype.itemsize < 8)] + [0] * (
                len(rest) - 1
            )


def test_an_undefined_lane_corrupts_only_its_own_pair_or_block():
    source, everything = register(np.ones(64, F32), np.arange(64) == 9), mask([True] * 64)
    pairs = result_of(lambda: Reg.PairReduceElem(F32, source, everything))
    blocks = result_of(lambda: Reg.ReduceDataBlock("SUM", F32, F32, source, everything))
    assert lanes(pairs, F32) == [2] * 4 + [None] + [2] * 27 + [0] * 32
    assert lanes(blocks, F32) == [8, None] + [8] * 6 + [0] * 56
