"""Arithmetic and logic on the lanes of registers. A disabled lane of the result is zero.

A call takes the dtype, an operand for each letter of its form, and the mask. A call that adds to
its destination takes that register's value as its first operand.
"""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import numpy as np

from kernels_py.ascendc.reg import formulas
from kernels_py.ascendc.reg.formulas import Formula
from kernels_py.ascendc.reg.gates import Mask, gate_of
from kernels_py.ascendc.reg.lanes import (
    Operand,
    Result,
    UndefinedRule,
    Unpacked,
    lanes_of,
    lanewise,
    scalar_lanes,
    undefined_if_any_is,
    undefined_lanes,
)
from kernels_py.ascendc.registry import register, register_call
from kernels_py.ascendc.support import supports
from kernels_py.ascendc.type_sets import NUMBERS, REAL
from kernels_py.ascendc.vector.formulas import (
    divide,
    flushed,
    leaky_relu,
    maximum,
    minimum,
    multiply_add,
    relu,
    rounded_once,
)
from kernels_py.ascendc.vector.saturation import HALF, HALF_AND_INTEGERS, saturating
from kernels_py.core.aicore import Core
from kernels_py.core.dtypes import (
    BF16,
    BOOL,
    FLOATS,
    I8,
    I16,
    I32,
    I64,
    INTEGERS,
    U8,
    U32,
    U64,
    Array,
    DType,
)


class Operation(NamedTuple):
    form: str
    """A letter to an operand: Register, Scalar, register of Distances, or one distance."""
    formula: Formula
    dtypes: Collection[DType]
    undefined_bits: UndefinedRule = undefined_if_any_is
    approximate: bool = False
    """The chip is within 1 ULP. It flushes subnormals, unless a last argument says otherwise."""
    saturates: Collection[DType] = HALF


_SIGNED = REAL | {I8, I16, I32, I64}
_WIDE = NUMBERS - {I8, U8}
_LOGICAL = INTEGERS | {BOOL}
_KEEP_SUBNORMALS = {"PRECISION_0ULP_FTZ_FALSE", "PRECISION_1ULP_FTZ_FALSE", "FAST_INVERSE"}
_MULL = supports("Reg::Mull", on_950=(I32, U32))

_ADD = Operation("RR", np.add, NUMBERS, saturates=HALF_AND_INTEGERS)
_MUL = Operation(
    "RR", np.multiply, _WIDE, formulas.undefined_of_product, saturates=HALF_AND_INTEGERS
)
_MAX = Operation("RR", maximum, NUMBERS)
_MIN = Operation("RR", minimum, NUMBERS)
_LEFT, _RIGHT = (
    Operation("RD", shift, INTEGERS, formulas.undefined_of_shift(shift))
    for shift in (formulas.shift_left, formulas.shift_right)
)


def _approximated(formula: Formula) -> Operation:
    return Operation("R", rounded_once(formula), REAL, approximate=True)


def _logical(formula: Formula, undefined_bits: UndefinedRule) -> Operation:
    return Operation("RR", formulas.on_bits(formula), _LOGICAL, undefined_bits)


OPERATIONS: dict[str, Operation] = {}


def _define(name: str, operation: Operation) -> Callable[..., Result]:
    OPERATIONS[name] = operation
    arity = len(operation.form)
    inexact = "floats within 1 ULP" if operation.approximate else ""
    support = supports(f"Reg::{name}", on_950=operation.dtypes, inexact=inexact)

    def meaning(core: Core, dtype: DType, *arguments: Any) -> Result:
        support.require(core, dtype)
        mask, *algorithm = arguments[arity:]
        operands = _operands(core, dtype, operation.form, arguments)
        formula = saturating(core, operation.formula, dtype, operation.saturates)
        if operation.approximate and dtype in FLOATS and _KEEP_SUBNORMALS.isdisjoint(algorithm):
            values = _without_subnormals(core, name, formula, operands, mask)
        else:
            values = formula(*[operand.values for operand in operands])
        return lanewise(core, values, operation.undefined_bits(*operands), operands, mask)

    return register(f"Reg::{name}", meaning)


def _operands(core: Core, dtype: DType, form: str, arguments: tuple[Any, ...]) -> list[Unpacked]:
    operands: list[Unpacked] = []
    for letter, argument in zip(form, arguments, strict=False):
        if letter == "R":
            operands.append(lanes_of(core, dtype, argument))
        elif letter == "D":
            operands.append(lanes_of(core, np.dtype(f"i{dtype.itemsize}"), argument))
        else:
            own = dtype if letter == "S" else I16
            operands.append(scalar_lanes(argument, own, len(operands[0].values)))
    return operands


