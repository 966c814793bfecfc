"""DataCopy, which moves whole blocks between global memory and the Unified Buffer, or within it."""

from typing import NamedTuple

from kernels_py.ascendc import atomics, blank_data, loop_mode
from kernels_py.ascendc.registry import call, struct
from kernels_py.ascendc.tensors import GlobalTensor, Tensor
from kernels_py.checks import alignment, ranges, state
from kernels_py.core.aicore import Core
from kernels_py.core.chips import BLOCK
from kernels_py.core.dtypes import I4, NIBBLES
from kernels_py.core.pipes import MTE2, MTE3, V
from kernels_py.core.regions import Region, bursts_of
from kernels_py.core.sharing import ANY_OVERLAP

_LONGEST = ranges.UINT16 * BLOCK
_COUNTED_IN_HALVES = NIBBLES - {I4}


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
    if isinstance(amount, DataCopyParams):
        if not (regions := _bursts(core, dst, src, amount)):
            return
        read, write = regions
    else:
        length = amount * dst.dtype.itemsize
        if length == amount and dst.dtype in _COUNTED_IN_HALVES:
            length = amount // 2
        if (length % BLOCK or not 0 < length <= _LONGEST) and not (
            length := _whole_blocks(core, amount, length)
        ):
            return
        read, write = src.region(core, length), dst.region(core, length)
    if type(dst) is GlobalTensor:
        store(core, write, read)
    elif type(src) is GlobalTensor:
        core.access(MTE2, (read,), write)
        if read.buffer.is_blank:
            blank_data.load(core.run, read, write)
        else:
            write.copy_from(read)
    else:
        # assumptions.LOCAL_COPY_FAULTS
        packs = write.start <= read.start < write.end and _moves_down(read, write)
        if packs:
            core.run.note("a local DataCopy overwrites its own source, behind what it reads")
        core.access(V, (read,), write, ANY_OVERLAP if packs else None)
        if not (core.run.pace and blank_data.is_passed_on(core.run, (read,), write)):
            write.copy_from(read)


def require_bursts(core: Core, bursts: int) -> None:
    # assumptions.FIELD_OVERFLOW
    if bursts != 1:
        ranges.require_count(core, "blockCount", bursts, ranges.TWELVE_BITS)


def store(core: Core, write: Region, read: Region) -> None:
    if not core.knows_atomic:
        state.report_unset(core, "the atomic mode", "SetAtomicNone")
        core.knows_atomic = True
    core.access(MTE3, (read,), write)
    if write.buffer.is_blank:
        blank_data.store(core.run, write)
    elif core.atomic is None:
        write.copy_from(read)
    else:
        atomics.combine(core.atomic, write, read)


def _moves_down(read: Region, write: Region) -> bool:
    """Whether no byte goes to a higher address, as when the vendor's reductions pack their rows."""
    return bool((write.addresses() <= read.addresses()).all())


def _whole_blocks(core: Core, count: int, nbytes: int) -> int:
    """The bytes that the chip moves for a count that is ragged, zero or too large."""
    ranges.require("count", count, ranges.UINT32)
    blocks, rest = divmod(nbytes, BLOCK)
    if rest:
        lost = f"; the chip drops the last {rest}, which DataCopyPad would move"
        core.run.report(alignment.ragged("the length", nbytes, BLOCK, lost))
    ranges.require("blockLen", blocks, ranges.UINT16)
    if not blocks:
        ranges.note_empty(core)
    return blocks * BLOCK


def _bursts(
    core: Core, dst: Tensor, src: Tensor, params: DataCopyParams
) -> tuple[Region, Region] | None:
    """What it reads and what it writes. None if there is nothing to move."""
    bursts, blocks, src_gap, dst_gap = params
    require_bursts(core, bursts)
    ranges.require_stride(core, "srcStride", src_gap, ranges.UINT16, bursts)
    ranges.require_stride(core, "dstStride", dst_gap, ranges.UINT16, bursts)
    ranges.require("blockLen", blocks, ranges.UINT16)
    if not (bursts and blocks):
        ranges.note_empty(core)
        return None
    length = blocks * BLOCK
    read, write = src.region(core, length), dst.region(core, length)
    return (
        bursts_of(read.buffer, read.start, length, bursts, length + src_gap * BLOCK),
        bursts_of(write.buffer, write.start, length, bursts, length + dst_gap * BLOCK),
    )
