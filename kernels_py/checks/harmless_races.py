"""Races between cores that shipped kernels rely on, since their order changes no result."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from kernels_py.checks.global_accesses import READ, WRITE, Access, Listed
from kernels_py.core.chips import CACHE_LINE
from kernels_py.core.dtypes import Array
from kernels_py.core.memory import Buffer
from kernels_py.core.pipes import S
from kernels_py.core.regions import Region

Pair = tuple[Access, Access]


def stores_same_value(earlier: Access, later: Access) -> bool:
    """Whether `later` found what is there in the end. If every write did, they are all equal."""
    first, second = earlier.region, later.region
    if later.replaced == b"":
        return holds_zeros(second)
    if (
        later.replaced is None
        or first.end - first.start > CACHE_LINE
        or second.defined() is not None
    ):
        return False
    start, end = max(first.start, second.start), min(first.end, second.end)
    found = later.replaced[start - second.start : end - second.start]
    return found == second.buffer.storage.view[start:end]


def holds_zeros(region: Region) -> bool:
    """Its first byte nearly always shows that it does not."""
    storage, start = region.buffer.storage, region.start
    if not storage.validity.all_defined(0, start, start + 1) or storage.view[start]:
        return False
    return region.defined() is None and not region.read().any()


def clear_the_same_counters(
    earlier: Access, later: Access, accesses: Iterable[Access], counters: Iterable[Region]
) -> bool:
    """Whether two cores meet in a SyncAll's workspace, which both clear, as its page asks."""
    if READ in (earlier.kind, later.kind):
        return False
    shared = earlier.region.first_shared(later.region)
    if shared is None or not any(
        each.buffer is later.region.buffer and each.start <= shared < each.end for each in counters
    ):
        return False
    clearing = {
        each.core
        for each in accesses
        if each.kind == WRITE and each.region.start <= shared < each.region.end
    }
    return {earlier.core, later.core} <= clearing


class LastWrites:
    """What each core wrote last, and the step of its last write to any other place."""

    def __init__(self, accesses: Iterable[Listed]) -> None:
        self._last: dict[int, Access] = {}
        self._elsewhere: defaultdict[int, int] = defaultdict(int)
        writes = [Access(*each) for each in accesses if each[1] != READ]
        for write in sorted(writes, key=lambda write: write.step):
            last = self._last.get(write.core)
            if last and not _same_place(last, write):
                self._elsewhere[write.core] = last.step
            self._last[write.core] = write

    def only_tests(self, read: Access, write: Access) -> bool:
        """Whether the reader tests just what is written, and writes nothing else afterwards."""
        if read.kind != READ or read.pipe != S or not _same_place(read, write):
            return False
        last = self._last.get(read.core)
        if last is None:
            return True
        return read.step > (self._elsewhere[read.core] if _same_place(last, read) else last.step)


def _same_place(a: Access, b: Access) -> bool:
    return a.region.buffer is b.region.buffer and a.region.same_bytes_as(b.region)


class Drafts:
    """The bytes of a buffer that cores have raced to write, until they are read or replaced."""

    def __init__(self, buffer: Buffer) -> None:
        self._races: list[Pair] = []
        self._race_at = np.zeros(len(buffer.storage.view), np.int32)
        """For each byte, the position of its race plus one, or zero."""

    def add(self, earlier: Access, later: Access) -> None:
        self._races.append((earlier, later))
        first, second = earlier.region, later.region
        shared: slice | Array
        if type(first) is type(second) is Region:
            shared = slice(max(first.start, second.start), min(first.end, second.end))
        else:
            shared = np.intersect1d(first.addresses(), second.addresses())
        self._race_at[shared] = len(self._races)

    def take(self, region: Region) -> list[Pair]:
        """Forget these bytes, and return their races."""
        place = slice(region.start, region.end) if type(region) is Region else region.addresses()
        if races := self._races_among(self._race_at[place]):
            self._race_at[place] = 0
        return races

    def remaining(self) -> list[Pair]:
        return self._races_among(self._race_at)

    def _races_among(self, numbers: Array) -> list[Pair]:
        return [self._races[number - 1] for number in np.unique(numbers[numbers > 0]).tolist()]
