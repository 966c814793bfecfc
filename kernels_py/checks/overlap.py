"""`overlap`: a destination shares bytes with a source, or with itself, where its call forbids it.

The emulator reads everything before it writes anything, which would hide these.
"""

import numpy as np

from kernels_py.checks.base import Subscriber
from kernels_py.core.aicore import Core
from kernels_py.core.dtypes import Array
from kernels_py.core.faults import Fault
from kernels_py.core.pipes import PIPE_NAMES, V
from kernels_py.core.regions import Region
from kernels_py.core.sharing import ANY_OVERLAP, Sharing


class Overlap(Subscriber):
    def on_write(
        self,
        core: Core,
        pipe: int,
        reads: tuple[Region, ...],
        write: Region,
        sharing: Sharing | None,
    ) -> None:
        if sharing is ANY_OVERLAP:
            return
        if type(write) is not Region:
            may_repeat = sharing is not None and sharing.any_within_repeat
            if not may_repeat and write.covers_a_byte_twice():
                # assumptions.OVERLAPPING_DESTINATIONS
                message = "its strides make it write some bytes twice"
                _report(core, pipe, write, write.start, message)
        if pipe != V:  # The other pipes never read and write the same memory.
            return
        for read in reads:
            near = read.start < write.end and write.start < read.end
            if near and (sharing is None or read in reads[: sharing.sources]):
                _judge(core, pipe, read, write, sharing)


def _judge(core: Core, pipe: int, read: Region, write: Region, sharing: Sharing | None) -> None:
    if sharing is not None and not sharing.any_within_repeat and _in_place(read, write):
        return
    shared = read.first_shared(write)
    if shared is None:
        return
    if sharing is None:
        _report(core, pipe, write, shared, "its source and destination overlap")
        return
    reading_repeat, writing_repeat, read_at = _repeats_at_shared_bytes(read, write, sharing)
    if (stale := writing_repeat < reading_repeat).any():
        message = "a repeat reads what an earlier repeat wrote"
        _report(core, pipe, write, int(read_at[stale][0]), message)
    elif sharing.any_within_repeat or not (writing_repeat == reading_repeat).any():
        return
    elif read.nbytes != write.nbytes:
        core.run.note("operands of different widths overlap in part within one repeat")
    elif _shifted(read, write, sharing):
        _report(core, pipe, write, shared, "source and destination overlap in part within a repeat")


def _in_place(read: Region, write: Region) -> bool:
    narrowing = type(read) is type(write) is Region and read.start == write.start
    return (narrowing and write.end <= read.end) or read.same_bytes_as(write)


def _repeat_of_each_byte(region: Region, sharing: Sharing) -> Array:
    nbytes = region.nbytes
    return np.arange(nbytes) * sharing.lanes // (nbytes * sharing.lanes_per_repeat)


def _repeats_at_shared_bytes(
    read: Region, write: Region, sharing: Sharing
) -> tuple[Array, Array, Array]:
    """For each byte that is read and also written: the two repeats, and its address."""
    writer = np.full(write.end - write.start, -1)
    # Backwards, so that a byte that is written twice keeps its first writer.
    writer[write.addresses()[::-1] - write.start] = _repeat_of_each_byte(write, sharing)[::-1]
    read_at = read.addresses()
    inside = (write.start <= read_at) & (read_at < write.end)
    read_at, reader = read_at[inside], _repeat_of_each_byte(read, sharing)[inside]
    writer = writer[read_at - write.start]
    return reader[writer >= 0], writer[writer >= 0], read_at[writer >= 0]


def _shifted(read: Region, write: Region, sharing: Sharing) -> bool:
    """Whether a repeat writes a byte that another of its own lanes reads."""
    repeat = _repeat_of_each_byte(read, sharing) << 32
    read_at, written_at = read.addresses() + repeat, write.addresses() + repeat
    return bool(np.isin(read_at[read_at != written_at], written_at).any())


def _report(core: Core, pipe: int, write: Region, address: int, message: str) -> None:
    buffer = write.buffer
    offset = address - buffer.start
    core.run.report(
        Fault("overlap", message, buffer=buffer.name, offset=offset, pipe=PIPE_NAMES[pipe])
    )
