"""DataCopyPad, whose bursts have any length. In the Unified Buffer each takes whole blocks."""

from typing import NamedTuple

import numpy as np

from kernels_py.ascendc import blank_data, loop_mode
from kernels_py.ascendc.data_copy import DataCopyParams, require_bursts, store
from kernels_py.ascendc.registry import call, struct
from kernels_py.ascendc.tensors import GlobalTensor, Tensor
from kernels_py.checks import alignment, ranges
from kernels_py.core.aicore import Core
from kernels_py.core.chips import BLOCK
from kernels_py.core.dtypes import U8, UNSIGNED_OF_SIZE, Array, DType, Scalar, as_element
from kernels_py.core.integers import round_up
from kernels_py.core.pipes import MTE2
from kernels_py.core.regions import Region, bursts_of
from kernels_py.core.validity import DEFINED, UNDEFINED

_LONGEST_BURST = 2**21 - 1
_WIDEST_GLOBAL_GAP = 2**40 - 1


@struct
class DataCopyExtParams(NamedTuple):
    """The length is in bytes. Gaps are in bytes in global memory, and else in blocks."""

    blockCount: int = 1
    blockLen: int = 0
    srcStride: int = 0
    dstStride: int = 0
    rsv: int = 0


@struct
class DataCopyPadExtParams(NamedTuple):
    isPad: bool = False
    leftPadding: int = 0
    rightPadding: int = 0
    paddingValue: Scalar = 0


_NO_PADDING = DataCopyPadExtParams()


@call
def SetPadValue(core: Core, dtype: DType, value: Scalar) -> None:
    core.special.pad = as_element(value, dtype).tobytes()


@call
def DataCopyPad(
    core: Core,
    dst: Tensor,
    src: Tensor,
    params: DataCopyExtParams | DataCopyParams,
    padding: DataCopyPadExtParams | None = None,
    mode: str = "Normal",
) -> None:
    """In the 950's `Compact` mode the bursts lie back to back in the Unified Buffer."""
    if core.loops and loop_mode.looped(core, DataCopyPad, dst, src, params, padding, mode):
        return
    loads = type(src) is GlobalTensor
    bursts, length, src_gap, dst_gap = params[:4]
    if bursts != 1 or src_gap or dst_gap or not 0 <= length <= ranges.UINT16:
        _require_fields(core, params, loads)
    if length % dst.dtype.itemsize:
        raise alignment.ragged("blockLen", length, dst.dtype.itemsize)
    global_gap, local_gap = (src_gap, dst_gap) if loads else (dst_gap, src_gap)
    if mode != "Normal":
        ranges.require_feature(core, core.chip.has_padding_modes, f"PaddingMode::{mode}")
    if not (bursts and length):
        ranges.note_empty(core)
        return
    outer, inner = (src, dst) if loads else (dst, src)
    buffer, start = outer.locate(core)
    in_global = bursts_of(buffer, start, length, bursts, length + global_gap)
    if mode != "Normal":
        bursts, length, padding = (
            1,
            bursts * length,
            padding and padding._replace(leftPadding=0, rightPadding=0),
        )
    if loads:
        _load(core, inner, in_global, bursts, length, local_gap, padding or _NO_PADDING)
    else:
        pitch = round_up(length, BLOCK) + local_gap * BLOCK
        buffer, start = inner.locate(core)
        store(core, in_global, bursts_of(buffer, start, length, bursts, pitch))


def _require_fields(core: Core, params: DataCopyExtParams | DataCopyParams, loads: bool) -> None:
    bursts, length, src_gap, dst_gap = params[:4]
    narrow = type(params) is DataCopyParams
    require_bursts(core, bursts)
    ranges.require("blockLen", length, ranges.UINT16 if narrow else _LONGEST_BURST)
    if not (src_gap or dst_gap):
        return
    for name, gap, is_global in (("srcStride", src_gap, loads), ("dstStride", dst_gap, not loads)):
        if narrow or not core.chip.has_wide_copy_gaps:
            widest = ranges.UINT16 if narrow else ranges.UINT32
        elif not is_global:
            widest = ranges.UINT16
        elif loads and -length <= gap < 0:
            continue
        else:
            widest = _WIDEST_GLOBAL_GAP
        ranges.require_stride(core, name, gap, widest, bursts)


def _load(
    core: Core,
    dst: Tensor,
    read: Region,
    bursts: int,
    length: int,
    gap: int,
    padding: DataCopyPadExtParams,
) -> None:
    size = dst.dtype.itemsize
    left, right = padding.leftPadding * size, padding.rightPadding * size
    if left or right:
        ranges.require("leftPadding", padding.leftPadding, BLOCK // size)
        ranges.require("rightPadding", padding.rightPadding, BLOCK // size)
    if padding.isPad:
        if size == 8 and not core.chip.has_padding_modes:
            ranges.require("a 64-bit paddingValue", int(padding.paddingValue != 0), 0)
        core.special.pad = as_element(padding.paddingValue, dst.dtype).tobytes()
    width = round_up(left + length + right, BLOCK)
    buffer, start = dst.locate(core)
    write = bursts_of(buffer, start, width, bursts, width + gap * BLOCK)
    core.access(MTE2, (read,), write)
    if read.buffer.is_blank:
        blank_data.load(core.run, read, write)
        return
    if width == length:
        write.copy_from(read)
        return

    # assumptions.PAD_FILLER
    uses_value = left or right or (padding.isPad and core.chip.has_padding_modes)
    value = core.special.pad if uses_value else None
    if bursts == 1 and value is None and not left:
        _load_tail(write, read, size)
        return
    element = UNSIGNED_OF_SIZE[size]
    data = read.read().view(element).reshape(bursts, -1)
    rows = np.empty((bursts, width // size), element)
    rows[...] = data[:, :1] if value is None else _pad_element(value, element)
    rows[:, left // size : (left + length) // size] = data
    defined = read.defined()
    valid = np.full((bursts, width), UNDEFINED if value is None else DEFINED, U8)
    valid[:, left : left + length] = DEFINED if defined is None else defined.reshape(bursts, -1)
    write.write(rows.reshape(-1).view(U8), valid.reshape(-1))


def _load_tail(write: Region, read: Region, size: int) -> None:
    """The commonest load: one burst, with undefined copies of its first element after it."""
    buffer, start = write.buffer, write.start
    middle = start + read.nbytes
    Region(buffer, start, middle).copy_from(read)
    view = buffer.storage.view
    view[middle : write.end] = bytes(view[start : start + size]) * ((write.end - middle) // size)
    Region(buffer, middle, write.end).undefine()


def _pad_element(register: bytes, element: DType) -> Array:
    return np.frombuffer(register.ljust(8, b"\0"), element, 1)
