"""The bytes that cores have raced to write, until something reads or replaces them."""

from typing import Generic, TypeVar

import numpy as np

from kernels_py.core.dtypes import Array
from kernels_py.core.memory import Buffer
from kernels_py.core.regions import Region

_Race = TypeVar("_Race")


class Drafts(Generic[_Race]):
    """Those of one buffer."""

    def __init__(self, buffer: Buffer) -> None:
        self._races: list[_Race] = []
        self._race_at = np.zeros(len(buffer.storage.view), np.int32)
        """For each byte, the position of its race plus one, or zero."""

    def add(self, first: Region, second: Region, race: _Race) -> None:
        self._races.append(race)
        shared: slice | Array
        if type(first) is type(second) is Region:
            shared = slice(max(first.start, second.start), min(first.end, second.end))
        else:
            shared = np.intersect1d(first.addresses(), second.addresses())
        self._race_at[shared] = len(self._races)

    def take(self, region: Region) -> list[_Race]:
        """Forget these bytes, and return their races."""
        place = slice(region.start, region.end) if type(region) is Region else region.addresses()
        if races := self._races_among(self._race_at[place]):
            self._race_at[place] = 0
        return races

    def remaining(self) -> list[_Race]:
        return self._races_among(self._race_at)

    def _races_among(self, numbers: Array) -> list[_Race]:
        return [self._races[number - 1] for number in np.unique(numbers[numbers > 0]).tolist()]
