"""What orders the tasks of ACL's streams and the host, and which accesses nothing orders.

Each task runs as soon as it is issued. Clocks tell whether a card would have been sure to.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from ascdiff.execute.reporting import HostCall
from kernels_py.core.dtypes import Array
from kernels_py.core.memory import Buffer
from kernels_py.core.regions import Region

Clock = dict["Stream", int]
"""For each stream, how many of its tasks are known to have ended."""

_PAGE = 16 << 10
_CONFLICTS = {
    "read": ("write", "atomic"),
    "atomic": ("write", "read"),
    "write": ("write", "atomic", "read"),
}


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
    def kind(self) -> str:
        return "atomic" if self.is_atomic else "write" if self.writes else "read"

    @property
    def buffer(self) -> Buffer:
        return self.regions[0].buffer

    @cached_property
    def pages(self) -> set[int]:
        spans = [range(each.start // _PAGE, (each.end - 1) // _PAGE + 1) for each in self.regions]
        return set().union(*spans)

    @cached_property
    def _span(self) -> tuple[int, int]:
        return min(each.start for each in self.regions), max(each.end for each in self.regions)

    @cached_property
    def _runs(self) -> tuple[Array, Array]:
        """The starts in order, and for each the furthest end so far."""
        runs = [region.runs() for region in self.regions]
        starts = np.concatenate([starts for starts, _ in runs])
        ends = np.concatenate([starts + length for starts, length in runs])
        order = starts.argsort()
        return starts[order], np.maximum.accumulate(ends[order])

    def first_shared(self, other: "Use") -> int | None:
        """The lowest byte that both touch."""
        if self._span[0] >= other._span[1] or other._span[0] >= self._span[1]:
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
        self._by_page: defaultdict[Buffer, dict[tuple[Stream, str, int], list[Use]]]
        self._by_page = defaultdict(dict)
        """The same and older ones, so that a use is compared only with those near it."""

    def issue(self, call: HostCall, stream: Stream) -> Task:
        join(stream.clock, self._host)
        stream.clock[stream] = stream.clock.get(stream, 0) + 1
        return Task(call, stream, stream.clock[stream])

    def add(self, use: Use) -> None:
        if stream := use.task.stream:
            self._pending[use.buffer].setdefault(stream, []).append(use)
            for page in use.pages:
                self._by_page[use.buffer].setdefault((stream, use.kind, page), []).append(use)

    def host_knows(self, clock: Clock) -> bool:
        return all(self._host.get(stream, 0) >= count for stream, count in clock.items())

    def pending(self, buffer: Buffer) -> Iterator[Use]:
        for uses in self._pending.get(buffer, {}).values():
            yield from uses

    def conflict(self, use: Use) -> tuple[Use, int] | None:
        """An earlier use that may not have ended, and the first byte that they conflict at."""
        known = use.task.stream.clock if use.task.stream else self._host
        streams = [
            stream
            for stream, uses in self._pending.get(use.buffer, {}).items()
            if uses[-1].task.number > known.get(stream, 0)
        ]
        compared: set[Use] = set()
        for key in product(streams, _CONFLICTS[use.kind], sorted(use.pages) if streams else ()):
            for earlier in reversed(self._by_page[use.buffer].get(key, ())):
                if earlier.task.number <= known.get(key[0], 0):
                    break
                if earlier not in compared and (byte := use.first_shared(earlier)) is not None:
                    return earlier, byte
                compared.add(earlier)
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
                del self._pending[buffer], self._by_page[buffer]
        return ended


def _number(use: Use) -> int:
    return use.task.number
