import itertools
import operator

import numpy as np
import pytest

from kernels_py.ascendc.type_sets import NUMBERS
from kernels_py.core.dtypes import F32, I32, I64, U8, U16, U32, U64
from support.emulated import contents, holding
from support.registers import Reg, flags, lanes, mask, register, result_of, scoped
from support.scalar_model import numbers, sample, seeded

WIDTHS = [U8, U16, U32, U64]


def doubtful(rng, count=256):
    """A mask, and its flags with None for the undefined ones."""
    made = mask(rng.random(count) < 0.5, rng.random(count) < 0.2)
    return made, flags(made, 256 // count)


def whatever_they_are(formula, *bits):
    outcomes = {
        formula(*each) for each in itertools.product(*[(0, 1) if b is None else (b,) for b in bits])
    }
    return outcomes.pop() if len(outcomes) == 1 else None


@pytest.mark.parametrize("dtype", WIDTHS, ids=str)
def test_patterns_and_counts(dtype):
    size, count = dtype.itemsize, 256 // dtype.itemsize
    patterns = {
        **{f"VL{n}": range(n) for n in (1, 2, 3, 4, 8, 16, 32, 64, 128)},
        "ALL": range(count),
        "ALLF": (),
        "H": range(count // 2),
        "Q": range(count // 4),
        "M3": range(0, count, 3),
        "M4": range(0, count, 4),
    }
    made = result_of(lambda: {name: Reg.CreateMask(dtype, name) for name in patterns})
    for name, on in patterns.items():
        assert flags(made[name]) == [at % size == 0 and at // size in on for at in range(256)]
    counts = [*range(count + 2), 2**32 - 1]
    for n, each in zip(
        counts, result_of(lambda: [Reg.UpdateMask(dtype, left) for left in counts]), strict=True
    ):
        assert flags(each) == [at % size == 0 and at // size < n for at in range(256)]


@pytest.mark.parametrize("relation", ["LT", "GT", "EQ", "LE", "GE", "NE"])
def test_comparisons(relation):
    holds = getattr(operator, relation.lower())
    for dtype, count in [*((each, 256 // each.itemsize) for each in NUMBERS), (I64, 64)]:
        rng = seeded(relation, dtype.name)
        a, b, unknown = (
            sample(rng, dtype, count),
            sample(rng, dtype, count),
            rng.random(count) < 0.1,
        )
        gate, on = doubtful(rng, count)

        def body(dtype=dtype, a=a, b=b, unknown=unknown, gate=gate):
            first = register(a, unknown)
            both = Reg.Compare(dtype, relation, first, register(b), gate)
            return both, Reg.Compares(dtype, relation, first, b[0], gate)

        for got, others in zip(result_of(body), (b, b[:1].repeat(count)), strict=True):
            truths = np.where(unknown, None, list(map(holds, numbers(a), numbers(others))))
            want = [
                whatever_they_are(operator.and_, *each) for each in zip(truths, on, strict=True)
            ]
            assert flags(got, 256 // count) == want


@pytest.mark.parametrize("name", ["Select", "Move"])
@pytest.mark.parametrize(
    ("dtype", "count"), [(U8, 256), (U16, 128), (I32, 64), (I64, 32), (I64, 64)]
)
def test_a_choice_is_undefined_only_if_it_could_give_two_values(name, dtype, count):
    rng = seeded(name, count)
    a, b = (
        register(rng.integers(3, size=count).astype(dtype), rng.random(count) < 0.2) for _ in "ab"
    )
    gate, on = doubtful(rng, count)
    rows = zip(lanes(a, dtype), lanes(b, dtype), on, strict=True)
    want = [
        x if bit or (bit is None and x == y) else None if bit is None else y for x, y, bit in rows
    ]
    assert lanes(result_of(lambda: Reg[name](dtype, a, b, gate)), dtype) == want


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("MaskNot", lambda a, on: on and not a),
        ("MaskAnd", lambda a, b, on: on and a and b),
        ("MaskOr", lambda a, b, on: on and (a or b)),
        ("MaskXor", lambda a, b, on: on and a != b),
        ("MaskSel", lambda a, b, on: a if on else b),
        ("MaskMov", lambda a, on: on and a),
        ("MaskMov", lambda a: a),
    ],
)
def test_logic_has_three_values(name, formula):
    masks, bits = zip(
        *[doubtful(seeded(name, n)) for n in range(formula.__code__.co_argcount)], strict=True
    )
    want = [whatever_they_are(formula, *each) for each in zip(*bits, strict=True)]
    assert flags(result_of(lambda: Reg[name](*masks))) == want


@pytest.mark.parametrize("part", ["LOWEST", "HIGHEST"])
def test_packing_and_unpacking(part):
    source, bits = doubtful(seeded(part))
    packed, unpacked = result_of(lambda: (Reg.MaskPack(part, source), Reg.MaskUnPack(part, source)))
    zeros, half = [False] * 128, bits[:128] if part == "LOWEST" else bits[128:]
    assert flags(packed) == (bits[::2] + zeros if part == "LOWEST" else zeros + bits[::2])
    assert flags(unpacked) == [bit for each in half for bit in (each, False)]


@pytest.mark.parametrize("dtype", WIDTHS[:3], ids=str)
def test_interleaving_goes_by_groups_of_bits(dtype):
    (a, first), (b, second), size = doubtful(seeded("a")), doubtful(seeded("b")), dtype.itemsize
    low, high = result_of(lambda: Reg.MaskInterleave(dtype, a, b))
    want = [
        bit for at in range(0, 256, size) for bit in first[at : at + size] + second[at : at + size]
    ]
    assert flags(low) + flags(high) == want
    assert [*map(flags, result_of(lambda: Reg.MaskDeInterleave(dtype, low, high)))] == [
        first,
        second,
    ]


@pytest.mark.parametrize(
    ("dist", "twice_the_step"), [("DIST_NORM", 2), ("DIST_US", 1), ("DIST_DS", 4)]
)
def test_loading(dist, twice_the_step):
    memory = sample(seeded(dist), U8, 96)
    got = result_of(lambda: Reg["LoadAlign<MaskDist>"](holding(memory).address, 32, dist))
    word = int.from_bytes(memory[32:].tobytes(), "little")
    assert flags(got) == [bool(word >> at * twice_the_step // 2 & 1) for at in range(256)]


@pytest.mark.parametrize(("dist", "step"), [("DIST_NORM", 1), ("DIST_PACK", 2)])
def test_storing(dist, step):
    on = seeded(dist).random(256) < 0.5

    def body():
        tensor = holding(np.full(64, 9, U8))
        Reg["StoreAlign<MaskDist>"](tensor.address, mask(on), 0, dist)
        return contents(tensor).tobytes()

    word = sum(int(bit) << at for at, bit in enumerate(on[::step]))
    assert result_of(body) == word.to_bytes(32 // step, "little").ljust(64, b"\x09")


def store_the_positive_ones(count, room):
    """The comparison takes in lanes that the load over-read."""
    source, target = holding(np.ones(count, F32)), holding(np.zeros(room, F32))
    values = Reg.LoadAlign(F32, source.address, 0, "DIST_NORM")
    positive = Reg.Compares(F32, "GT", values, 0.0, Reg.CreateMask(F32))
    Reg.StoreAlign(F32, target.address, Reg.Duplicate(F32, 5.0), 0, positive, "DIST_NORM")
    return numbers(contents(target))


def test_a_store_under_undefined_bits_corrupts_only_their_places():
    assert result_of(lambda: store_the_positive_ones(8, 64)) == [5.0] * 8 + [None] * 56


def test_undefined_bits_that_could_store_outside_the_buffer_are_reported():
    assert scoped(lambda: store_the_positive_ones(8, 8)).checks == ["uninitialised"]
