"""Arithmetic and a conversion in one call. The layouts are those of Cast."""

import numpy as np

from kernels_py.ascendc.reg.gates import Mask, gate_of
from kernels_py.ascendc.reg.lanes import (
    Operand,
    Result,
    all_or_nothing,
    gated,
    lanes_of,
    parents_of,
    result_of,
    scalar_lanes,
    undefined_lanes,
)
from kernels_py.ascendc.reg.layouts import place_of, spread
from kernels_py.ascendc.registry import register_call
from kernels_py.ascendc.support import supports
from kernels_py.ascendc.type_sets import REAL
from kernels_py.ascendc.vector.formulas import flushed, rounded_once
from kernels_py.ascendc.vector.saturation import HALF, saturating
from kernels_py.core.aicore import Core
from kernels_py.core.dtypes import F16, F32, DType, Scalar
from kernels_py.core.faults import Fault
from kernels_py.core.rounding import convert

_EXP_SUB = supports("Reg::ExpSub", on_950=REAL, inexact="floats within 1 ULP")
_MULS_CAST = supports("Reg::MulsCast", on_950=(F32,))
_EXP = rounded_once(np.exp)


@register_call
def ExpSub(
    core: Core, target: DType, dtype: DType, layout: str, a: Operand, b: Operand, mask: Mask | None
) -> Result:
    """The subtraction is in float. As in Exp, a subnormal result becomes zero."""
    _EXP_SUB.require(core, dtype)
    _require_target(target, F32)
    ratio = F32.itemsize // dtype.itemsize
    place = place_of(layout, 2, dtype, target) % ratio
    first, second = operands = lanes_of(core, dtype, a), lanes_of(core, dtype, b)
    taken = slice(place, None, ratio)
    values = flushed(_EXP(first.values[taken].astype(F32) - second.values[taken].astype(F32)))
    corrupted = undefined_lanes(first, second)
    undefined_bits = None if corrupted is None else all_or_nothing(corrupted[taken], F32.itemsize)
    gate = gate_of(core, mask, F32.itemsize, place * dtype.itemsize)
    return result_of(
        core, *gated(values, undefined_bits, gate), parents_of(operands, mask), gate.demand
    )


@register_call
def MulsCast(
    core: Core,
    target: DType,
    dtype: DType,
    layout: str,
    source: Operand,
    factor: Scalar,
    mask: Mask | None,
) -> Result:
    """The product is a float, which is then rounded to half with ties away from zero."""
    _MULS_CAST.require(core, dtype)
    _require_target(target, F16)
    place = place_of(layout, 2, dtype, target)
    lanes = lanes_of(core, dtype, source)
    narrow = saturating(core, lambda products: convert(products, F16, "CAST_ROUND"), F16, HALF)
    values = narrow(lanes.values * scalar_lanes(factor, F32, len(lanes.values)).values)
    corrupted = undefined_lanes(lanes)
    undefined_bits = None if corrupted is None else all_or_nothing(corrupted, F16.itemsize)
    gate = gate_of(core, mask, F32.itemsize)
    placed = spread(*gated(values, undefined_bits, gate), gate.size, place)
    return result_of(core, *placed, parents_of([lanes], mask), gate.demand)


def _require_target(given: DType, wanted: DType) -> None:
    if given != wanted:
        raise Fault("range", f"the result of this call is {wanted.name}, not {given.name}")
