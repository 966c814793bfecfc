import math
import operator
from fractions import Fraction
from functools import partial

import numpy as np
import pytest

from kernels_py import ascendc as ac
from kernels_py.ascendc.registry import CALLS
from kernels_py.ascendc.support import SUPPORT
from support.emulated import computed, contents, empty, emulate, holding
from support.scalar_model import (
    CHIPS,
    FORMATS,
    KINDS,
    after,
    assert_same,
    check_lanewise,
    is_float,
    numbers,
    rounded,
    sample,
    seeded,
)

F16, F32 = np.dtype("f2"), np.dtype("f4")
NAN, INF = math.nan, math.inf


def extreme(pick):
    def formula(a, b):
        return NAN if a != a or b != b else pick(a, b, key=lambda x: (x, math.copysign(1, x)))

    return formula


def relu(x):
    return x if x > 0 or x != x else 0


def divide(a, b):
    if isinstance(b, int):
        return math.trunc(Fraction(a, b)) if b else 0
    return a / b if b else a * math.copysign(INF, b)


def sqrt(x):
    return NAN if x < 0 else math.sqrt(x)


def ln(x):
    return NAN if x < 0 else math.log(x) if x else -INF


def shift_left(x, places, bits, signed):
    if not signed or places > bits:
        return x << min(places, bits)
    return (x << places) % 2 ** (bits - 1) - (x < 0) * 2 ** (bits - 1)


OF_ONE = {"Abs": abs, "Neg": operator.neg, "Relu": relu}
OF_TWO = {
    "Add": operator.add,
    "Sub": operator.sub,
    "Mul": operator.mul,
    "Max": extreme(max),
    "Min": extreme(min),
    "And": operator.and_,
    "Or": operator.or_,
}
APPROXIMATE = {
    "Exp": lambda x: INF if x > 700 else math.exp(x),
    "Ln": ln,
    "Sqrt": sqrt,
    "Rsqrt": lambda x: divide(1, sqrt(x)),
    "Reciprocal": lambda x: divide(1, x),
    "Div": divide,
    "Divs": divide,
}


def cases(name):
    """Every type of both chips, in every form that takes it."""
    support = SUPPORT[name]
    for chip, dtypes in zip(CHIPS, support.dtypes.values(), strict=True):
        for dtype in sorted(dtypes, key=str):
            for kind in KINDS if dtype.itemsize in (2, 4) else ("count",):
                yield seeded(name, chip, dtype, kind), chip, dtype, kind


def giving(formula, dtype):
    return lambda _, *operands: rounded(formula(*operands), dtype)


def scalar(rng, dtype):
    return numbers(sample(rng, dtype, 1))[0]


@pytest.mark.parametrize("name", [*OF_ONE, *OF_TWO])
def test_exact_calls_on_tensors(name):
    formula = (OF_ONE | OF_TWO)[name]
    for rng, chip, dtype, kind in cases(name):
        operands = [dtype] * (1 + (name in OF_TWO))
        check_lanewise(rng, name, giving(formula, dtype), dtype, operands, chip, kind)


@pytest.mark.parametrize("name", ["Adds", "Subs", "Muls", "Maxs", "Mins"])
def test_a_scalar_on_either_side(name):
    for rng, chip, dtype, kind in cases(name):
        operands = [dtype, scalar(rng, dtype)][:: rng.pick([1, -1]) if chip == "950" else 1]
        check_lanewise(rng, name, giving(OF_TWO[name[:3]], dtype), dtype, operands, chip, kind)


def test_leaky_relu():
    def formula(x, slope):
        return x * slope if math.copysign(1, x) < 0 else x

    for rng, chip, dtype, kind in cases("LeakyRelu"):
        operands = [dtype, scalar(rng, dtype)]
        check_lanewise(rng, "LeakyRelu", giving(formula, dtype), dtype, operands, chip, kind)


@pytest.mark.parametrize("name", ["AddRelu", "SubRelu"])
def test_rectified_sums(name):
    def model(dtype):
        return lambda _, a, b: rounded(relu(rounded(OF_TWO[name[:3]](a, b), dtype)), dtype)

    for rng, chip, dtype, kind in cases(name):
        check_lanewise(rng, name, model(dtype), dtype, [dtype, dtype], chip, kind)


