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
    HoleRule,
    Operand,
    Result,
    Unpacked,
    any_hole_spoils,
    lanes_of,
    lanewise,
    scalar_lanes,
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
    holes: HoleRule = any_hole_spoils
    approximate: bool = False
    """The chip is within 1 ULP. It flushes subnormals, unless a last argument says otherwise."""
    saturates: Collection[DType] = HALF


_SIGNED = REAL | {I8, I16, I32, I64}
_WIDE = NUMBERS - {I8, U8}
_LOGICAL = INTEGERS | {BOOL}
_KEEP_SUBNORMALS = {"PRECISION_0ULP_FTZ_FALSE", "PRECISION_1ULP_FTZ_FALSE", "FAST_INVERSE"}
_MULL = supports("Reg::Mull", on_950=(I32, U32))

_ADD = Operation("RR", np.add, NUMBERS, saturates=HALF_AND_INTEGERS)
_MUL = Operation("RR", np.multiply, _WIDE, formulas.holes_of_product, saturates=HALF_AND_INTEGERS)
_MAX = Operation("RR", maximum, NUMBERS)
_MIN = Operation("RR", minimum, NUMBERS)
_LEFT, _RIGHT = (
    Operation("RD", shift, INTEGERS, formulas.holes_of_shift(shift))
    for shift in (formulas.shift_left, formulas.shift_right)
)


def _approximated(formula: Formula) -> Operation:
    return Operation("R", rounded_once(formula), REAL, approximate=True)


def _logical(formula: Formula, holes: HoleRule) -> Operation:
    return Operation("RR", formulas.on_bits(formula), _LOGICAL, holes)


OPERATIONS = {
    "Add": _ADD,
    "Adds": _ADD._replace(form="RS"),
    "Sub": Operation("RR", np.subtract, NUMBERS, saturates=HALF_AND_INTEGERS),
    "Mul": _MUL,
    "Muls": _MUL._replace(form="RS", dtypes=_WIDE - {BF16}),
    "Div": Operation(
        "RR",
        divide,
        _WIDE - {BF16},
        formulas.holes_of_quotient,
        approximate=True,
        saturates=HALF_AND_INTEGERS,
    ),
    "Max": _MAX,
    "Maxs": _MAX._replace(form="RS"),
    "Min": _MIN,
    "Mins": _MIN._replace(form="RS"),
    "Abs": Operation("R", np.abs, _SIGNED),
    "Neg": Operation("R", np.negative, _SIGNED, saturates=HALF_AND_INTEGERS),
    "Relu": Operation("R", relu, REAL | {I32, I64}),
    "Prelu": Operation("RR", leaky_relu, REAL),
    "LeakyRelu": Operation("RS", leaky_relu, REAL),
    "Exp": _approximated(np.exp),
    "Ln": _approximated(np.log),
    "Log": _approximated(np.log),
    "Log2": _approximated(np.log2),
    "Log10": _approximated(np.log10),
    "Sqrt": _approximated(np.sqrt),
    "AbsSub": Operation("RR", lambda a, b: np.abs(a - b), REAL | {I64}),
    "Axpy": Operation("RRS", lambda y, x, a: multiply_add(a, x, y), REAL | {I64, U64}),
    "MulAddDst": Operation(
        "RRR", lambda dst, a, b: multiply_add(a, b, dst), _WIDE, saturates=HALF_AND_INTEGERS
    ),
    "MulDstAdd": Operation("RRR", multiply_add, REAL | {BF16}),
    "And": _logical(np.bitwise_and, formulas.holes_unless_decided(0)),
    "Or": _logical(np.bitwise_or, formulas.holes_unless_decided(1)),
    "Xor": _logical(np.bitwise_xor, formulas.holes_of_xor),
    "Not": Operation(
        "R", formulas.on_bits(np.invert), INTEGERS | REAL, formulas.holes_stay, saturates=()
    ),
    "ShiftLeft": _LEFT,
    "ShiftLefts": _LEFT._replace(form="Rd"),
    "ShiftRight": _RIGHT,
    "ShiftRights": _RIGHT._replace(form="Rd"),
}


def _define(name: str, operation: Operation) -> Callable[..., Any]:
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
        return lanewise(core, values, operation.holes(*operands), operands, mask)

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
        spoilt = undefined_lanes(*operands)
        if (changed if spoilt is None else changed & ~spoilt).any():
            core.run.note(f"Reg::{name} took a subnormal for zero; its FTZ_FALSE algorithms do not")
    return values


_CALLS = {name: _define(name, operation) for name, operation in OPERATIONS.items()}
Div, Mul, Sub = _CALLS["Div"], _CALLS["Mul"], _CALLS["Sub"]


@register_call
def Mull(
    core: Core, dtype: DType, a: Operand, b: Operand, mask: Mask | None
) -> tuple[Result, Result]:
    """The low and the high word of each product."""
    _MULL.require(core, dtype)
    first, second = operands = lanes_of(core, dtype, a), lanes_of(core, dtype, b)
    products = first.values.astype(I64) * second.values.astype(I64)
    holes = formulas.holes_of_product(first, second)
    return (
        lanewise(core, products.astype(U32), holes, operands, mask),
        lanewise(core, (products >> 32).astype(U32), holes, operands, mask),
    )
