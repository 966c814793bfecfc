"""When one pipe last read, or last wrote, each byte of a local buffer."""

import numpy as np

from kernels_py.core.dtypes import Array
from kernels_py.core.pipes import Epoch
from kernels_py.core.regions import Region

_MOST_RECENT = 4096

Turn = tuple[Epoch, int, bool, Region]
"""An access that waited for all before it: its epoch, its pipe, whether it writes, its bytes."""


class History:
    """Accesses are listed as they come, and looked into only when a question needs it.

    A well-synchronised kernel is judged by `epoch` alone, so it never pays for the bytes.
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
        self._stamped = 0.0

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


def histories_of(turns: list[Turn]) -> list[History]:
    histories: dict[tuple[int, bool], History] = {}
    for epoch, pipe, writes, region in turns:
        if history := histories.get((pipe, writes)):
            history.add(region, epoch)
        else:
            histories[pipe, writes] = History(pipe, writes, region, epoch)
    return list(histories.values())


def _place(region: Region) -> slice | Array:
    return slice(region.start, region.end) if type(region) is Region else region.addresses()
