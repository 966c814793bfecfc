"""What the cache check remembers: which cores hold each line of a buffer, and who wrote to it."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kernels_py.core.chips import CACHE_LINE
from kernels_py.core.dtypes import Array
from kernels_py.core.memory import Buffer
from kernels_py.core.pipes import Epoch
from kernels_py.core.regions import Region

STILL_HELD = 2**63
_SEVERAL = -1


@dataclass(slots=True, eq=False)
class Entry:
    """One core's copy of a line, from the access that loads it to the flush that drops it.

    An interval is the time between two SyncAll, and is named by how many came before it.
    """

    core: int
    loaded_at: int
    loaded_in: int
    copies_seen: Epoch
    """The core's own copies to global memory had ended by the load, up to this epoch."""
    dirty: int = 0
    """A bit for each byte that the core has stored."""
    stored_at: int = 0
    carried: int = 0
    """The bits of `dirty` that were set at the last SyncAll."""
    carried_at: int = 0
    """The last store before that SyncAll."""
    contents: bytes = b""
    """The line's bytes at that SyncAll."""
    dropped_at: int = STILL_HELD
    dropped_in: int = STILL_HELD

    def may_lack(self, write: Write) -> bool:
        """Whether the write may have reached memory after the load, and before the drop."""
        if write.core != self.core:
            reached_in = write.entry.dropped_in if write.entry else write.interval
            return reached_in >= self.loaded_in
        if write.entry is not None or write.step > self.dropped_at:
            return False
        return write.step > self.loaded_at or write.epoch > self.copies_seen


class Write(NamedTuple):
    step: int
    core: int
    pipe: int
    interval: int
    epoch: Epoch = 0
    """For a copy."""
    entry: Entry | None = None
    """For a store through the cache."""


class Line:
    __slots__ = ("buffer", "entries", "sources", "start", "stored", "writes")

    def __init__(self, buffer: Buffer, number: int) -> None:
        self.buffer = buffer
        self.start = number * CACHE_LINE
        self.entries: dict[int, Entry] = {}
        """By core."""
        self.stored: list[Entry] = []
        """The dirty entries, with those that were dropped in this interval."""
        self.writes: list[Write | None] = [None] * CACHE_LINE
        """The last write of each byte."""
        self.sources: set[int | None] = set()
        """The cores that have written to it through their caches, and None if anything else has."""

    def add(self, write: Write, first: int, end: int) -> None:
        self.writes[first:end] = [write] * (end - first)
        self.sources.add(write.core if write.entry else None)

    def is_private(self, core: int) -> bool:
        """Whether every write to it has gone through this core's cache."""
        return len(self.sources) == (core in self.sources)

    def writer(self) -> int:
        """0 for none, a core's index plus 1 if the line is private to it, or else `_SEVERAL`."""
        if not self.sources:
            return 0
        core = next(iter(self.sources))
        return _SEVERAL if core is None or len(self.sources) > 1 else core + 1

    def contents(self) -> bytes:
        return bytes(self.buffer.storage.view[self.start : self.start + CACHE_LINE])

    def __str__(self) -> str:
        last = self.start + CACHE_LINE - 1
        return f"the cache line at bytes {self.start} to {last} of {self.buffer.name}"


Copy = tuple[Region, int, int, int, Epoch]
"""A write to global memory by a copy or by threads: its bytes, step, core, pipe and epoch."""


class Lines(dict[int, Line]):
    """The lines of one buffer that matter, by number. Buffers start on a line."""

    def __init__(self, buffer: Buffer) -> None:
        self._buffer = buffer
        self.dirty: set[int] = set()
        """Those that have a dirty entry."""
        self._writers: Array | None = None

    def __missing__(self, number: int) -> Line:
        self[number] = line = Line(self._buffer, number)
        return line

    def writers(self) -> Array:
        """`Line.writer` for every line. Whoever postpones a write enters it here at once."""
        if self._writers is None:
            self._writers = np.zeros(self._buffer.end // CACHE_LINE + 1, np.int32)
            for line in self.values():
                self._enter_writer(line)
        return self._writers

    def claim(self, region: Region, core: int, writes: bool) -> bool:
        """Whether the bytes lie in one line that is private to the core. A write makes it so."""
        number, writers = region.start // CACHE_LINE, self.writers()
        if not number == (region.end - 1) // CACHE_LINE < len(writers):
            return False
        if writers[number] not in (0, core + 1):
            return False
        if writes:
            writers[number] = core + 1
        return True

    def add_write(self, line: Line, write: Write, first: int, end: int) -> None:
        line.add(write, first, end)
        if self._writers is not None:
            self._enter_writer(line)

    def _enter_writer(self, line: Line) -> None:
        number = line.start // CACHE_LINE
        if self._writers is not None and number < len(self._writers):  # An overrun may lie past it.
            self._writers[number] = line.writer()

    def add_copy(self, copy: Copy, interval: int, more_to_come: bool) -> list[Line]:
        """Enter a copy in the lines that it touches, and return them.

        A line that it fills and that no core has loaded is left out: a later scalar access there
        shares bytes with the copy, which the race checks judge.
        """
        region, step, core, pipe, epoch = copy
        if more_to_come:
            for start, end in _runs(region):
                for edge in (start, end):
                    if edge % CACHE_LINE and edge // CACHE_LINE not in self:
                        self.__missing__(edge // CACHE_LINE)
        write, touched = Write(step, core, pipe, interval, epoch), []
        for number, first, end in parts(region, self):
            self.add_write(self[number], write, first, end)
            touched.append(self[number])
        return touched


def bits(first: int, end: int) -> int:
    return (1 << end) - (1 << first)


def parts(region: Region, among: Collection[int] | None = None) -> Iterator[tuple[int, int, int]]:
    """The number of each line that the region touches, and the start and end of its bytes there."""
    for start, end in _runs(region):
        span = range(start // CACHE_LINE, (end - 1) // CACHE_LINE + 1)
        if among is None:
            numbers: Collection[int] = span
        elif len(among) < len(span):
            numbers = [number for number in among if number in span]
        else:
            numbers = [number for number in span if number in among]
        for number in numbers:
            base = number * CACHE_LINE
            yield number, max(start - base, 0), min(end - base, CACHE_LINE)


def _runs(region: Region) -> list[tuple[int, int]]:
    if type(region) is Region:
        return [(region.start, region.end)]
    starts, length = region.runs()
    return [(start, start + length) for start in starts.tolist()]
