"""`overlap`: a destination shares bytes with a source, or with itself, where its call forbids it.

The emulator reads everything before it writes anything, which would hide these.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from kernels_py.core.dtypes import Array
from kernels_py.core.faults import Fault
from kernels_py.core.pipes import PIPE_NAMES
from kernels_py.core.regions import Region

if TYPE_CHECKING:
    from kernels_py.core.aicore import Core


@dataclass(slots=True)
class Sharing:
    """A call that works through `lanes` in repeats may run in place, but not on its own results."""

    lanes: int
    lanes_per_repeat: int


ANY = Sharing(0, 0)
"""For a call that the documents allow to overlap in any way."""


def watch(
    core: Core, pipe: int, reads: tuple[Region, ...], write: Region, sharing: Sharing | None
) -> None:
    if type(write) is not Region and sharing is not ANY and write.covers_a_byte_twice():
        # assumptions.OVERLAPPING_DESTINATIONS
        _report(core, pipe, write, write.start, "its strides make it write some bytes twice")
    for read in reads:
        if (
            read.start < write.end
            and write.start < read.end
            and read.buffer.storage is write.buffer.storage
        ):
            _judge(core, pipe, read, write, sharing)


def _judge(core: Core, pipe: int, read: Region, write: Region, sharing: Sharing | None) -> None:
    if sharing is ANY or (sharing is not None and _in_place(read, write)):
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
    elif not (writing_repeat == reading_repeat).any():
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
    writer[write.addresses() - write.start] = _repeat_of_each_byte(write, sharing)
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
