"""Giving up early on a launch on addresses alone that would take too many calls."""

import time

from kernels_py.core.faults import Undecided

MOST_CALLS = 16_000_000
"""Enough for 2**32 floats in tiles of 16 KiB, at a dozen calls for each."""
TOO_LONG = "it would take too many calls"
_GRACE = 100_000
_GRACE_SECONDS, _MOST_SECONDS = 10, 240
"""Of the processor. Only calls that are far slower than they are counted as come to this."""


class Pace:
    """A launch earns its calls by getting through its blank tensors."""

    __slots__ = ("_started", "_to_read", "_to_write", "latest_work", "read", "work", "written")

    def __init__(self, to_read: int, to_write: int) -> None:
        self._to_read, self._to_write = max(to_read, 1), max(to_write, 1)
        self._started = time.process_time()
        self.read = self.written = 0
        self.work = 0
        """What computing on real bytes has cost, as a number of calls."""
        self.latest_work = 0
        """That of the latest vector instruction, which has yet to compute anything."""

    def check(self, step: int) -> None:
        share = max(self.read / self._to_read, self.written / self._to_write)
        if step + self.work > min(_GRACE + MOST_CALLS * share, MOST_CALLS):
            raise Undecided(TOO_LONG)
        if time.process_time() - self._started > _GRACE_SECONDS + _MOST_SECONDS * min(share, 1):
            raise Undecided("its calls are too slow to emulate so many times")
