"""The Unified Buffer: a core's local memory, and the buffers that are allocated in it."""

from __future__ import annotations

import mmap
from bisect import bisect_right
from math import inf
from operator import itemgetter
from typing import TYPE_CHECKING

from kernels_py.core.memory import DEFINED, ITEMISED, UNDEFINED, Buffer, Storage

if TYPE_CHECKING:
    from kernels_py.core.history import History, Turn

OUT_OF_TURN = inf
"""The `last_epoch` of a buffer whose accesses need judging byte by byte. No pipe waits so long."""


class LocalBuffer(Buffer):
    """While each access waits for the one before, none can race, and they are only listed."""

    __slots__ = ("histories", "last_epoch", "last_pipe", "step", "turns")
    storage: UnifiedBuffer

    def __init__(self, name: str, ub: UnifiedBuffer, start: int, end: int, step: int) -> None:
        self.name = name
        self.storage = ub
        self.start = self.defined_end = start
        self.end = end
        self.step = step
        """The call that allocated it."""
        self.last_pipe = 0
        self.last_epoch = 0.0
        self.turns: list[Turn] = []
        self.histories: list[History] = []

    def itemise(self) -> Storage:
        return self.storage.itemise()


class UnifiedBuffer(Storage):
    """Cores that run in turn reuse one, since a fresh one is costly."""

    __slots__ = (
        "_aliased", "_itemised", "_nothing", "_reach",
        "base", "buffers", "by_start", "bytes", "size", "starts",
    )  # fmt: skip

    def __init__(self, size: int) -> None:
        self.size = size
        self.bytes = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
        super().__init__(memoryview(self.bytes))
        self.track_validity(UNDEFINED)
        self.base: int = self.data.ctypes.data
        self._nothing = LocalBuffer("the unallocated Unified Buffer", self, 0, 0, 0)
        self.buffers: dict[int, LocalBuffer] = {}
        """By origin: the number by which a tensor names the buffer that it is a view of."""
        self.hand_over()

    def hand_over(self) -> None:
        """Make it ready for another core, which must not see what the last one left."""
        for buffer in self.buffers.values():
            # These refer back to the buffer, and would leave it to the garbage collector.
            del buffer.turns, buffer.histories
        self.buffers = {}
        self._reach = 0
        self._itemised = self._aliased = False
        self.forget_addresses()

    def forget_addresses(self) -> None:
        self.starts: list[int] = []
        self.by_start = [self._nothing]
        """`by_start[bisect_right(starts, address)]` is the buffer that `nearest` gives."""

    def allocate(self, name: str, start: int, end: int, step: int) -> int:
        """Make a buffer, and return its origin."""
        origin = len(self.buffers)
        self.buffers[origin] = buffer = LocalBuffer(name, self, start, end, step)
        if start < self._reach or self._itemised:
            self._fit_in(buffer)
        else:
            self._reach = end
            self.starts.append(start)
            self.by_start.append(buffer)
        return origin

    def itemise(self) -> Storage:
        if not self._itemised:
            self._itemised = True
            self.valid_array[: self._reach].fill(UNDEFINED)
            for buffer in self.buffers.values():
                if buffer.defined_end > buffer.start:
                    self.valid_array[buffer.start : buffer.defined_end].fill(DEFINED)
                buffer.defined_end = ITEMISED
        return self

    def nearest(self, address: int) -> LocalBuffer:
        """The last buffer that starts at or before `address`; an empty one if there is none."""
        return self.by_start[bisect_right(self.starts, address)]

    def _fit_in(self, buffer: LocalBuffer) -> None:
        self.itemise()
        buffer.defined_end = ITEMISED
        if self._aliased:
            first = self.buffers[0]
            buffer.turns, buffer.histories = first.turns, first.histories
            buffer.last_epoch = OUT_OF_TURN
        elif buffer.start < self._reach:
            self._pool_accesses()
        if buffer.end > self._reach:
            self.valid_array[self._reach : buffer.end].fill(UNDEFINED)
            self._reach = buffer.end
        place = bisect_right(self.starts, buffer.start)
        self.starts.insert(place, buffer.start)
        self.by_start.insert(place + 1, buffer)

    def _pool_accesses(self) -> None:
        """Once buffers may share bytes, an access to one can race with an access to another."""
        self._aliased = True
        buffers = self.buffers.values()
        turns = sorted([turn for each in buffers for turn in each.turns], key=itemgetter(0))
        histories = [history for each in buffers for history in each.histories]
        for each in buffers:
            each.turns, each.histories, each.last_epoch = turns, histories, OUT_OF_TURN
