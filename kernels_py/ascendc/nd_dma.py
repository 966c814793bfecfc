"""ND DMA: the 950's copy from global memory over up to five axes, each with strides and padding."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kernels_py.ascendc import blank_data
from kernels_py.ascendc.registry import call, overload_of, struct
from kernels_py.ascendc.tensors import GlobalTensor, LocalTensor
from kernels_py.checks import nd_cache, ranges
from kernels_py.core.aicore import Core
from kernels_py.core.dtypes import U8, UNSIGNED_OF_SIZE, Array, as_element
from kernels_py.core.faults import Fault, NotEmulated
from kernels_py.core.memory import GLOBAL
from kernels_py.core.pipes import MTE2
from kernels_py.core.regions import Region, strided
from kernels_py.core.validity import DEFINED

UNSET_PAD = 0xFFFF
_20_BITS, _40_BITS = 2**20 - 1, 2**40 - 1
_MOST_AXES = 5


@struct
class NdDmaLoopInfo(NamedTuple):
    """A number for each axis, innermost first. All count elements."""

    loopSrcStride: Sequence[int]
    loopDstStride: Sequence[int]
    loopSize: Sequence[int]
    loopLpSize: Sequence[int]
    loopRpSize: Sequence[int]


@overload_of("DataCopy")
def DataCopyNd(
    core: Core,
    dst: LocalTensor,
    src: GlobalTensor,
    loops: NdDmaLoopInfo,
    pad_bits: int = 0,
    pads_with_nearest: bool = False,
    every_left: int = UNSET_PAD,
    every_right: int = UNSET_PAD,
) -> None:
    """`every_left` and `every_right` are the config's, and replace the padding of each axis."""
    ranges.require_feature(core, core.chip.has_nd_dma, "ND DMA")
    src_strides, dst_strides, sizes, left, right = loops
    axes, size = len(sizes), dst.dtype.itemsize
    ranges.require("the number of axes", axes, _MOST_AXES, 1)
    if every_left != UNSET_PAD:
        left = (every_left,) * axes
    if every_right != UNSET_PAD:
        right = (every_right,) * axes
    pads = any(left) or any(right)
    extents = sizes
    if pads:
        for amount in (*left, *right):
            ranges.require("the padding", amount, ranges.UINT8)
        extents = [sum(parts) for parts in zip(left, sizes, right, strict=True)]
    elif not all(sizes):
        ranges.note_empty(core)
        return
    if size == 8:
        _require_halves(axes, pad_bits * pads, pads_with_nearest, (every_left, every_right))
    _require_fields(core, loops, extents)

    read = _region(src, core, sizes, src_strides)
    write = _region(dst, core, extents, dst_strides)
    if type(write) is not Region:
        _require_nesting(core, write, extents, dst_strides)
    core.access(MTE2, (read,), write)
    if read.buffer.is_blank:
        blank_data.load(core.run, read, write)
        return
    if read.buffer.space == GLOBAL:
        nd_cache.load(core, read)
    if not pads:
        write.copy_from(read)
        return

    element = UNSIGNED_OF_SIZE[size]
    widths = [*zip(left, right, strict=True)][::-1]

    def padded(raw: Array, filler: Array) -> Array:
        table = raw.view(element).reshape(sizes[::-1])
        if pads_with_nearest:
            return np.pad(table, widths, "edge").reshape(-1).view(U8)
        return np.pad(table, widths, constant_values=filler[0]).reshape(-1).view(U8)

    if (defined := read.defined()) is not None:
        defined = padded(defined, np.full(size, DEFINED, U8).view(element))
    write.write(padded(read.read(), as_element(pad_bits, element)), defined)


@call
def NdDmaDci(core: Core) -> None:
    ranges.require_feature(core, core.chip.has_nd_dma, "ND DMA")
    core.special.nd_cache = None


def _require_halves(axes: int, pad_bits: int, nearest: bool, every: tuple[int, int]) -> None:
    """The instruction moves a 64-bit element as two of 32 bits."""
    if nearest or pad_bits:
        raise Fault("range", "ND DMA pads 64-bit elements only with zeros")
    if axes < _MOST_AXES and not set(every) <= {0, UNSET_PAD}:
        # The vendor's header then pads between the two halves as well.
        raise NotEmulated("ND DMA of 64-bit elements with the padding in its config")


def _require_fields(core: Core, loops: NdDmaLoopInfo, extents: Sequence[int]) -> None:
    for src_stride, dst_stride, count, extent in zip(*loops[:3], extents, strict=True):
        if not (
            0 < count <= _20_BITS and 0 <= src_stride <= _40_BITS and 0 <= dst_stride <= _20_BITS
        ):
            ranges.require("loopSize", count, _20_BITS, 1)
            ranges.require_stride(core, "loopSrcStride", src_stride, _40_BITS, count)
            ranges.require_stride(core, "loopDstStride", dst_stride, _20_BITS, extent)


def _region(
    tensor: LocalTensor | GlobalTensor, core: Core, counts: Sequence[int], strides: Sequence[int]
) -> Region:
    """Unlike other copies, this one takes a local address that is aligned only to an element."""
    size = tensor.dtype.itemsize
    buffer, start = tensor.locate(core, size)
    axes = [(count, stride * size) for count, stride in zip(counts, strides, strict=True)]
    return strided(buffer, start, size, *reversed(axes))


def _require_nesting(
    core: Core, write: Region, extents: Sequence[int], strides: Sequence[int]
) -> None:
    """If the strides rise, each axis must step over all that the axes inside it write."""
    if not all(inner < outer for inner, outer in pairwise(strides)):
        return
    reach = 1
    for axis, (extent, stride) in enumerate(zip(extents, strides, strict=True)):
        if extent > 1 and stride < reach:
            message = (
                f"loopDstStride[{axis}] is {stride}, and the axes inside it span {reach} elements; "
                "axes with rising strides may not interleave"
            )
            buffer = write.buffer
            offset = write.start - buffer.start
            core.run.report(Fault("overlap", message, buffer=buffer.name, offset=offset))
            return
        reach += (extent - 1) * stride
