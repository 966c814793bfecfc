"""GatherMask: keep some of each repeat's elements, and pack them with no gaps."""

from typing import Any, NamedTuple

import numpy as np

from kernels_py.ascendc.registry import call, struct
from kernels_py.ascendc.support import supports
from kernels_py.ascendc.tensors import LocalTensor
from kernels_py.ascendc.type_sets import MOVED_ON_910B, MOVED_ON_950
from kernels_py.ascendc.walk import Lanes, region_of
from kernels_py.checks import bounds, ranges, undefined
from kernels_py.core.aicore import Core
from kernels_py.core.chips import BLOCK, REPEAT
from kernels_py.core.dtypes import UNSIGNED_OF_SIZE, Array
from kernels_py.core.integers import ceil_div
from kernels_py.core.pipes import V
from kernels_py.core.regions import strided
from kernels_py.core.sharing import ANY_OVERLAP


@struct
class GatherMaskParams(NamedTuple):
    src0BlockStride: int = 1
    repeatTimes: int = 0
    src0RepeatStride: int = 8
    src1RepeatStride: int = 8


_GATHERED = supports("GatherMask", on_910b=MOVED_ON_910B, on_950=MOVED_ON_950)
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
    pattern: int | LocalTensor,
    counted: bool,
    count: int,
    params: GatherMaskParams,
) -> int:
    """Returns how many it kept. A repeat has `count` elements if `counted`, or else 256 bytes."""
    _GATHERED.require(core, dst.dtype)
    ranges.require("mask", count, ranges.UINT32)
    block_stride, repeats, repeat_stride, pattern_stride = params
    ranges.require_count(core, "repeatTimes", repeats, ranges.UINT16)
    size = dst.dtype.itemsize
    width = count if counted else REPEAT // size
    ranges.require_stride(
        core, "src0BlockStride", block_stride, ranges.UINT8, -(-width * size // BLOCK)
    )
    ranges.require_stride(core, "src0RepeatStride", repeat_stride, ranges.UINT16, repeats)
    if core.chip.calls_set_the_mask:
        core.counter_mode_since, core.mask = None, count

    if repeats * width == 0:
        ranges.note_empty(core)
        return 0
    if repeats * width > 4 * core.ub.size:
        raise bounds.too_many_lanes(repeats * width)
    # assumptions.GATHER_MASK_TAIL
    chosen: Any
    if isinstance(pattern, LocalTensor):
        chosen = _set_bits(core, pattern, repeats, width, pattern_stride)
        kept = int(chosen.sum())
    else:
        ranges.require("src1Pattern", pattern, 7, smallest=1)
        chosen = np.s_[:, _KEPT_BY_PATTERN[pattern]]
        kept = repeats * len(range(width)[_KEPT_BY_PATTERN[pattern]])
    if kept == 0:
        return 0
    read = region_of(core, src, Lanes(repeats, width), block_stride, repeat_stride)
    write = dst.region(core, kept * size)
    # Packing in place only ever writes behind what it reads.
    core.access(V, (read,), write, ANY_OVERLAP if write.start == read.start else None)
    element = UNSIGNED_OF_SIZE[size]
    write.rearrange_from(
        read, lambda data: data.view(element).reshape(repeats, width)[chosen].flatten()
    )
    return kept


def _set_bits(core: Core, pattern: LocalTensor, repeats: int, width: int, stride: int) -> Array:
    ranges.require_stride(core, "src1RepeatStride", stride, ranges.UINT8, repeats)
    read = strided(*pattern.locate(core), ceil_div(width, 8), (repeats, stride * BLOCK))
    core.access(V, (read,), None)
    octets = read.read()
    if (defined := read.defined()) is not None:
        # The bits decide where each later element goes, and how many the kernel is told of.
        undefined.report_use(core, read, defined, "its pattern")
        octets = octets * defined
    bits = np.unpackbits(octets.reshape(repeats, -1), axis=1, count=width, bitorder="little")
    return bits.view(np.bool_)