@pytest.mark.parametrize("name", APPROXIMATE)
def test_approximate_calls_round_the_true_value_and_the_950_flushes(name):
    def model(chip, dtype):
        tiny = 2.0 ** FORMATS[dtype.name][1] if chip == "950" and is_float(dtype) else 0

        def flush(x):
            return math.copysign(0, x) if abs(x) < tiny else x

        return lambda _, *xs: flush(rounded(APPROXIMATE[name](*map(flush, xs)), dtype))

    for rng, chip, dtype, kind in cases(name):
        operands = {"Div": [dtype, dtype], "Divs": [dtype, scalar(rng, dtype)]}.get(name, [dtype])
        check_lanewise(rng, name, model(chip, dtype), dtype, operands, chip, kind)


def test_the_950_keeps_subnormals_when_asked():
    tiny = np.full(8, 1e-40, F32)
    kept = after(lambda x: CALLS["Sqrt"](x, x, 8, "PRECISION_1ULP_FTZ_FALSE"), [tiny], "950")
    assert numbers(kept) == numbers(np.sqrt(tiny))


@pytest.mark.parametrize("name", ["Axpy", "MulAddDst", "FusedMulAdd", "MulAddRelu"])
def test_multiply_and_add(name):
    def model(chip, dtype):
        def formula(old, a, b):
            product, term = (a * b, old) if name in ("Axpy", "MulAddDst") else (a * old, b)
            fused = chip == "950" and (name, dtype.name) != ("Axpy", "bfloat16")
            product = product if fused else rounded(product, dtype)
            # A double holds the product, but would round the sum.
            exact = math.isfinite(product + term) and Fraction(product) + Fraction(term)
            total = rounded(exact or product + term, dtype)
            return rounded(relu(total), dtype) if name == "MulAddRelu" else total

        return formula

    for rng, chip, dtype, kind in cases(name):
        widens = dtype == F32 and name in ("Axpy", "MulAddDst") and rng.random() < 0.5
        source = F16 if widens else dtype
        operands = [source, scalar(rng, source) if name == "Axpy" else source]
        check_lanewise(rng, name, model(chip, dtype), dtype, operands, chip, kind)


@pytest.mark.parametrize("name", ["Axpy", "MulAddDst", "FusedMulAdd", "MulAddRelu"])
def test_the_950_rounds_a_fused_result_once(name):
    """The product is a tie, which only a term far below the last place of a double breaks."""
    a, b, term = (np.full(8, x, F32) for x in (1.5, 1 + 2**-23, -(2**-100)))

    def call(dst, first, second):
        CALLS[name](dst, first, b[0] if name == "Axpy" else second, 8)

    arrays = [term, a, b] if name in ("Axpy", "MulAddDst") else [b, a, term]
    assert numbers(after(call, arrays, "950")) == [1.5 + 2**-23] * 8


def test_not():
    for rng, chip, dtype, kind in cases("Not"):
        if not is_float(dtype):
            check_lanewise(rng, "Not", giving(operator.invert, dtype), dtype, [dtype], chip, kind)


@pytest.mark.parametrize("name", ["ShiftLeft", "ShiftRight"])
def test_shifts(name):
    for rng, chip, dtype, kind in cases(name):
        bits = 8 * dtype.itemsize
        places = rng.pick([0, 1, rng.randint(0, bits - 1), bits, bits + (chip == "950")])
        left = partial(shift_left, bits=bits, signed=dtype.kind == "i" and chip == "950")
        formula = left if name == "ShiftLeft" else operator.rshift
        check_lanewise(rng, name, giving(formula, dtype), dtype, [dtype, places], chip, kind)


def test_the_documented_shifts():
    pattern = np.full(16, 0b1010101010101010, "u2").view("i2")
    left = after(lambda x: CALLS["ShiftLeft"](x, x, 3, 16), [pattern], "950")
    assert left.view("u2")[0] == 0b1101010101010000
    strides = ac.UnaryRepeatParams()
    seventeen = np.full(16, 17, "i2")
    assert after(lambda x: CALLS["ShiftRight"](x, x, 5, 16, 1, strides, True), [seventeen])[0] == 1


