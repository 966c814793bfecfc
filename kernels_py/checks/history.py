"""What the race check remembers: when each pipe last read, or last wrote, each local byte."""

from operator import itemgetter

import numpy as np

from kernels_py.core.dtypes import Array
from kernels_py.core.pipes import Epoch
from kernels_py.core.regions import Region

_MOST_RECENT = 4096

NEVER = 2**30 - 1
"""An epoch that no pipe has waited for."""


class History:
    """Accesses are listed as they come, and looked into only when a question needs it.

    A well-synchronised kernel is judged by `epoch` alone, so its bytes are never compared.
    """

    __slots__ = ("_recent", "_stamped", "_stamps", "_unions", "epoch", "pipe", "writes")

    def __init__(self, pipe: int, writes: bool, region: Region, epoch: Epoch) -> None:
        self.pipe = pipe
        self.writes = writes
        self.epoch = epoch
        self._recent = [(region, epoch)]
        self._unions: dict[Epoch, tuple[int, int]] | None = None
        """By epoch: how many recent accesses are counted, and a bit for each byte touched since."""
        self._stamps: Array | None = None
        """For each byte, the last epoch among the accesses that are no longer listed."""
        self._stamped = 0

    def add(self, region: Region, epoch: Epoch) -> None:
        self.epoch = epoch
        recent = self._recent
        last = recent[-1][0]
        if type(region) is Region and region.start <= last.start and last.end <= region.end:
            recent[-1] = (region, epoch)
            return
        if len(recent) == _MOST_RECENT:
            self._stamp()
        recent.append((region, epoch))

    def touched_since(self, epoch: Epoch, region: Region) -> bool:
        """Whether an access later than `epoch` touched a byte of `region`."""
        if self._bytes_since(epoch) >> region.start & region.pattern():
            return True
        if self._stamps is None or self._stamped <= epoch:
            return False
        return bool(self._stamps[_place(region)].max() > epoch)

    def last_touch(self, region: Region) -> Epoch:
        """The epoch of the latest access that touched a byte of `region`."""
        for earlier, epoch in reversed(self._recent):
            if earlier.first_shared(region) is not None:
                return epoch
        return 0 if self._stamps is None else int(self._stamps[_place(region)].max())

    def _bytes_since(self, epoch: Epoch) -> int:
        # Each pipe asks about one epoch until it next waits, so a few answers are worth extending.
        if self._unions is None or len(self._unions) > 8:
            self._unions = {}
        counted, union = self._unions.get(epoch, (0, 0))
        recent = self._recent
        for index in range(len(recent) - 1, counted - 1, -1):
            region, when = recent[index]
            if when <= epoch:
                break
            union |= region.pattern() << region.start
        # The last one may yet be replaced.
        self._unions[epoch] = (len(recent) - 1, union)
        return union

    def _stamp(self) -> None:
        for region, epoch in self._recent:
            if self._stamps is None:
                self._stamps = np.zeros(len(region.buffer.storage.data), np.int32)
            self._stamps[_place(region)] = self._stamped = epoch
        self._recent.clear()
        self._unions = None


class BufferLog:
    """The accesses to one buffer. While each waits for the one before, they are only listed."""

    __slots__ = ("_histories", "last_epoch", "last_pipe", "listed")

    def __init__(self) -> None:
        self.last_pipe = self.last_epoch = 0
        self.listed: list[tuple[Epoch, int, bool, Region]] = []
        """For each access: its epoch, its pipe, whether it writes, and its bytes."""
        self._histories: list[History] = []

    def histories(self) -> list[History]:
        """From now on, its accesses are judged by their bytes."""
        self.last_epoch = NEVER
        if self.listed:
            for access in self.listed:
                self.add(*access)
            self.listed.clear()
        return self._histories

    def add(self, epoch: Epoch, pipe: int, writes: bool, region: Region) -> None:
        for history in self._histories:
            if history.pipe == pipe and history.writes is writes:
                history.add(region, epoch)
                return
        self._histories.append(History(pipe, writes, region, epoch))

    @staticmethod
    def pooled(logs: list["BufferLog"]) -> "BufferLog":
        """One log for buffers that may share bytes."""
        pool = BufferLog()
        pool.listed = sorted([each for log in logs for each in log.listed], key=itemgetter(0))
        pool.histories()
        pool._histories += [history for log in logs for history in log._histories]
        return pool


def _place(region: Region) -> slice | Array:
    return slice(region.start, region.end) if type(region) is Region else region.addresses()
