"""Comparing lanes into a mask, and choosing between lanes by one."""

import numpy as np

from kernels_py.ascendc.reg.gates import Mask, gate_of
from kernels_py.ascendc.reg.lanes import (
    Operand,
    Result,
    Unpacked,
    all_or_nothing,
    lanes_of,
    parents_of,
    result_of,
    scalar_lanes,
    undefined_lanes,
)
from kernels_py.ascendc.reg.values import derive, pass_back, same_bytes
from kernels_py.ascendc.registry import register_call
from kernels_py.ascendc.support import supports
from kernels_py.ascendc.type_sets import NUMBERS
from kernels_py.ascendc.vector.compare import RELATIONS
from kernels_py.core.aicore import Core
from kernels_py.core.dtypes import BOOL, DType, Scalar

_COMPARABLE = supports("Reg::Compare", "Reg::Compares", on_950=NUMBERS)


@register_call
def Compare(
    core: Core, dtype: DType, relation: str, a: Operand, b: Operand, mask: Mask | None
) -> Mask:
    return _compared(core, relation, lanes_of(core, dtype, a), lanes_of(core, dtype, b), mask)


@register_call
def Compares(
    core: Core, dtype: DType, relation: str, a: Operand, b: Scalar, mask: Mask | None
) -> Mask:
    lanes = lanes_of(core, dtype, a)
    return _compared(core, relation, lanes, scalar_lanes(b, dtype, len(lanes.values)), mask)


@register_call
def Select(core: Core, dtype: DType, if_on: Operand, if_off: Operand, mask: Mask | None) -> Result:
    return _selected(core, lanes_of(core, dtype, if_on), lanes_of(core, dtype, if_off), mask)


@register_call
def Move(
    core: Core, dtype: DType, source: Operand, kept: Operand = None, *mask: Mask | None
) -> Result:
    """With a mask, the disabled lanes are those of `kept`. This is how any call merges."""
    lanes = lanes_of(core, dtype, source)
    if mask:
        return _selected(core, lanes, lanes_of(core, dtype, kept), *mask)
    return result_of(core, lanes.values, lanes.undefined_bits, lanes.registers, same_bytes)


def _compared(core: Core, relation: str, a: Unpacked, b: Unpacked, mask: Mask | None) -> Mask:
    _COMPARABLE.require(core, a.values.dtype)
    pitch = a.pitch
    gate = gate_of(core, mask, pitch)
    # assumptions.INTEGER_DIVISION: the bits between lanes are zero
    bits, defined = np.zeros(len(gate.on) * pitch, BOOL), None
    bits[::pitch] = RELATIONS[relation](a.values, b.values) & gate.on
    corrupted = undefined_lanes(a, b)
    if corrupted is not None or gate.unsure is not None:
        defined = np.ones(len(bits), BOOL)
        if corrupted is not None:
            defined[::pitch] = ~(corrupted & gate.on)
        if gate.unsure is not None:
            defined[::pitch] &= ~(gate.unsure & bits[::pitch])
    return derive(core, Mask, bits, defined, parents_of((a, b), mask), gate.demand)


def _selected(core: Core, if_on: Unpacked, if_off: Unpacked, mask: Mask | None) -> Result:
    pitch = if_on.pitch
    gate = gate_of(core, mask, pitch)
    undefined_bits = None
    if (
        if_on.undefined_bits is not None
        or if_off.undefined_bits is not None
        or gate.unsure is not None
    ):
        undefined_bits = np.where(gate.on, if_on.undefined_or_zeros, if_off.undefined_or_zeros)
        if gate.unsure is not None:
            in_doubt = if_on.bits ^ if_off.bits | if_off.undefined_or_zeros
            undefined_bits |= all_or_nothing(gate.unsure & (in_doubt != 0), undefined_bits.itemsize)
    values = np.where(gate.on, if_on.bits, if_off.bits)
    parents = parents_of((if_on, if_off), mask)
    result = result_of(core, values, undefined_bits, parents, None)
    pass_back(core, result, if_on.registers, gate.demand)
    pass_back(core, result, parents_of([if_off], mask), lambda live: live + -live % pitch)
    return result
