"""Filling a register. `registers` is 2 under RegTraitNumTwo."""

import numpy as np

from kernels_py.ascendc.reg.gates import Mask, gate_of
from kernels_py.ascendc.reg.lanes import (
    Operand,
    Result,
    elements,
    gated,
    lanes_of,
    lanewise,
    parents_of,
    result_of,
    scalar_lanes,
)
from kernels_py.ascendc.reg.values import row_count
from kernels_py.ascendc.registry import register, register_call
from kernels_py.ascendc.support import supports
from kernels_py.core.aicore import Core
from kernels_py.core.chips import REPEAT
from kernels_py.core.dtypes import F16, F32, I8, I16, I32, I64, DType, Scalar
from kernels_py.core.faults import NotEmulated

_ARANGE = supports("Reg::Arange", on_950=(I8, I16, I32, I64, F16, F32))


@register_call
def Duplicate(
    core: Core, dtype: DType, value: Scalar, registers: int = 1, *mask: Mask | None
) -> Result:
    values = scalar_lanes(
        value, dtype, row_count(core) * registers * REPEAT // dtype.itemsize
    ).values
    return (
        lanewise(core, values, None, (), *mask) if mask else result_of(core, values, None, (), None)
    )


@register_call
def Arange(
    core: Core, dtype: DType, lowest: Scalar, registers: int = 1, order: str = "INCREASE_ORDER"
) -> Result:
    _ARANGE.require(core, dtype)
    steps = np.arange(registers * REPEAT // dtype.itemsize).astype(dtype)
    if order != "INCREASE_ORDER" and (dtype, registers) == (I64, 1):
        core.run.note("Arange counts one register of int64 upwards, whatever its IndexOrder")
    elif order != "INCREASE_ORDER":
        steps = steps[::-1]
    return result_of(core, (elements(lowest, dtype)[:, None] + steps).ravel(), None, (), None)


def _duplicate_first_lane(
    core: Core, dtype: DType, part: str, source: Operand, mask: Mask | None
) -> Result:
    if part != "LOWEST":
        raise NotEmulated(f"Reg::Duplicate with HighLowPart::{part}")
    lanes = lanes_of(core, dtype, source)
    count, pitch = REPEAT // lanes.pitch, lanes.pitch
    undefined_bits = (
        None if lanes.undefined_bits is None else lanes.undefined_bits[::count].repeat(count)
    )
    gate = gate_of(core, mask, pitch)
    assert mask is not None
    mask.live = REPEAT
    values, undefined_bits = gated(lanes.values[::count].repeat(count), undefined_bits, gate)
    return result_of(core, values, undefined_bits, parents_of([lanes], mask), lambda _: pitch)


Duplicate_HighLowPart = register("Reg::Duplicate<HighLowPart>", _duplicate_first_lane)
