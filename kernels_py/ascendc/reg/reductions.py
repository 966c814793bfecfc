"""Reducing a register, each of its blocks or each pair of lanes. The results lead the register."""

from collections.abc import Callable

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
)
from kernels_py.ascendc.reg.values import row_count
from kernels_py.ascendc.registry import register_call
from kernels_py.ascendc.support import supports
from kernels_py.ascendc.type_sets import REAL
from kernels_py.ascendc.vector.formulas import maximum, minimum, neutral
from kernels_py.ascendc.vector.saturation import HALF, HALF_AND_INTEGERS, saturating
from kernels_py.core.aicore import Core
from kernels_py.core.chips import BLOCK, REPEAT
from kernels_py.core.dtypes import I16, I32, I64, U16, U32, U64, UNSIGNED_OF_SIZE, Array, DType
from kernels_py.core.faults import Fault
from kernels_py.core.rows import Numbers, least

_NARROW = REAL | {I16, U16, I32, U32}
_IN_BLOCKS = supports("Reg::ReduceDataBlock", on_950=_NARROW)
_WHOLE = supports("Reg::Reduce", on_950=_NARROW | {I64, U64})
_IN_PAIRS = supports("Reg::PairReduceElem", on_950=REAL)
_SUM_OF = {I16: I32, U16: U32}
_COMBINE: dict[str, Callable[..., Array]] = {"SUM": np.add, "MAX": maximum, "MIN": minimum}


@register_call
def Reduce(
    core: Core, kind: str, target: DType, dtype: DType, source: Operand, mask: Mask | None
) -> Result:
    """Up to 32 bits, a maximum or minimum is followed by the number of its first lane."""
    _WHOLE.require(core, dtype)
    return _reduced(core, kind, target, lanes_of(core, dtype, source), mask, REPEAT)


@register_call
def ReduceDataBlock(
    core: Core, kind: str, target: DType, dtype: DType, source: Operand, mask: Mask | None
) -> Result:
    _IN_BLOCKS.require(core, dtype)
    return _reduced(core, kind, target, lanes_of(core, dtype, source), mask, BLOCK)


@register_call
def PairReduceElem(core: Core, dtype: DType, source: Operand, mask: Mask | None) -> Result:
    _IN_PAIRS.require(core, dtype)
    return _reduced(core, "SUM", dtype, lanes_of(core, dtype, source), mask, 2 * dtype.itemsize)


def _reduced(
    core: Core, kind: str, target: DType, lanes: Unpacked, mask: Mask | None, span: int
) -> Result:
    """One result for each `span` bytes of a register, from a binary tree of neighbours."""
    # assumptions.REGISTER_REDUCTION
    dtype = lanes.values.dtype
    if target != (_SUM_OF.get(dtype, dtype) if kind == "SUM" else dtype):
        raise Fault("range", f"the {kind} of {dtype.name} lanes does not go into {target.name}")
    gate = gate_of(core, mask, lanes.pitch)
    rows, groups = row_count(core), REPEAT // span
    inputs = np.where(gate.on, lanes.values, neutral(kind, dtype)).astype(target)
    combine = saturating(core, _COMBINE[kind], target, HALF_AND_INTEGERS if kind == "SUM" else ())
    partial = inputs
    while len(partial) > rows * groups:
        partial = combine(partial[0::2], partial[1::2])
    partial = saturating(core, np.asarray, target, HALF)(partial)

    doubtful = (lanes.undefined_or_zeros != 0) & gate.on
    if gate.unsure is not None:
        doubtful |= gate.unsure
    unsigned = UNSIGNED_OF_SIZE[target.itemsize]
    values, undefined_bits = np.zeros(
        (2, rows, len(lanes.registers) * REPEAT // target.itemsize), unsigned
    )
    values[:, :groups] = partial.view(unsigned).reshape(rows, groups)
    undefined_bits[:, :groups] = all_or_nothing(
        doubtful.reshape(rows, groups, -1).any(axis=2), target.itemsize
    )
    if groups == 1 and kind != "SUM" and target.itemsize < 8:
        # assumptions.ZEROS_IN_REDUCTIONS
        table = inputs.reshape(rows, -1)
        found, nans = table.view(unsigned) == values[:, :1], table != table
        if nans.any():
            found = np.where(nans.any(axis=1, keepdims=True), nans, found)
        values[:, 1] = (found & gate.on.reshape(rows, -1)).argmax(axis=1)
        undefined_bits[:, 1] = undefined_bits[:, 0]

    def demand(live: Numbers) -> Numbers:
        return least(-(-live // target.itemsize) * span, gate.reach)

    return result_of(
        core, values.ravel(), undefined_bits.ravel(), parents_of([lanes], mask), demand
    )
