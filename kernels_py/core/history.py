"""When one pipe last read, or last wrote, each byte of a local buffer."""

import numpy as np

from kernels_py.core.dtypes import Array
from kernels_py.core.regions import Region

_LONGEST_SCAN = 8
_MOST_RECENT = 4096


class History:
    """Accesses are listed as they come, and spread over the bytes only when a question needs it.

    A well-synchronised kernel is judged by `epoch` alone, so it never pays for the bytes.
    """

    __slots__ = ("_recent", "_stamped", "_stamps", "epoch", "pipe", "writes")

    def __init__(self, pipe: int, writes: bool, region: Region, epoch: int) -> None:
        self.pipe = pipe
        self.writes = writes
        self.epoch = epoch
        self._recent = [(region, epoch)]
        self._stamps: Array | None = None
        self._stamped = 0

    def add(self, region: Region, epoch: int) -> None:
        self.epoch = epoch
        recent = self._recent
        if recent and type(region) is Region:
            last = recent[-1][0]
            if region.start <= last.start and last.end <= region.end:
                recent[-1] = (region, epoch)
                return
        recent.append((region, epoch))
        if len(recent) > _MOST_RECENT:
            self._stamp()

    def touched_since(self, epoch: int, region: Region) -> bool:
        """Whether an access later than `epoch` touched a byte of `region`."""
        for scanned, (earlier, when) in enumerate(reversed(self._recent)):
            if when <= epoch:
                break
            overlaps = earlier.start < region.end and region.start < earlier.end
            if overlaps and type(earlier) is type(region) is Region:
                return True
            if overlaps or scanned == _LONGEST_SCAN:
                self._stamp()
                break
        if self._stamps is None or self._stamped <= epoch:
            return False
        return bool(self._stamps[_place(region)].max() > epoch)

    def _stamp(self) -> None:
        for region, epoch in self._recent:
            if self._stamps is None:
                self._stamps = np.zeros(len(region.buffer.storage.data), np.int32)
            self._stamps[_place(region)] = epoch
        self._recent.clear()
        self._stamped = self.epoch


def _place(region: Region) -> slice | Array:
    return slice(region.start, region.end) if type(region) is Region else region.addresses()
