import math
import operator
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest

from kernels_py.ascendc import control
from kernels_py.ascendc.reg.arithmetic import OPERATIONS
from kernels_py.core.dtypes import BF16, BOOL, F16, F32, I8, I16, I32, I64, U16, U32
from support.registers import Reg, lanes, mask, register, result_of, scoped, spelt
from support.scalar_model import is_float, numbers, rounded, sample, seeded

ALL = mask([True] * 256)


def exactly(formula):
    """In rationals where that has an answer. Doubles give zeros their sign, and the rest."""

    def model(*operands):
        rough = formula(*operands)
        if all(map(math.isfinite, operands)):
            return formula(*map(Fraction, operands)) or rough
        return rough

    return model


def extreme(choose):
    def model(a, b):
        return a + b if a != a or b != b else choose(a, b, key=lambda x: (x, math.copysign(1, x)))

    return model


def quotient(a, b):
    if isinstance(a, int):
        return math.trunc(Fraction(a, b)) if b else None
    return exactly(operator.truediv)(a, b) if b else a * math.copysign(math.inf, b)


def logarithm(formula):
    return lambda x: formula(x) if x > 0 else -math.inf if x == 0 else math.nan


def leaky(x, slope):
    return x if math.copysign(1, x) > 0 else exactly(operator.mul)(x, slope)


MODELS = {
    **dict.fromkeys(["Add", "Adds"], exactly(operator.add)),
    **dict.fromkeys(["Mul", "Muls"], exactly(operator.mul)),
    **dict.fromkeys(["Max", "Maxs"], extreme(max)),
    **dict.fromkeys(["Min", "Mins"], extreme(min)),
    **dict.fromkeys(["Ln", "Log"], logarithm(math.log)),
    **dict.fromkeys(["Prelu", "LeakyRelu"], leaky),
    "Sub": exactly(operator.sub),
    "Div": quotient,
    "Abs": abs,
    "Neg": operator.neg,
    "Relu": lambda x: extreme(max)(x, type(x)()),
    "Exp": lambda x: math.inf if x > 700 else math.exp(x),
    "Log2": logarithm(math.log2),
    "Log10": logarithm(math.log10),
    "Sqrt": lambda x: math.nan if x < 0 else math.sqrt(x),
    "AbsSub": lambda a, b: abs(rounded(a - b, I64) if type(a) is int else MODELS["Sub"](a, b)),
    "Axpy": exactly(lambda y, x, a: a * x + y),
    "MulAddDst": exactly(lambda dst, a, b: a * b + dst),
    "MulDstAdd": exactly(lambda dst, a, b: dst * a + b),
    "And": operator.and_,
    "Or": operator.or_,
    "Xor": operator.xor,
    "Not": operator.invert,
}


def shifted(name, x, distance, dtype):
    width = 8 * dtype.itemsize
    if distance < 0:
        return None
    if "Right" in name:
        return x >> min(distance, width)
    if distance > width:
        return 0
    if dtype.kind == "u":
        return x << distance
    return (x << distance) % 2 ** (width - 1) - (x < 0) * 2 ** (width - 1)


def expected(name, dtype, operands, keeps_subnormals=False):
    if "Shift" in name:
        exact = shifted(name, *operands, dtype)
    elif not is_float(dtype):
        exact = MODELS[name](*operands)
    else:
        flushes = OPERATIONS[name].approximate and not keeps_subnormals
        least = float(ml_dtypes.finfo(dtype).smallest_normal) if flushes else 0

        def flush(x):
            return math.copysign(0, x) if abs(x) < least else x

        return flush(rounded(MODELS[name](*map(flush, operands)), dtype))
    return exact if exact is None or dtype == BOOL else rounded(int(exact), dtype)


def draw(rng, name, dtype, count):
    columns = []
    for letter in OPERATIONS[name].form:
        if letter in "Dd":
            column = rng.integers(-2, 8 * dtype.itemsize + 3, count).astype(f"i{dtype.itemsize}")
        else:
            column = sample(rng, dtype, count)
        columns.append(column if letter in "RD" else column[:1].repeat(count))
    return columns


def issue(name, dtype, columns, gate, *algorithm, undefined=(None,) * 3):
    operands = [
        register(column, unknown) if letter in "RD" else column[0]
        for letter, column, unknown in zip(OPERATIONS[name].form, columns, undefined, strict=False)
    ]
    return lanes(result_of(lambda: Reg[name](dtype, *operands, gate, *algorithm)), dtype)


