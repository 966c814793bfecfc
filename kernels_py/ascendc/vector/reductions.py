"""Reducing a whole tensor to one value.

These are routines of the vendor's, not instructions. What a kernel can see of them is modelled:
the order of additions, the scratch that they overwrite and the pipes that they synchronise.
"""

from functools import reduce
from typing import Any

import numpy as np

from kernels_py.ascendc import control
from kernels_py.ascendc.lanewise import defined_lanes, store
from kernels_py.ascendc.registry import call
from kernels_py.ascendc.support import supports
from kernels_py.ascendc.sync import pass_flag
from kernels_py.ascendc.tensors import LocalTensor
from kernels_py.ascendc.type_sets import REAL
from kernels_py.ascendc.vector import grid
from kernels_py.ascendc.vector.folding import SUM_ORDER, add, extremes, fold, tree_sum
from kernels_py.ascendc.vector.formulas import maximum, minimum, neutral
from kernels_py.ascendc.vector.operands import loosely_aligned
from kernels_py.ascendc.vector.scratch import clobber
from kernels_py.ascendc.walk import Extent, Lanes, begin_count_form, consecutive, region_of, select
from kernels_py.checks import bounds, ranges
from kernels_py.core.aicore import Core
from kernels_py.core.chips import BLOCK, BLOCKS_PER_REPEAT, REPEAT
from kernels_py.core.dtypes import (
    F16,
    F32,
    FLOATS,
    I8,
    I16,
    INTEGERS,
    U8,
    U16,
    Array,
    DType,
    Scalar,
)
from kernels_py.core.faults import Fault
from kernels_py.core.integers import ceil_div, round_up
from kernels_py.core.pipes import V
from kernels_py.core.regions import Region
from kernels_py.core.sharing import ANY_OVERLAP

_ORDERED = supports("ReduceMax", "ReduceMin", on_910b=REAL, on_950=REAL | INTEGERS - {I8, U8})
_SUMMED = supports(
    "ReduceSum", on_910b=REAL, on_950=REAL | INTEGERS - {I8, U8, I16, U16}, inexact=SUM_ORDER
)


@call
def ReduceMax(
    core: Core, dst: LocalTensor, src: LocalTensor, work: LocalTensor, *extent: Any
) -> None:
    """Ends with `count` or `mask, repeats, stride`, and then whether the index is wanted."""
    _extreme(core, "MAX", dst, src, work, extent[:-1], extent[-1])


@call
def ReduceMin(
    core: Core, dst: LocalTensor, src: LocalTensor, work: LocalTensor, *extent: Any
) -> None:
    _extreme(core, "MIN", dst, src, work, extent[:-1], extent[-1])


@call
def ReduceSum(
    core: Core, dst: LocalTensor, src: LocalTensor, work: LocalTensor, *extent: Any
) -> None:
    """A `count` of None takes the lanes from the mask register."""
    dtype, in_registers = dst.dtype, core.chip.routines_use_registers
    _SUMMED.require(core, dtype)
    if not (source := _source(core, src, extent)):
        return
    read, live = source
    rows, width = live.shape
    counted = len(extent) == 1
    write = _announce(core, read, dst, 1)
    partial = fold(core, "SUM", read, dtype, live)
    defined = _all(partial.defined)
    if counted and not in_registers:
        total = reduce(lambda a, b: add(core, a, b), partial.values.reshape(-1, 1))
        core.special.accumulator = total.copy().view(U8) if defined is None else None
    elif in_registers and (dtype.itemsize == 8 or (counted and rows <= 4)):
        table = grid.spread(read.read().view(dtype), live, 0)
        total = tree_sum(core, reduce(lambda a, b: add(core, a, b), table)[None])
    else:
        total = _sum_of_sums(core, partial.values, width)
        if rows > 1 or not in_registers:
            _use_scratch(core, work, rows)
    _deliver(core, write, total, defined, counted or rows <= width)
    if counted and core.chip.keeps_sums_by_type and dtype in REAL:
        pass_flag("V_S")
        core.special.sums = {**core.special.sums, dtype: total.copy() if defined is None else None}


@call
def GetAccVal(core: Core, dtype: DType) -> Scalar:
    """What the last count form of ReduceSum added up."""
    held = core.special.accumulator
    if core.chip.keeps_sums_by_type:
        kept = core.special.sums.get(F16 if dtype.itemsize == 2 else F32)
        held = None if kept is None else kept.astype(dtype).view(U8)
    if held is None:
        core.run.report(Fault("uninitialised", "the sum that it reads is undefined data"))
        return dtype.type(0)  # type: ignore[no-any-return]
    raw = np.zeros(8, U8)
    raw[: len(held)] = held
    value: np.generic = raw.view(dtype)[0]
    return int(value) if dtype.kind in "iu" else value


