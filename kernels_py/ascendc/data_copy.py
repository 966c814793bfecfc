"""DataCopy, which moves whole blocks between global memory and the Unified Buffer, or within it."""

from typing import NamedTuple

from kernels_py.ascendc import atomics, loop_mode
from kernels_py.ascendc.registry import call, struct
from kernels_py.ascendc.tensors import GlobalTensor, Tensor
from kernels_py.core.aicore import Core
from kernels_py.core.checks import alignment, ranges
from kernels_py.core.chips import BLOCK
from kernels_py.core.pipes import MTE2, MTE3, V
from kernels_py.core.regions import Region, strided


@struct
class DataCopyParams(NamedTuple):
    """Bursts. Each stride is a gap, from the end of one burst to the start of the next."""

    blockCount: int = 1
    blockLen: int = 0
    srcStride: int = 0
    dstStride: int = 0


@call
def DataCopy(core: Core, dst: Tensor, src: Tensor, amount: int | DataCopyParams) -> None:
    if core.loops and loop_mode.looped(core, DataCopy, dst, src, amount):
        return
    size = dst.dtype.itemsize
    if isinstance(amount, DataCopyParams):
        bursts, blocks, src_gap, dst_gap = amount
        require_bursts(core, bursts)
        ranges.require_stride(core, "srcStride", src_gap, ranges.UINT16, bursts)
        ranges.require_stride(core, "dstStride", dst_gap, ranges.UINT16, bursts)
    else:
        bursts, src_gap, dst_gap = 1, 0, 0
        blocks, rest = divmod(amount * size, BLOCK)
        if rest or not 0 <= blocks <= ranges.UINT16:
            ranges.require("count", amount, ranges.UINT32)
        if rest:
            lost = f"; the chip drops the last {rest}, which DataCopyPad would move"
            core.run.report(alignment.ragged("the length", amount * size, BLOCK, lost))
    if not (bursts and 0 < blocks <= ranges.UINT16):
        ranges.require("blockLen", blocks, ranges.UINT16)
        ranges.note_empty(core)
        return
    loads, stores = type(src) is GlobalTensor, type(dst) is GlobalTensor
    source, start = src.locate(core, size if loads else BLOCK)
    target, place = dst.locate(core, size if stores else BLOCK)
    length = blocks * BLOCK
    if bursts == 1:
        read, write = Region(source, start, start + length), Region(target, place, place + length)
    else:
        read = strided(source, start, length, (bursts, length + src_gap * BLOCK))
        write = strided(target, place, length, (bursts, length + dst_gap * BLOCK))
    if stores:
        store(core, write, read)
    else:
        # assumptions.LOCAL_COPY_FAULTS
        core.access(MTE2 if loads else V, (read,), write)
        write.copy_from(read)


def require_bursts(core: Core, bursts: int) -> None:
    # assumptions.FIELD_OVERFLOW
    if bursts != 1:
        ranges.require_count(core, "blockCount", bursts, ranges.TWELVE_BITS)


def store(core: Core, write: Region, read: Region) -> None:
    core.access(MTE3, (read,), write)
    if core.atomic is None:
        write.copy_from(read)
    else:
        atomics.combine(core.atomic, write, read)
