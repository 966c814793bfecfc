"""GatherMask: keep some of each repeat's elements, and pack them with no gaps."""

from typing import NamedTuple

import numpy as np

from kernels_py.ascendc.moves import MOVED_ON_910B, MOVED_ON_950
from kernels_py.ascendc.registry import call, struct
from kernels_py.ascendc.tensors import LocalTensor
from kernels_py.ascendc.walk import Lanes, region_of
from kernels_py.core.aicore import Core
from kernels_py.core.checks import bounds, overlap, ranges
from kernels_py.core.chips import BLOCK, REPEAT
from kernels_py.core.dtypes import UNSIGNED_OF_SIZE
from kernels_py.core.pipes import V
from kernels_py.core.regions import Region


@struct
class GatherMaskParams(NamedTuple):
    src0BlockStride: int = 1
    repeatTimes: int = 0
    src0RepeatStride: int = 8
    src1RepeatStride: int = 8


_KEPT_BY_PATTERN = {
    1: np.s_[0::2],
    2: np.s_[1::2],
    3: np.s_[0::4],
    4: np.s_[1::4],
    5: np.s_[2::4],
    6: np.s_[3::4],
    7: np.s_[:],
}


@call
def GatherMask(
    core: Core,
    dst: LocalTensor,
    src: LocalTensor,
    pattern: int,
    counted: bool,
    count: int,
    params: GatherMaskParams,
) -> int:
    """Returns how many it kept. A repeat has `count` elements if `counted`, or else 256 bytes."""
    ranges.require_dtype(core, dst.dtype, MOVED_ON_910B, MOVED_ON_950)
    ranges.require("src1Pattern", pattern, 7, smallest=1)
    ranges.require("mask", count, ranges.UINT32)
    block_stride, repeats, repeat_stride, _ = params
    ranges.require_count(core, "repeatTimes", repeats, ranges.UINT16)
    size = dst.dtype.itemsize
    width = count if counted else REPEAT // size
    ranges.require_stride(
        core, "src0BlockStride", block_stride, ranges.UINT8, -(-width * size // BLOCK)
    )
    ranges.require_stride(core, "src0RepeatStride", repeat_stride, ranges.UINT16, repeats)
    if not core.chip.has_registers:
        core.counter_mode_since, core.mask = None, count

    # assumptions.GATHER_MASK_TAIL
    columns = _KEPT_BY_PATTERN[pattern]
    kept = repeats * len(range(width)[columns])
    if kept == 0:
        ranges.note_empty(core)
        return 0
    if kept > core.ub.size:
        raise bounds.too_many_lanes(kept)
    read = region_of(core, src, Lanes(repeats, width), block_stride, repeat_stride)
    buffer, start = dst.locate(core)
    write = Region(buffer, start, start + kept * size)
    # Packing in place only ever writes behind what it reads.
    core.access(V, (read,), write, overlap.ANY if start == read.start else None)
    element = UNSIGNED_OF_SIZE[size]
    write.rearrange_from(
        read, lambda data: data.view(element).reshape(repeats, width)[:, columns].flatten()
    )
    return kept