def _extreme(
    core: Core,
    kind: str,
    dst: LocalTensor,
    src: LocalTensor,
    work: LocalTensor,
    extent: Extent,
    with_index: bool,
) -> None:
    dtype = dst.dtype
    _ORDERED.require(core, dtype)
    if not (source := _source(core, src, extent)):
        return
    read, live = source
    rows, width = live.shape
    write = _announce(core, read, dst, 1 + with_index)
    values = read.read().view(dtype)
    search = _down_lanes if core.chip.routines_use_registers else _by_repeats
    result, place = search(core, kind, grid.spread(values, live, neutral(kind, dtype)), live)
    if with_index:
        row, lane = divmod(place, width)
        stride = extent[2] if len(extent) > 1 else BLOCKS_PER_REPEAT
        index = np.array([row * stride * (BLOCK // dtype.itemsize) + lane])
        result = np.concatenate([result, index.astype(f"u{dtype.itemsize}").view(dtype)])
    defined = _all(defined_lanes((read,), len(values)))  # The source may be the scratch too.
    one_instruction = with_index and rows == 1
    if not core.chip.routines_use_registers and not one_instruction:
        whole_repeats = max(1, extent[0] // width) if len(extent) == 1 else rows
        _use_scratch(core, work, _pairs_space(whole_repeats, width, with_index))
    defined = None if defined is None else defined.repeat(len(result))
    _deliver(core, write, result, defined, not one_instruction)


def _by_repeats(core: Core, kind: str, table: Array, live: Array) -> tuple[Array, int]:
    """The 910B reduces each repeat, and then their results. A saturated NaN hides one repeat."""
    of_rows, lanes = extremes(core, kind, table, live)
    best, (row,) = extremes(core, kind, of_rows[None], True)
    return best, int(row * table.shape[1] + lanes[row])


def _down_lanes(core: Core, kind: str, table: Array, live: Array) -> tuple[Array, int]:
    """The 950 keeps each lane's best so far, which a saturated NaN puts back to zero.

    That starts as the worst finite value. It finds the index with a Compare, to which the two
    zeros are equal.
    """
    better = maximum if kind == "MAX" else minimum
    if table.dtype in FLOATS:
        limits = np.finfo(table.dtype)
        table = better(table, np.full_like(table, limits.min if kind == "MAX" else limits.max))
    if table.dtype != F16 or not control.saturates_floats(core.control):
        best, (place,) = extremes(core, kind, table.reshape(1, -1), live.ravel(), either_zero=True)
        return best, int(place)
    places = np.arange(table.size).reshape(table.shape)
    held, held_at = control.saturated(table[0]), places[0]
    for row, row_at in zip(table[1:], places[1:], strict=True):
        latest = control.saturated(better(held, row))
        held, held_at = latest, np.where(latest != held, row_at, held_at)
    best, _ = extremes(core, kind, held[None], True)
    return best, int(held_at[live[0] & (held == best)].min())


def _source(core: Core, src: LocalTensor, extent: Extent) -> tuple[Region, Array] | None:
    width = REPEAT // src.dtype.itemsize
    stride = BLOCKS_PER_REPEAT
    if len(extent) > 1:
        mask, repeats, stride = extent
        ranges.require("repeatTime", repeats, ranges.INT32)
        ranges.require_stride(core, "srcRepStride", stride, ranges.UINT16, repeats)
        lanes = select(core, mask, 1, width)
        if core.counter_mode_since is None:
            lanes = Lanes(repeats, lanes.enabled)
    elif extent[0] is None:
        lanes = select(core, None, 1, width)
    elif begin_count_form(core, extent[0]):
        lanes = consecutive(extent[0], width)
    else:
        return None
    if lanes.total == 0:
        ranges.note_empty(core)
        return None
    if lanes.repeats > core.ub.size // BLOCK:
        raise bounds.too_many_lanes(lanes.total)
    return region_of(core, src, lanes, 1, stride), grid.enabled(lanes, width)


def _sum_of_sums(core: Core, sums: Array, width: int) -> Array:
    while len(sums) > 1:
        padded = np.zeros(round_up(len(sums), width), sums.dtype)
        padded[: len(sums)] = sums
        sums = tree_sum(core, padded.reshape(-1, width))
    return sums.copy()


def _pairs_space(repeats: int, width: int, with_index: bool) -> int:
    """Each round writes a value and an index for a repeat. An index needs every round kept."""
    space = produced = 2 * repeats
    while with_index and produced > 2:
        produced = 2 * ceil_div(produced, width)
        space = round_up(space, width // BLOCKS_PER_REPEAT) + produced
    return space


def _use_scratch(core: Core, work: LocalTensor, count: int) -> None:
    core.pipes.barrier(V)
    clobber(core, work.region(core, count * work.dtype.itemsize))


def _all(defined: Array | None) -> Array | None:
    return None if defined is None or defined.all() else np.zeros(1, U8)


def _announce(core: Core, read: Region, dst: LocalTensor, count: int) -> Region:
    size = dst.dtype.itemsize
    write = loosely_aligned(core, dst, count * size, size)
    core.access(V, (read,), write, ANY_OVERLAP)
    return write


def _deliver(
    core: Core, write: Region, result: Array, defined: Array | None, by_scalar: bool
) -> None:
    """On the 910B the result mostly passes through the scalar pipe, which waits for it."""
    store(write, result, defined)
    if by_scalar and not core.chip.routines_use_registers:
        pass_flag("V_S")