def shapes(name):
    """Each dtype with its lanes in one register and, for 64 bits, in two."""
    for dtype in sorted(OPERATIONS[name].dtypes, key=str):
        for count in {256 // dtype.itemsize, max(256 // dtype.itemsize, 64)}:
            yield dtype, count


@pytest.mark.parametrize("name", OPERATIONS)
def test_each_lane_agrees_with_the_scalar_model(name):
    for dtype, count in shapes(name):
        if name == "Not" and is_float(dtype):
            continue
        for attempt in range(4):
            rng = seeded(name, dtype.name, attempt)
            columns, on = draw(rng, name, dtype, count), rng.random(count) < 0.85
            keeps = OPERATIONS[name].approximate and attempt % 2
            got = issue(name, dtype, columns, mask(on), *["PRECISION_1ULP_FTZ_FALSE"] * keeps)
            rows = zip(*map(numbers, columns), strict=True)
            zero = 0.0 if is_float(dtype) else dtype.type(0).item()
            want = [expected(name, dtype, x, keeps) if on[i] else zero for i, x in enumerate(rows)]
            assert spelt(got) == spelt(want), dtype


@pytest.mark.parametrize("name", OPERATIONS)
def test_a_defined_lane_does_not_depend_on_undefined_ones(name):
    for dtype, count in shapes(name):
        rng = seeded(name, dtype.name)
        columns, on = draw(rng, name, dtype, count), rng.random(count) < 0.8
        *unknown, unsure = rng.random((len(columns) + 1, count)) < 0.15
        unknown = [h & (f in "RD") for h, f in zip(unknown, OPERATIONS[name].form, strict=True)]
        got = issue(name, dtype, columns, mask(on, unsure), undefined=unknown)
        others = [np.where(h, sample(rng, c.dtype, count), c) for h, c in zip(unknown, columns)]  # noqa: B905
        again = issue(name, dtype, others, mask(on ^ unsure))
        corrupted = unsure | (on & np.any(unknown, axis=0))
        for first, second, may_be_undefined in zip(got, again, corrupted, strict=True):
            assert repr(first) == repr(second) or (first is None and may_be_undefined), dtype


def test_not_inverts_the_bits_of_a_float():
    values = sample(seeded(), F32)
    got = result_of(lambda: Reg.Not(F32, register(values), ALL))
    assert lanes(got, U32) == [2**32 - 1 - bits for bits in numbers(values.view(U32))]


@pytest.mark.parametrize(
    ("name", "known", "result"), [("And", 0, 0), ("Or", -1, -1), ("Mul", 0, 0)]
)
def test_an_operand_that_decides_the_result_hides_an_undefined_one(name, known, result):
    got = result_of(lambda: Reg[name](I32, None, register(np.full(64, known, I32)), ALL))
    assert lanes(got, I32) == [result] * 64


def test_a_shift_drops_the_undefined_half_of_a_lane():
    pairs = register(np.full(128, 7, U16), np.arange(128) % 2 == 1)
    assert lanes(result_of(lambda: Reg.ShiftLefts(U32, pairs, 16, ALL)), U32) == [7 << 16] * 64


@pytest.mark.parametrize(("kept", "low_byte"), [(0xF0F0, 0x0F), (0xF8F0, None)])
def test_bits_that_and_clears_stay_defined_through_a_shift(kept, low_byte):
    def body():
        pairs = register(np.full(256, 0xFF, "u1"), np.arange(256) % 2 == 1)
        cleared = Reg.And(U16, pairs, register(np.full(128, kept, U16)), ALL)
        return Reg.ShiftRights(U16, cleared, 4, ALL)

    assert lanes(result_of(body), "u1") == [low_byte, None] * 128


@pytest.mark.parametrize("dtype", [F16, BF16, F32])
def test_a_fused_call_rounds_once(dtype):
    """The product is a tie, which only an addend far below the last place of a double breaks."""
    info, count = ml_dtypes.finfo(dtype), 256 // dtype.itemsize
    row = (-float(info.smallest_subnormal), 1.5 * 1024, 1 + float(info.eps))
    got = issue("MulAddDst", dtype, [np.full(count, x, dtype) for x in row], ALL)
    assert got == [1024 * (1.5 + float(info.eps))] * count


def test_flushing_a_subnormal_is_noted_only_where_it_changes_a_lane():
    def notes(tiny_lane):
        values = register(np.where(np.arange(64) == tiny_lane, 1e-40, 1).astype(F32))
        return scoped(lambda: Reg.Sqrt(F32, values, mask(np.arange(64) < 8))).notes

    assert ["subnormal" in note for note in notes(7)] == [True]
    assert notes(8) == []


@pytest.mark.parametrize(
    ("name", "dtype", "value", "usual", "saturated"),
    [
        ("Add", F16, 60000, math.inf, 65504),
        ("Add", BF16, 3e38, math.inf, math.inf),
        ("Add", I16, 30000, -5536, 32767),
        ("Mul", I16, -32768, 0, 32767),
        ("Mul", U32, 2**32 - 1, 1, 2**32 - 1),
        ("Abs", I8, -128, -128, -128),
        ("Neg", I8, -128, -128, 127),
        ("MulAddDst", I16, 256, 256, 32767),
    ],
)
def test_what_the_control_register_makes_saturate(name, dtype, value, usual, saturated):
    operands = [register(np.full(256 // dtype.itemsize, value, dtype))] * len(OPERATIONS[name].form)

    def body():
        before = Reg[name](dtype, *operands, ALL)
        control.SetCtrlSpr(48, 48, 0)
        control.SetCtrlSpr(53, 53, 1)
        return lanes(before, dtype)[0], lanes(Reg[name](dtype, *operands, ALL), dtype)[0]

    assert result_of(body) == (usual, saturated)


@pytest.mark.parametrize("dtype", [I32, U32])
def test_mull_gives_both_words_of_the_product(dtype):
    a, b = sample(seeded("a"), dtype), sample(seeded("b"), dtype)
    low, high = result_of(lambda: Reg.Mull(dtype, register(a), register(b), ALL))
    words = zip(lanes(low, U32), lanes(high, dtype), strict=True)
    assert [(top << 32) + bottom for bottom, top in words] == [
        *map(operator.mul, numbers(a), numbers(b))
    ]


def test_a_dtype_that_the_call_lacks_is_out_of_range():
    assert scoped(lambda: Reg.Mul(I8, None, None, ALL)).checks == ["range"]


def test_a_mask_that_was_never_written_is_reported():
    assert scoped(lambda: Reg.Add(F32, None, None, None)).checks == ["uninitialised"]
