"""Launching a kernel: its cores run in turn, each as far as its next wait for the others."""

import gc
import sys
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import FrameType

import numpy as np

from kernels_py.checks import hang
from kernels_py.checks.base import Subscriber
from kernels_py.checks.subscribers import Subscription, subscription
from kernels_py.core.aicore import Core, Start
from kernels_py.core.chips import Chip
from kernels_py.core.excerpt import Excerpt
from kernels_py.core.extents import Extents
from kernels_py.core.faults import Fault, Undecided
from kernels_py.core.global_memory import GlobalMemory
from kernels_py.core.pace import MOST_STEPS, TOO_LONG, Pace
from kernels_py.core.recording import Site
from kernels_py.core.run import Run
from kernels_py.core.unified_buffer import UnifiedBuffer

__all__ = ["Program", "Run", "Start", "launch", "running"]

Program = Callable[[Core], Iterator[object] | None]
"""Runs one core. If it returns an iterator, each item is a pause in a wait for other cores."""

_EMULATOR = tuple(
    str(Path(__file__).with_name(part)) for part in ("core", "checks", "machine.py", "ascendc")
)
_ENDED = object()
_PLAIN_START = Start()
_spare_ubs: dict[int, list[UnifiedBuffer]] = {}


class _Running:
    """Kernels call the API without naming a core, so one launch runs at a time in a process."""

    __slots__ = ("core", "run")
    core: Core
    run: Run


running = _Running()


def launch(
    program: Program,
    memory: GlobalMemory,
    chip: Chip,
    cores: int,
    auto_sync: bool = True,
    record: bool | Excerpt = False,
    step_budget: int | None = None,
    locate: Callable[[], Site] | None = None,
    start: Start = _PLAIN_START,
    watcher: Subscriber | None = None,
) -> Run:
    """Run `program` on each core. The same launch always gives the same result.

    Without `record` it is fast and stops at the first fault; launch again with it to explain that.
    An `Excerpt` records only some of the calls. A `watcher` hears of events before the checks do.
    """
    excerpt = record if isinstance(record, Excerpt) else None
    if memory.blanks:
        step_budget = (excerpt and excerpt.last_step) or step_budget or MOST_STEPS
    budget = step_budget
    if budget is None:
        budget = hang.default_budget(sum([each.end for each in memory.buffers]), cores)
    running.run = run = Run(record, budget, step_budget is not None, locate or _python_site)
    order: Sequence[int] = range(cores)
    if memory.blanks:
        to_read = sum(each.nbytes for each in memory.blanks if each.starts_filled)
        to_write = sum(each.nbytes for each in memory.blanks if not each.read_only)
        run.pace, run.stored = Pace(to_read, to_write, cores), defaultdict(Extents)
        # An offset that wraps does so in the last core, and lands among the first one's bytes.
        order = [*dict.fromkeys([0, cores - 1, *order])]
    only = excerpt and excerpt.cores
    checks = subscription(record, watcher, bool(memory.blanks))
    checks.begin(run)
    events = checks.events
    spare = _spare_ubs.setdefault(chip.physical_ub_bytes, [])
    paused: list[tuple[Core, Iterator[object]]] = []

    def advance(core: Core, rest: Iterator[object] | None) -> None:
        running.core = core
        core.paused_at = core.wait = None
        run.turns.append((run.step, core.index))
        if excerpt:
            checks.begin_turn(core)
        if rest is None:
            rest = program(core)
        if rest is not None and next(rest, _ENDED) is not _ENDED:
            paused.append((core, rest))
            return
        for handler in events.exit:
            handler(core)
        core.ub.clear()
        spare.append(core.ub)
        run.extend_budget()

    def rendezvous() -> None:
        while hand_over():
            pass
        run.posted.clear()
        for handler in events.rendezvous:
            handler()

    def hand_over() -> bool:
        """Run the cores whose flags are set. False if there are none."""
        ready = [(core, rest) for core, rest in paused if core.wait and core.wait.attempt()]
        if ready:
            run.posted.clear()
            for handler in events.handover:
                handler()
        for core, rest in ready:
            paused.remove((core, rest))
            advance(core, rest)
        return bool(ready)

    # A launch keeps nearly all that it makes, which the collector would only scan again and again.
    collecting = gc.isenabled()
    gc.disable()
    try:
        with np.errstate(all="ignore"):
            for index in only or order:
                if only:
                    run.step = only[index]
                ub = spare.pop() if spare else UnifiedBuffer(chip.physical_ub_bytes)
                advance(Core(index, cores, chip, auto_sync, memory, ub, run, events, start), None)
            rendezvous()
            while paused:
                hang.require_every_core([core for core, _ in paused], cores)
                resumed = paused.copy()
                paused.clear()
                for core, rest in resumed:
                    advance(core, rest)
                rendezvous()
    except Fault as fault:
        if run.pace and run.step > run.step_budget:
            _give_up(run, TOO_LONG, checks, spare)
        else:
            _stop(run, fault, spare)
    except Undecided as reason:
        _give_up(run, str(reason), checks, spare)
    except ZeroDivisionError as error:
        _stop(run, _as_crash(error), spare)
    finally:
        # The last core would keep this launch's global memory from being freed or reused.
        running.core = running.run = None  # type: ignore[assignment]
        checks.end()
        if collecting:
            gc.enable()
    run.blame_suspect()
    return run


def _stop(run: Run, fault: Fault, spare: list[UnifiedBuffer]) -> None:
    run.attribute(fault)
    if fault.core is None:
        fault.core = running.core.index
    run.faults.append(fault.with_traceback(None))
    run.stopped = True
    run.ran_out |= run.step > run.step_budget
    _return_ub(spare)
    if run.ran_out:
        hang.refuse_polling(running.core)


def _give_up(run: Run, reason: str, checks: Subscription, spare: list[UnifiedBuffer]) -> None:
    try:
        for handler in checks.give_up:
            handler()
    except Fault as fault:
        run.attribute(fault)
        run.faults.append(fault.with_traceback(None))
    run.undecided, run.stopped = reason, True
    _return_ub(spare)


def _return_ub(spare: list[UnifiedBuffer]) -> None:
    if running.core.ub not in spare:
        running.core.ub.clear()
        spare.append(running.core.ub)


def _as_crash(error: ZeroDivisionError) -> Fault:
    """A port's division by zero is the kernel's fault; the emulator's own is not."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    lines = [line for _, line in traceback.walk_tb(error.__traceback__)]
    if frames[-1].f_globals["__name__"] == "kernels_py.core.integers":
        del frames[-1], lines[-1]
    code = frames[-1].f_code
    if code.co_filename.startswith(_EMULATOR):
        raise error
    return Fault("crash", "division by zero", site=Site(code.co_filename, lines[-1], code.co_name))


def _python_site() -> Site:
    frame: FrameType = sys._getframe(1)
    while frame.f_back is not None and frame.f_code.co_filename.startswith(_EMULATOR):
        frame = frame.f_back
    return Site(frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name)