def _without_subnormals(
    core: Core, name: str, formula: Formula, operands: list[Unpacked], mask: Mask | None
) -> Array:
    exact = formula(*[operand.values for operand in operands])
    values = flushed(formula(*[flushed(operand.values) for operand in operands]))
    if values.tobytes() != exact.tobytes():
        changed = (values != exact) & ~np.isnan(exact) & gate_of(core, mask, exact.itemsize).on
        corrupted = undefined_lanes(*operands)
        if (changed if corrupted is None else changed & ~corrupted).any():
            core.run.note(f"Reg::{name} took a subnormal for zero; its FTZ_FALSE algorithms do not")
    return values


Add = _define("Add", _ADD)
Adds = _define("Adds", _ADD._replace(form="RS"))
Sub = _define("Sub", Operation("RR", np.subtract, NUMBERS, saturates=HALF_AND_INTEGERS))
Mul = _define("Mul", _MUL)
Muls = _define("Muls", _MUL._replace(form="RS", dtypes=_WIDE - {BF16}))
Div = _define(
    "Div",
    Operation(
        "RR",
        divide,
        _WIDE - {BF16},
        formulas.undefined_of_quotient,
        approximate=True,
        saturates=HALF_AND_INTEGERS,
    ),
)
Max = _define("Max", _MAX)
Maxs = _define("Maxs", _MAX._replace(form="RS"))
Min = _define("Min", _MIN)
Mins = _define("Mins", _MIN._replace(form="RS"))
Abs = _define("Abs", Operation("R", np.abs, _SIGNED))
Neg = _define("Neg", Operation("R", np.negative, _SIGNED, saturates=HALF_AND_INTEGERS))
Relu = _define("Relu", Operation("R", relu, REAL | {I32, I64}))
Prelu = _define("Prelu", Operation("RR", leaky_relu, REAL))
LeakyRelu = _define("LeakyRelu", Operation("RS", leaky_relu, REAL))
Exp = _define("Exp", _approximated(np.exp))
Ln = _define("Ln", _approximated(np.log))
Log = _define("Log", _approximated(np.log))
Log2 = _define("Log2", _approximated(np.log2))
Log10 = _define("Log10", _approximated(np.log10))
Sqrt = _define("Sqrt", _approximated(np.sqrt))
AbsSub = _define("AbsSub", Operation("RR", lambda a, b: np.abs(a - b), REAL | {I64}))
_ADD_PRODUCT = Operation(
    "RRR", lambda dst, a, b: multiply_add(a, b, dst), _WIDE, formulas.undefined_of_multiply_add
)
Axpy = _define("Axpy", _ADD_PRODUCT._replace(form="RRS", dtypes=REAL | {I64, U64}))
MulAddDst = _define("MulAddDst", _ADD_PRODUCT._replace(saturates=HALF_AND_INTEGERS))
MulDstAdd = _define("MulDstAdd", Operation("RRR", multiply_add, REAL | {BF16}))
And = _define("And", _logical(np.bitwise_and, formulas.undefined_unless_decided(0)))
Or = _define("Or", _logical(np.bitwise_or, formulas.undefined_unless_decided(1)))
Xor = _define("Xor", _logical(np.bitwise_xor, formulas.undefined_of_xor))
Not = _define(
    "Not",
    Operation(
        "R", formulas.on_bits(np.invert), INTEGERS | REAL, formulas.undefined_in_place, saturates=()
    ),
)
ShiftLeft = _define("ShiftLeft", _LEFT)
ShiftLefts = _define("ShiftLefts", _LEFT._replace(form="Rd"))
ShiftRight = _define("ShiftRight", _RIGHT)
ShiftRights = _define("ShiftRights", _RIGHT._replace(form="Rd"))


@register_call
def Mull(
    core: Core, dtype: DType, a: Operand, b: Operand, mask: Mask | None
) -> tuple[Result, Result]:
    """The low and the high word of each product."""
    _MULL.require(core, dtype)
    first, second = operands = lanes_of(core, dtype, a), lanes_of(core, dtype, b)
    products = first.values.astype(I64) * second.values.astype(I64)
    undefined_bits = formulas.undefined_of_product(first, second)
    return (
        lanewise(core, products.astype(U32), undefined_bits, operands, mask),
        lanewise(core, (products >> 32).astype(U32), undefined_bits, operands, mask),
    )