def test_two_shifts_extend_the_sign_of_a_byte_on_the_910b():
    def extend(x):
        CALLS["ShiftLeft"](x, x, 8, 3)
        CALLS["ShiftRight"](x, x, 8, 3)

    assert numbers(after(extend, [np.array([128, -129, 5], "i2")])) == [-128, 127, 5]


def test_the_910b_counts_a_32_bit_and_in_16_bit_units():
    result = after(lambda a, b: CALLS["And"](a, a, b, 8), [np.full(8, -1, "i4"), np.zeros(8, "i4")])
    assert numbers(result) == [0] * 4 + [-1] * 4


@pytest.mark.parametrize("name", ["Add", "Sub", "Mul", "Max", "Min"])
@pytest.mark.parametrize("dtype", ["f2", "f4", "i4"])
def test_a_running_result_in_the_second_source(name, dtype):
    rng, width = seeded(name, dtype), 256 // np.dtype(dtype).itemsize
    total, rows = sample(rng, dtype, width, False), sample(rng, dtype, 5 * width, False)
    expected = numbers(total)
    for index, value in enumerate(numbers(rows)):
        if index % width < 50:
            expected[index % width] = rounded(OF_TWO[name](value, expected[index % width]), dtype)
    strides = ac.BinaryRepeatParams(1, 1, 1, 0, 8, 0)
    result = after(lambda t, r: CALLS[name](t, r, t, 50, 5, strides), [total, rows])
    assert_same(numbers(result), expected)


@pytest.mark.parametrize(
    ("name", "dtype", "second"), [("Add", "f4", False), ("Add", "i2", True), ("Div", "f4", True)]
)
def test_no_other_running_result_is_allowed(name, dtype, second):
    def kernel():
        total, rows = holding(np.ones(128, dtype)), holding(np.ones(256, dtype))
        sources, steps = ((rows, total), (8, 0)) if second else ((total, rows), (0, 8))
        CALLS[name](total, *sources, 64, 2, ac.BinaryRepeatParams(1, 1, 1, 0, *steps))

    assert emulate(kernel).checks == ["overlap"]


def test_undefined_data_stays_in_its_own_lanes():
    def kernel():
        partly, total = empty(128, F32), holding(np.zeros(64, F32))
        ac.Duplicate(partly, 1.0, 70)
        CALLS["Add"](total, partly, total, 64, 2, ac.BinaryRepeatParams(1, 1, 1, 0, 8, 0))
        CALLS["Muls"](total, total, 3.0, 64)
        return contents(total)

    assert numbers(computed(kernel)) == [6.0] * 6 + [None] * 58


@pytest.mark.parametrize(("name", "deciding"), [("And", 0), ("Or", 0xFFFF)])
def test_a_deciding_operand_hides_an_undefined_one(name, deciding):
    def kernel():
        known = holding(np.array([deciding, 0x1234] * 8, "u2"))
        CALLS[name](known, known, empty(16, "u2"), 16)
        return contents(known)

    assert numbers(computed(kernel)) == [deciding, None] * 8


@pytest.mark.parametrize(
    ("dtype", "values", "expected"),
    [
        ("f2", [65504, -65504, NAN, 1], [65504.0, -65504.0, 0.0, 2.0]),
        ("f4", [3e38, NAN], [INF, NAN]),
        ("i2", [32767, -32768, 1], [32767, -32768, 2]),
    ],
)
def test_saturation_on_the_910b(dtype, values, expected):
    def double(x):
        CALLS["SetSaturationFlag"]("INT" if dtype == "i2" else "FLOAT", True)
        CALLS["Add"](x, x, x, len(values))

    assert_same(numbers(after(double, [np.array(values, dtype)])), expected)


@pytest.mark.parametrize(
    ("chip", "dtype", "extent", "checks"),
    [
        ("910b", "i8", (8,), ["range"]),
        ("950", "i8", (8,), []),
        ("950", "i8", (8, 1, ac.BinaryRepeatParams()), ["range"]),
        ("910b", "f4", (8, 256, ac.BinaryRepeatParams()), ["range"]),
        ("910b", "f4", (9,), ["bounds"]),
    ],
)
def test_what_a_chip_refuses(chip, dtype, extent, checks):
    def kernel():
        x = holding(np.ones(8, dtype))
        CALLS["Add"](x, x, x, *extent)

    assert emulate(kernel, chip=chip).checks == checks
