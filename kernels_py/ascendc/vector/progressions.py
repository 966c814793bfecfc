"""Filling a tensor with an arithmetic progression.

The 910B's scalar pipe writes the first block. Each later block, and then each later repeat, is
the one before it plus a step, so floats collect the rounding of every addition.
"""

from typing import Any

import numpy as np

from kernels_py.ascendc.registry import call, register
from kernels_py.ascendc.strides import FillStrides
from kernels_py.ascendc.support import supports
from kernels_py.ascendc.sync import pass_flag
from kernels_py.ascendc.tensors import LocalTensor
from kernels_py.ascendc.type_sets import REAL
from kernels_py.ascendc.vector import grid
from kernels_py.ascendc.walk import Lanes, begin_count_form, consecutive, walk_lanes
from kernels_py.core.aicore import Core
from kernels_py.core.chips import BLOCK, BLOCKS_PER_REPEAT, REPEAT
from kernels_py.core.dtypes import (
    F32,
    FLOATS,
    I8,
    I16,
    I32,
    I64,
    U8,
    Array,
    DType,
    Scalar,
    as_element,
)
from kernels_py.core.integers import round_up
from kernels_py.core.pipes import S, V
from kernels_py.core.regions import Region

_TYPES = REAL | {I16, I32}
_INDICES = supports("CreateVecIndex", on_910b=_TYPES, on_950=_TYPES | {I8, I64})
_RANGES = supports("Arange", "ArithProgression", on_910b=_TYPES, on_950=_TYPES | {I64})


@call
def CreateVecIndex(core: Core, dst: LocalTensor, first: Scalar, *extent: Any) -> None:
    """Ends with `count`, or with `mask, repeats, block_stride, repeat_stride`."""
    _INDICES.require(core, dst.dtype)
    if lanes := grid.lanes_of(core, extent, REPEAT // dst.dtype.itemsize):
        _fill(core, dst, first, 1, lanes, *extent[2:])


def _arange(core: Core, dst: LocalTensor, first: Scalar, step: Scalar, count: int) -> None:
    _RANGES.require(core, dst.dtype)
    if not begin_count_form(core, count):
        return
    per_block = BLOCK // dst.dtype.itemsize
    if not core.chip.routines_use_registers:
        if count > per_block:
            count = round_up(count, per_block)
        else:
            pass_flag("V_S")
    _fill(core, dst, first, step, consecutive(count, per_block * BLOCKS_PER_REPEAT))


Arange = register("Arange", _arange)
ArithProgression = register("ArithProgression", _arange)


def _fill(
    core: Core,
    dst: LocalTensor,
    first: Scalar,
    step: Scalar,
    lanes: Lanes,
    block_stride: int = 1,
    repeat_stride: int = BLOCKS_PER_REPEAT,
) -> None:
    if not (walked := walk_lanes(core, (dst,), lanes, FillStrides(block_stride, repeat_stride))):
        return
    (write,), sharing = walked
    if not core.chip.routines_use_registers:
        head = Region(write.buffer, write.start, write.start + dst.dtype.itemsize)
        core.access(S, (), head, by_compiler=core.auto_sync)
        pass_flag("S_V")
    core.access(V, (), write, sharing)
    live = grid.enabled(lanes, REPEAT // dst.dtype.itemsize)
    direct = REPEAT if core.chip.routines_use_registers else BLOCK
    write.write(_table(dst.dtype, first, step, direct, len(live))[live].view(U8))
    core.pipes.barrier(V)


def _table(dtype: DType, first: Scalar, step: Scalar, direct: int, repeats: int) -> Array:
    """A row for each repeat. The first `direct` bytes are computed, and the rest added up."""
    working = F32 if dtype in FLOATS else I64
    start, stride = (as_element(each, dtype).astype(working) for each in (first, step))
    lanes = np.arange(direct // dtype.itemsize).astype(working)
    row: Array = (start + stride * lanes).astype(dtype)
    for count in (REPEAT // direct, repeats):
        terms = np.full((count, row.size), (stride * row.size).astype(dtype))
        terms[0] = row.reshape(-1)
        row = np.add.accumulate(terms, dtype=dtype)
    return row
