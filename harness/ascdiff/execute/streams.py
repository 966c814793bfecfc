"""What orders the tasks of ACL's streams and the host, and which accesses nothing orders.

Each task runs as soon as it is issued. Clocks tell whether a card would have been sure to.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ascdiff.execute.reporting import HostCall
from kernels_py.core.dtypes import Array
from kernels_py.core.memory import Buffer
from kernels_py.core.regions import Region

Clock = dict["Stream", int]
"""For each stream, how many of its tasks are known to have ended."""


@dataclass(eq=False)
class Stream:
    clock: Clock = field(default_factory=dict)


class Task(NamedTuple):
    call: HostCall
    stream: Stream | None
    """None for what the host does itself, at once."""
    number: int = 0


@dataclass(eq=False)
class Use:
    """All of one task's reads of a buffer, or all its writes, or all its atomic writes."""

    task: Task
    regions: Sequence[Region]
    writes: bool
    is_atomic: bool = False

    @property
    def buffer(self) -> Buffer:
        return self.regions[0].buffer

    @cached_property
    def _runs(self) -> tuple[Array, Array]:
        """The starts in order, and for each the furthest end so far."""
        runs = [region.runs() for region in self.regions]
        starts = np.concatenate([starts for starts, _ in runs])
        ends = np.concatenate([starts + length for starts, length in runs])
        order = starts.argsort()
        return starts[order], np.maximum.accumulate(ends[order])

    def first_conflict(self, other: "Use") -> int | None:
        """The lowest byte at which the order of the two matters."""
        if not (self.writes or other.writes) or (self.is_atomic and other.is_atomic):
            return None
        shared = [_starts_inside(a._runs[0], *b._runs) for a, b in ((self, other), (other, self))]
        return min((int(each[0]) for each in shared if len(each)), default=None)


def _starts_inside(starts: Array, other_starts: Array, other_ends: Array) -> Array:
    before = np.searchsorted(other_starts, starts, side="right") - 1
    inside: Array = starts[(before >= 0) & (starts < other_ends[before])]
    return inside


def join(clock: Clock, other: Clock) -> None:
    for stream, count in other.items():
        clock[stream] = max(clock.get(stream, 0), count)


class Order:
    def __init__(self) -> None:
        self._host: Clock = {}
        self._pending: defaultdict[Buffer, dict[Stream, list[Use]]] = defaultdict(dict)
        """The uses that the host has not waited for."""

    def issue(self, call: HostCall, stream: Stream) -> Task:
        join(stream.clock, self._host)
        stream.clock[stream] = stream.clock.get(stream, 0) + 1
        return Task(call, stream, stream.clock[stream])

    def add(self, use: Use) -> None:
        if stream := use.task.stream:
            self._pending[use.buffer].setdefault(stream, []).append(use)

    def pending(self, buffer: Buffer) -> Iterator[Use]:
        for uses in self._pending.get(buffer, {}).values():
            yield from uses

    def conflict(self, use: Use) -> tuple[Use, int] | None:
        """An earlier use that may not have ended, and the first byte that they conflict at."""
        known = use.task.stream.clock if use.task.stream else self._host
        for stream, uses in self._pending.get(use.buffer, {}).items():
            for earlier in reversed(uses):
                if earlier.task.number <= known.get(stream, 0):
                    break
                if (byte := use.first_conflict(earlier)) is not None:
                    return earlier, byte
        return None

    def wait(self, clock: Clock) -> list[Use]:
        """The host waits. Gives the uses that have ended by that."""
        join(self._host, clock)
        ended: list[Use] = []
        for buffer, by_stream in list(self._pending.items()):
            for stream, uses in list(by_stream.items()):
                count = bisect_right(uses, self._host.get(stream, 0), key=_number)
                ended += uses[:count]
                del uses[:count]
                if not uses:
                    del by_stream[stream]
            if not by_stream:
                del self._pending[buffer]
        return ended


def _number(use: Use) -> int:
    return use.task.number
