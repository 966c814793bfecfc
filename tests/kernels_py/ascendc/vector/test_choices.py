import operator

import numpy as np
import pytest

from kernels_py import ascendc as ac
from kernels_py import machine
from kernels_py.ascendc.registry import CALLS
from support.emulated import computed, contents, empty, emulate, holding
from support.scalar_model import (
    CHIPS,
    KINDS,
    address,
    after,
    assert_same,
    draw_form,
    draw_strides,
    numbers,
    sample,
    seeded,
)

Compare, Compares, Select = CALLS["Compare"], CALLS["Compares"], CALLS["Select"]
SAME_BITS, SCALAR, TENSOR = "VSEL_CMPMASK_SPR", "VSEL_TENSOR_SCALAR_MODE", "VSEL_TENSOR_TENSOR_MODE"
F32 = np.dtype("f4")


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize("mode", ["LT", "GT", "EQ", "LE", "GE", "NE"])
@pytest.mark.parametrize("kind", ["count", "leading", "bits"])
@pytest.mark.parametrize("with_scalar", [False, True])
def test_compare(chip, mode, kind, with_scalar):
    rng = seeded(chip, mode, kind, with_scalar)
    dtype = np.dtype(rng.pick(["f2", "f4", "i4"][: 2 + (mode == "EQ" or chip == "950")]))
    size, width = dtype.itemsize, 256 // dtype.itemsize
    form = draw_form(rng, width, kind)
    repeats = form.lanes[-1][0] + 1
    if chip == "910b":
        form.lanes = [divmod(k, width) for k in range(repeats * width)]
        form.mask = repeats * width if kind == "count" else form.mask
    steps = [draw_strides(rng, form, size, width) for _ in range(2)]
    arrays = [sample(rng, dtype, 1100) for _ in steps]
    left, right = map(numbers, arrays)
    bits = 0
    for r, i in form.lanes:
        other = right[0 if with_scalar else address(r, i, size, *steps[1])]
        holds = getattr(operator, mode.lower())(left[address(r, i, size, *steps[0])], other)
        bits |= holds << r * width + i
    expected = list(bits.to_bytes(repeats * width // 8, "little").ljust(64, b"\xaa"))

    def call(dst, a, b):
        (a_block, a_repeat), (b_block, b_repeat) = steps
        if with_scalar:
            strides = ac.UnaryRepeatParams(1, a_block, 8, a_repeat)
            Compares(dst, a, right[0], mode, *form.extent(strides))
        else:
            strides = ac.BinaryRepeatParams(1, a_block, b_block, 8, a_repeat, b_repeat)
            Compare(dst, a, b, mode, *form.extent(strides))

    assert numbers(after(call, [np.full(64, 0xAA, "u1"), *arrays], chip)) == expected


@pytest.mark.parametrize(
    ("chip", "dtype", "count", "checks"),
    [
        ("910b", "f4", 64, []),
        ("910b", "f4", 72, ["alignment"]),
        ("950", "f4", 72, []),
        ("910b", "i4", 64, ["range"]),
    ],
)
def test_what_compare_refuses(chip, dtype, count, checks):
    def kernel():
        Compares(empty(32, "u1"), holding(np.ones(128, dtype)), 0, "LT", count)

    assert emulate(kernel, chip=chip).checks == checks


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize("mode", [SAME_BITS, SCALAR, TENSOR])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("dtype", ["f2", "f4"])
def test_select(chip, mode, kind, dtype):
    rng, size = seeded(chip, mode, kind, dtype), np.dtype(dtype).itemsize
    width = 256 // size
    form = draw_form(rng, width, kind)
    steps = [draw_strides(rng, form, size, width, n == 0) for n in range(3)]
    arrays = [sample(rng, dtype, 1100) for _ in steps]
    choices = sample(rng, "u1", 48)
    bits = int.from_bytes(choices.tobytes(), "little")
    expected, first, second = map(numbers, arrays)
    for r, i in form.lanes:
        target, one, other = (address(r, i, size, *step) for step in steps)
        chosen = bits >> (i if mode == SAME_BITS else r * width + i) & 1
        expected[target] = first[one] if chosen else 2.5 if mode == SCALAR else second[other]

    def call(dst, a, b, choices):
        strides = ac.BinaryRepeatParams(*[s[0] for s in steps], *[s[1] for s in steps])
        Select(dst, choices, a, 2.5 if mode == SCALAR else b, mode, *form.extent(strides))

    assert_same(numbers(after(call, [*arrays, choices], chip)), expected)


@pytest.mark.parametrize("mode", [SAME_BITS, SCALAR, TENSOR])
def test_select_through_the_compare_register(mode):
    values = np.arange(-32, 32, dtype=F32)
    strides = ac.BinaryRepeatParams()

    def call(x, zeros, bits):
        Compare(None, x, zeros, "GT", 64, 1, strides)
        if mode == SAME_BITS:
            return Select(x, None, x, zeros, mode, None, 1, strides)
        CALLS["GetCmpMask"](bits)
        if mode == SCALAR:
            CALLS["SetCmpMask"](zeros)
            return Select(x, bits, x, None, mode, None, 1, strides)
        where = (machine.running.core.ub.base + bits.address) % 2**32
        CALLS["SetCmpMask"](holding(np.full(8, where, "u4")))
        return Select(x, None, x, zeros, mode, None, 1, strides)

    result = after(call, [values, np.zeros(64, F32), np.zeros(32, "u1")])
    assert numbers(result) == [max(x, 0) for x in range(-32, 32)]


def test_padding_lanes_corrupt_nothing_before_them():
    def kernel():
        x, bits, result = empty(64, F32), empty(32, "u1"), empty(64, F32)
        ac.Duplicate(x, -1.0, 11)
        Compares(bits, x, 0.0, "GT", 64)
        CALLS["Not"](bits.viewed(np.dtype("u2")), bits.viewed(np.dtype("u2")), 4)
        Select(result, bits, x, 7.0, SCALAR, 64)
        return contents(result)

    assert numbers(computed(kernel)) == [-1.0] * 11 + [None] * 53


def test_only_the_chosen_side_must_be_defined():
    def kernel():
        result, bits = empty(8, F32), holding(np.full(32, 0b0101_0101, "u1"))
        Select(result, bits, holding(np.ones(8, F32)), empty(8, F32), TENSOR, 8)
        return contents(result)

    assert numbers(computed(kernel)) == [1.0, None] * 4


@pytest.mark.parametrize(("chip", "lost"), [("910b", 32), ("950", 0)])
def test_the_910b_writes_in_the_last_8_kib(chip, lost):
    def kernel():
        everything = holding(np.zeros(190 * 256, F32))
        Select(everything, everything[64].viewed(np.dtype("u1")), everything, 1.0, SCALAR, 8)
        return contents(everything)

    undefined = np.flatnonzero(computed(kernel, chip=chip).mask).tolist()
    assert undefined == list(range(184 * 256, 184 * 256 + lost))


def test_the_950_ignores_the_mode_that_comes_with_a_scalar():
    def call(x, bits):
        Select(x, bits, x, 7.0, SAME_BITS, 128)

    bits = np.array([255] * 8 + [0] * 24, "u1")
    assert numbers(after(call, [np.ones(128, F32), bits], "950")) == [1] * 64 + [7] * 64


def test_a_mode_that_does_not_fit_its_operands():
    def kernel():
        x = holding(np.ones(8, F32))
        Select(x, holding(np.ones(32, "u1")), x, x, SCALAR, 8)

    assert emulate(kernel).checks == ["range"]
