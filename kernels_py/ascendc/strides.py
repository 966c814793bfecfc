"""The strides of the repeat forms, in blocks: each operand's block stride, then its repeat's."""

from typing import NamedTuple

from kernels_py.ascendc.registry import struct
from kernels_py.checks import ranges
from kernels_py.core.aicore import Core


@struct
class UnaryRepeatParams(NamedTuple):
    dstBlkStride: int = 1
    srcBlkStride: int = 1
    dstRepStride: int = 8
    srcRepStride: int = 8


@struct
class BinaryRepeatParams(NamedTuple):
    dstBlkStride: int = 1
    src0BlkStride: int = 1
    src1BlkStride: int = 1
    dstRepStride: int = 8
    src0RepStride: int = 8
    src1RepStride: int = 8


@struct
class CopyRepeatParams(NamedTuple):
    dstStride: int = 0
    srcStride: int = 0
    dstRepeatSize: int = 8
    srcRepeatSize: int = 8


@struct
class BrcbRepeatParams(NamedTuple):
    dstBlkStride: int = 1
    dstRepStride: int = 8


class FillStrides(NamedTuple):
    """For a call that has no source, and takes its two strides as plain arguments."""

    dstBlockStride: int
    dstRepeatStride: int


Strides = UnaryRepeatParams | BinaryRepeatParams | CopyRepeatParams | BrcbRepeatParams | FillStrides

# assumptions.FIELD_OVERFLOW
_LARGEST_BLOCK_AND_REPEAT_STRIDE = {
    UnaryRepeatParams: (ranges.UINT16, ranges.UINT8),
    BinaryRepeatParams: (ranges.UINT8, ranges.UINT8),
    CopyRepeatParams: (ranges.UINT16, ranges.TWELVE_BITS),
    BrcbRepeatParams: (ranges.UINT16, ranges.TWELVE_BITS),
    FillStrides: (ranges.UINT16, ranges.UINT8),
}


def require_strides(core: Core, strides: Strides, blocks: int, repeats: int) -> None:
    if 0 <= min(strides) <= max(strides) <= 64:
        return
    of_block, of_repeat = _LARGEST_BLOCK_AND_REPEAT_STRIDE[type(strides)]
    for position, (name, stride) in enumerate(zip(strides._fields, strides, strict=True)):
        if position < len(strides) // 2:
            ranges.require_stride(core, name, stride, of_block, blocks)
        else:
            ranges.require_stride(core, name, stride, of_repeat, repeats)
