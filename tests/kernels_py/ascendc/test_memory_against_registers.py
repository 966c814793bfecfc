"""The vendor builds the 950's calls on memory from its register calls, so the two must agree."""

import numpy as np
import pytest

from kernels_py.ascendc.control import SetCtrlSpr
from kernels_py.ascendc.reg.arithmetic import OPERATIONS
from kernels_py.ascendc.registry import CALLS
from kernels_py.ascendc.support import SUPPORT
from kernels_py.core.chips import ASCEND_950
from support.registers import Reg, lanes, mask, register, result_of, spelt
from support.scalar_model import after, numbers, sample, seeded

ALL = mask([True] * 256)
ARITHMETIC = "Add Adds Sub Mul Muls Div Max Maxs Min Mins Abs Neg Relu LeakyRelu Exp Ln Sqrt"


def saturate(on):
    SetCtrlSpr(48, 48, int(not on))
    SetCtrlSpr(53, 53, int(on))


def in_memory(name, columns, saturated):
    count, with_scalar = len(columns[0]), OPERATIONS[name].form.endswith("S")
    tensors, scalars = (columns[:-1], columns[-1][:1]) if with_scalar else (columns, ())

    def call(*tensors):
        saturate(saturated)
        CALLS[name](*tensors, *scalars, count)

    return numbers(after(call, [np.zeros_like(columns[0]), *tensors], "950"))


def in_registers(name, columns, saturated):
    pairs = zip(OPERATIONS[name].form, columns, strict=True)
    operands = [register(column) if letter == "R" else column[0] for letter, column in pairs]

    def body():
        saturate(saturated)
        return Reg[name](columns[0].dtype, *operands, ALL)

    return lanes(result_of(body), columns[0].dtype)


@pytest.mark.parametrize("name", ARITHMETIC.split())
@pytest.mark.parametrize("saturated", [False, True])
def test_arithmetic(name, saturated):
    for dtype in SUPPORT[name].dtypes[ASCEND_950] & SUPPORT[f"Reg::{name}"].dtypes[ASCEND_950]:
        rng = seeded(name, dtype.name)
        columns = [sample(rng, dtype) for _ in OPERATIONS[name].form]
        if name == "Div" and dtype.kind in "iu":
            columns[1] |= 1
        got, want = (each(name, columns, saturated) for each in (in_memory, in_registers))
        assert spelt(got) == spelt(want), dtype


@pytest.mark.parametrize("route", [in_memory, in_registers])
def test_a_saturated_quotient_still_truncates(route):
    columns = [np.resize(np.array(each, "i4"), 64) for each in ([-(2**31), 7, -7], [-1, 4, 4])]
    assert list(route("Div", columns, True))[:3] == [2**31 - 1, 1, -1]


@pytest.mark.parametrize(("saturated", "total"), [(False, -64), (True, 2**31 - 1)])
def test_a_sum_of_integers(saturated, total):
    values = np.full(64, 2**31 - 1, "i4")

    def call(dst, src):
        saturate(saturated)
        CALLS["WholeReduceSum"](dst, src, 64, 1, 1, 1, 8)

    def body():
        saturate(saturated)
        return Reg.Reduce("SUM", values.dtype, values.dtype, register(values), ALL)

    assert numbers(after(call, [values[:8], values], "950"))[0] == total
    assert lanes(result_of(body), values.dtype)[0] == total


@pytest.mark.parametrize(("kind", "winner"), [("Max", 0.0), ("Min", -0.0)])
def test_the_index_of_a_zero(kind, winner):
    values = np.where(np.arange(64) == 5, winner, -winner).astype("f4")

    def index(name, *extent):
        def call(dst, src):
            CALLS[name](dst, src, *[src] * name.startswith("Reduce"), *extent)

        return after(call, [values[:8], values], "950").data.view("u4")[1]

    def body():
        return Reg.Reduce(kind.upper(), values.dtype, values.dtype, register(values), ALL)

    assert lanes(result_of(body), np.dtype("u4"))[1] == 5
    assert index(f"WholeReduce{kind}", 64, 1, 1, 1, 8, "ORDER_VALUE_INDEX") == 5
    # This routine is not one instruction: it compares the lanes with the result.
    assert index(f"Reduce{kind}", 64, True) == 0
