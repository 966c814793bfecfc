"""What one launch did: its faults, its notes, its prints and, if it was recorded, its calls."""

from bisect import bisect_right
from collections.abc import Callable
from operator import attrgetter

from kernels_py.core.excerpt import Excerpt, Gap, merged
from kernels_py.core.extents import Extents
from kernels_py.core.faults import Fault, Note, Related
from kernels_py.core.handovers import Handovers
from kernels_py.core.pace import Pace
from kernels_py.core.printout import Printout
from kernels_py.core.recording import Call, Site

_CALLS_KEPT_OF_A_HANG = 64


class Run:
    pace: Pace | None = None
    """Set in a launch on addresses alone."""
    stored: dict[str, Extents]
    """In such a launch, by the buffers' names."""
    undecided: str | None = None
    """Why such a launch is no pass, even if it has no fault."""
    _waiting: tuple[int, Site | None] = (-1, None)
    """The step and the line of the last call at which a window could not yet open."""
    on_window: Callable[[bool], None]
    """Told when an excerpt's window opens, and when it closes."""

    def __init__(
        self, record: bool | Excerpt, step_budget: int, is_fixed: bool, locate: Callable[[], Site]
    ) -> None:
        self.recorded = bool(record)
        """Whether it goes on after a fault and explains it. It may have only some of its calls."""
        self._windows = merged(record.windows)[::-1] if isinstance(record, Excerpt) else None
        """Those that are not yet over, the next one last."""
        self.is_in_gap = self._windows is not None
        self.turns: list[tuple[int, int]] = []
        """Each time that a core started or went on: the steps before that, and the core."""
        self.step_budget = step_budget
        self._renewal = None if is_fixed else step_budget
        self.ran_out = False
        """Whether it was ended as an endless loop."""
        self.locate = locate
        self.faults: list[Fault] = []
        self.stopped = False
        """A fault ended the launch early, so its outputs mean nothing."""
        self.calls: list[Call] = []
        self.printout = Printout()
        self.posted: dict[tuple[int, int], tuple[int, bytes]] = {}
        """By address and size, the stores since the last SyncAll that bypassed the cache: the
        core that made the latest, and what the first replaced."""
        self.handovers = Handovers()
        self.closeness: dict[str, float] = {}
        """For each limit of the chip, the largest share of it that was used."""
        self.step = 0
        self.observe_after = 0 if record else step_budget - _CALLS_KEPT_OF_A_HANG
        """Calls past this step take the slow path, which records them and ends a hang.

        A fast path may take any steps up to it, whether or not the launch is `recorded`.
        """
        self.in_call = False
        self.values_labelled = 0
        self._notes: dict[str, Note] = {}
        self._suspect: tuple[Fault, int] | None = None
        """With the number of faults that came before it."""
        self._reported: set[tuple[object, ...]] = set()

    @property
    def notes(self) -> list[Note]:
        return list(self._notes.values())

    @property
    def printed(self) -> list[str]:
        """What the kernel printed, in order. The pieces have their own newlines."""
        return self.printout.pieces()

    @property
    def is_explained(self) -> bool:
        """Whether its faults name their calls. Millions of calls are too many to record."""
        return self.recorded or self.ran_out

    def extend_budget(self, more: int = 0) -> None:
        """Start a default budget again, with `more` calls, because the kernel has made progress."""
        if self._renewal is not None:
            self.step_budget = max(self.step_budget, self.step + self._renewal + more)
            if not self.recorded:
                self.observe_after = self.step_budget - _CALLS_KEPT_OF_A_HANG

    def keeps_call(self, may_be_nested: bool) -> bool:
        """Asked for each call past `observe_after`. No window opens inside a library call."""
        windows = self._windows
        if windows is None:
            return True
        while windows and windows[-1][1] < self.step:
            windows.pop()
        before_hang = self.step_budget - _CALLS_KEPT_OF_A_HANG
        before_window = min(windows[-1][0] - 1, before_hang) if windows else before_hang
        keeps = self.step > before_window
        if keeps and self.is_in_gap and may_be_nested and self.step > self.turns[-1][0] + 1:
            # The calls that a library call makes have its line, so wait for the line to change.
            (step, site), self._waiting = self._waiting, (self.step, self.locate())
            keeps = step == self.step - 1 and site != self._waiting[1]
        if keeps == self.is_in_gap:
            self.is_in_gap = not keeps
            self.on_window(keeps)
        self.observe_after = 0 if keeps else before_window
        return keeps

    def note(self, message: str, site: Site | None = None) -> None:
        if message not in self._notes:
            self._notes[message] = Note(message, site or self.locate())

    def has_noted(self, message: str) -> bool:
        return message in self._notes

    def approach(self, limit: str, share: float) -> None:
        if share > self.closeness.get(limit, 0.0):
            self.closeness[limit] = share

    def report(self, fault: Fault) -> bool:
        """Keep a fault that the kernel can run on from. False if its line has been reported.

        A launch that is not recorded stops instead: it could not explain the fault anyway.
        """
        if not self.recorded or (self.pace and self.faults):
            raise fault
        # A line that has been reported needs no recording, however often it fails.
        is_here = self.is_in_gap and fault.site is None and fault.step in (None, self.step)
        if is_here and (fault.check, self.locate(), fault.writes, fault.overhang) in self._reported:
            return False
        self.attribute(fault)
        if is_here:
            fault.site = self.locate()
        kind = fault.check, fault.site, fault.writes, fault.overhang
        if kind in self._reported:
            return False
        self._reported.add(kind)
        self.faults.append(fault)
        return True

    def suspect(self, fault: Fault) -> None:
        """Keep the first fault that counts only if something goes wrong after it."""
        if self._suspect is None:
            if self.recorded:
                self.attribute(fault)
            else:
                fault.site = self.locate()
            self._suspect = fault, len(self.faults)

    def blame_suspect(self, outputs_differ: bool = False) -> None:
        """Report it before what went wrong after it, which may be only its effect."""
        if self._suspect is not None:
            fault, earlier = self._suspect
            if outputs_differ or len(self.faults) > earlier:
                self.faults.insert(earlier, fault)
                self._suspect = None

    def attribute(self, fault: Fault) -> None:
        """Name the call at the fault's step. A fault that brings its own site is between calls."""
        if fault.site is not None:
            return
        if fault.step is None:
            fault.step = self.step
        fault.call = call = self.call_at(fault.step)
        if call is not None:
            fault.site, fault.core = call.site, call.core
        if fault.sized_at is not None and (allocation := self.call_at(fault.sized_at)):
            fault.related.append(Related("the buffer gets its size here", allocation))

    def call_at(self, step: int) -> Call | None:
        index = bisect_right(self.calls, step, key=attrgetter("step"))
        call = self.calls[index - 1] if index else None
        if isinstance(call, Gap):
            call.needed_steps.append(step)
        return call
