"""Choosing what the launches that explain a failure record."""

from bisect import bisect_left
from collections.abc import Iterable
from operator import itemgetter

from kernels_py.core.excerpt import Excerpt, Window, merged, still_needed
from kernels_py.core.run import Run

FIRST_STEPS = 2048
"""These are always recorded, so most launches are recorded whole."""
_BEFORE, _AFTER, _OF_A_TURN = 1024, 128, 128
_WIDTHS = (1, 1, 4, 16, 128)
"""The margins of each excerpt in turn. If the last is not enough, everything is recorded."""
MOST_EXCERPTS = len(_WIDTHS)


def is_complete(run: Run) -> bool:
    """Whether its explanations so far are those that a recording of every call would give."""
    return run.is_explained and not any(still_needed(run.calls, run.step))


def steps_of_faults(run: Run) -> list[int]:
    named = [(each.step, each.other_step, each.sized_at) for each in run.faults]
    return [step for steps in named for step in steps if step is not None]


class Excerpts:
    """Each has all that those before it had, since calls cannot be carried between launches."""

    def __init__(self) -> None:
        self._windows: list[Window] = [(1, FIRST_STEPS)]
        self._made = 0

    def after(self, run: Run) -> Excerpt | bool:
        """What to record after this launch. True is for every call."""
        if self._made == MOST_EXCERPTS:
            return True
        windows = self.around(run, [] if run.recorded else [run.step, *steps_of_faults(run)])
        # A launch that a fault has stopped may go on for much longer when it is recorded.
        is_most = 2 * sum(last - first for first, last in windows) > run.step
        return True if is_most and (run.recorded or not run.stopped) else Excerpt(windows)

    def around(self, run: Run, steps: Iterable[int]) -> list[Window]:
        """With these steps, those that `run` lacked, and the calls that they likely depend on."""
        width = _WIDTHS[self._made]
        self._made += 1
        wanted = [*((step, step) for step in steps), *still_needed(run.calls, run.step)]
        for first, last in merged(wanted):
            self._windows.append((first - _BEFORE * width, last + _AFTER * width))
            # A core begins by making its buffers, and by loading what every tile uses.
            start, _ = turn_of(run, first)
            self._windows.append((start + 1, start + _OF_A_TURN * width))
        self._windows = merged(self._windows)
        return self._windows.copy()


def turn_of(run: Run, step: int) -> tuple[int, int]:
    return run.turns[max(bisect_left(run.turns, step, key=itemgetter(0)) - 1, 0)]
