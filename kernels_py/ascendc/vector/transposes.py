"""Transposing squares of elements, lists of blocks, and the channels of images."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kernels_py.ascendc.registry import call, struct
from kernels_py.ascendc.support import supports
from kernels_py.ascendc.tensors import LocalTensor
from kernels_py.ascendc.vector.operands import pointed_at
from kernels_py.ascendc.vector.scratch import clobber
from kernels_py.checks import alignment, ranges, undefined
from kernels_py.core.aicore import Core
from kernels_py.core.chips import BLOCK, MAX_REPEATS
from kernels_py.core.dtypes import (
    BF16,
    F16,
    F32,
    I16,
    I64,
    INTEGERS,
    U8,
    U16,
    U64,
    UNSIGNED_OF_SIZE,
    Array,
    DType,
)
from kernels_py.core.faults import Fault, NotEmulated
from kernels_py.core.pipes import V
from kernels_py.core.regions import Scattered
from kernels_py.core.sharing import Sharing
from kernels_py.core.unified_buffer import LocalBuffer

_SIDE = 16
_SQUARES = supports("Transpose", on_910b=(I16, U16, F16), on_950=(I16, U16, F16))
_NARROW = INTEGERS - {I64, U64} | {F16, F32}
_LISTED = supports("TransDataTo5HD", on_910b=_NARROW, on_950=_NARROW | {BF16})

_Blocks = LocalTensor | Sequence[LocalTensor | int]
"""Sixteen tensors or addresses, or a tensor that holds the addresses."""


@struct
class TransposeParamsExt(NamedTuple):
    nSize: int = 0
    cSize: int = 0
    hSize: int = 0
    wSize: int = 0
    transposeType: str = "TRANSPOSE_ND2ND_B16"


@struct
class TransDataTo5HDParams(NamedTuple):
    dstHighHalf: bool = False
    srcHighHalf: bool = False
    repeatTimes: int = 1
    dstRepStride: int = 0
    srcRepStride: int = 0


@call
def Transpose(
    core: Core,
    dst: LocalTensor,
    src: LocalTensor,
    scratch: LocalTensor | None = None,
    layout: TransposeParamsExt | None = None,
) -> None:
    """A square of 16 by 16 elements, unless `layout` asks to move an image's channels."""
    if scratch and layout and layout.transposeType != "TRANSPOSE_ND2ND_B16":
        _move_channels(core, dst, src, scratch, layout)
        return
    _SQUARES.require(core, dst.dtype)
    write, read = dst.region(core, _SIDE * BLOCK), src.region(core, _SIDE * BLOCK)
    core.access(V, (read,), write, Sharing(_SIDE * _SIDE, _SIDE * _SIDE))
    write.rearrange_from(read, lambda data: data.view(U16).reshape(_SIDE, _SIDE).T.flatten())


def _move_channels(
    core: Core, dst: LocalTensor, src: LocalTensor, scratch: LocalTensor, layout: TransposeParamsExt
) -> None:
    images, channels, height, width, kind = layout
    if kind not in ("TRANSPOSE_NCHW2NHWC", "TRANSPOSE_NHWC2NCHW"):
        raise NotEmulated(f"TransposeType::{kind}")
    _LISTED.require(core, dst.dtype)
    size, pixels = dst.dtype.itemsize, height * width
    ranges.require("nSize", images, ranges.UINT16)
    ranges.require_count(core, "cSize", channels, ranges.TWELVE_BITS)
    ranges.require_count(core, "hSize * wSize", pixels, ranges.TWELVE_BITS)
    if pixels * size % BLOCK:
        raise alignment.ragged("a channel", pixels * size, BLOCK)
    if not (nbytes := images * channels * pixels * size):
        ranges.note_empty(core)
        return
    to_last = kind == "TRANSPOSE_NCHW2NHWC"
    shape = (images, channels, pixels) if to_last else (images, pixels, channels)
    write, read = dst.region(core, nbytes), src.region(core, nbytes)
    core.access(V, (read,), write)
    element = UNSIGNED_OF_SIZE[size]
    write.rearrange_from(read, lambda data: data.view(element).reshape(shape).mT.flatten())
    if channels > 1:
        squares = channels + 2 if to_last else 2 * channels + 1
        clobber(core, scratch.region(core, squares * BLOCK * (32 if size == 1 else _SIDE)))


@call
def TransDataTo5HD(
    core: Core, dtype: DType, dst: _Blocks, src: _Blocks, params: TransDataTo5HDParams
) -> None:
    """Each repeat transposes 16 blocks into 16 blocks. Of 8-bit elements it takes half of each."""
    _LISTED.require(core, dtype)
    to_high, from_high, repeats, dst_stride, src_stride = params
    ranges.require_count(core, "repeatTimes", repeats, MAX_REPEATS)
    ranges.require("dstRepStride", dst_stride, ranges.UINT16)
    ranges.require("srcRepStride", src_stride, ranges.UINT16)
    if repeats == 0:
        ranges.note_empty(core)
        return
    length = BLOCK // 2 if dtype.itemsize == 1 else BLOCK
    # A lone repeat starts one stride along, as documented.
    steps = np.arange(repeats)[:, None] + (repeats == 1)
    targets, written = _blocks(core, dst, steps * dst_stride * BLOCK + to_high * (BLOCK - length))
    sources, taken = _blocks(core, src, steps * src_stride * BLOCK + from_high * (BLOCK - length))
    reads = tuple(Scattered(each, taken[:, rows].ravel(), length) for each, rows in sources.items())
    # Kernels send the rows that they have no use for to one spare block.
    sharing = Sharing(repeats, 1, any_within_repeat=True)
    for buffer, rows in targets.items():
        core.access(V, reads, Scattered(buffer, written[:, rows].ravel(), length), sharing)

    def transposed(data: Array) -> Array:
        return data.view(UNSIGNED_OF_SIZE[dtype.itemsize]).reshape(repeats, _SIDE, -1).mT.flatten()

    anywhere = core.ub.whole
    core.ub.validity.per_byte()  # The rows lie in several buffers.
    read = Scattered(anywhere, taken.ravel(), length)
    Scattered(anywhere, written.ravel(), length).rearrange_from(read, transposed)


def _blocks(
    core: Core, blocks: _Blocks, offsets: Array
) -> tuple[dict[LocalBuffer, list[int]], Array]:
    """The rows that lie in each buffer, and where each row of each repeat starts."""
    if isinstance(blocks, LocalTensor):
        table = blocks.region(core, _SIDE * U64.itemsize)
        core.access(V, (table,), None)
        if (defined := table.defined()) is not None:
            undefined.report_use(core, table, defined, "an address")
            raise Fault("uninitialised", "its list of addresses is undefined data")
        blocks = table.read().view(U64).tolist()
    rows: dict[LocalBuffer, list[int]] = {}
    starts = []
    for row, block in enumerate(blocks):
        tensor = block if isinstance(block, LocalTensor) else pointed_at(core, block, U8)
        buffer, start = tensor.locate(core)
        rows.setdefault(buffer, []).append(row)
        starts.append(start)
    return rows, offsets + np.array(starts)
