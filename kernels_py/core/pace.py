"""Giving up early on a launch on addresses alone that would take too many calls."""

import time

from kernels_py.core.faults import Undecided

MOST_CALLS = 16_000_000
"""Enough for 2**32 floats in tiles of 16 KiB, at a dozen calls for each."""
_MOST_OF_A_CORE, _BATCHED_FOR_A_CALL = 2_000_000, 8
"""For the first core and the last, in a launch that is too long to finish."""
MOST_STEPS = 2 * _MOST_OF_A_CORE * _BATCHED_FOR_A_CALL
TOO_LONG = "it would take too many calls"
ONLY_ENDS = f"{TOO_LONG}, and only its first and last cores were checked"
_GRACE = 100_000
_GRACE_SECONDS, _SECONDS_FOR_A_CALL = 10, 15e-6
"""Of the processor. Only calls that are far slower than they are counted as come to this."""


class Pace:
    """A launch earns its calls by getting through its blank tensors."""

    def __init__(self, to_read: int, to_write: int, cores: int) -> None:
        self._to_read, self._to_write, self._cores = max(to_read, 1), max(to_write, 1), cores
        self._started = time.process_time()
        self.read = self.written = 0
        self.batched = 0
        """How many calls have run in batches."""
        self.work = 0
        """What computing on real bytes has cost, as a number of calls."""
        self.latest_work = 0
        """That of the latest vector instruction, which has yet to compute anything."""
        self.have_ends_run = False
        """Whether the first core and the last ran to their ends before any other started."""

    def check(self, step: int, turns: int) -> None:
        """Most faults of size show in the first two `turns`, so those may run in any case."""
        share = max(self.read / self._to_read, self.written / self._to_write)
        calls, earned = step + self.work, min(_GRACE + MOST_CALLS * share, MOST_CALLS)
        if calls > earned and turns <= 2:
            calls -= self.batched - self.batched // _BATCHED_FOR_A_CALL
            earned = _GRACE + _MOST_OF_A_CORE * min(share * self._cores, 2)
        if calls > earned:
            raise Undecided(ONLY_ENDS if self.have_ends_run else TOO_LONG)
        if time.process_time() - self._started > _GRACE_SECONDS + _SECONDS_FOR_A_CALL * earned:
            raise Undecided("its calls are too slow to emulate so many times")
