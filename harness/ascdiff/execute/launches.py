"""A whole program's launches, each on the emulator."""

from collections.abc import Callable
from functools import cached_property

from ascdiff.backends.explain import fault_details
from ascdiff.backends.source.bridge import Library, Runtime
from ascdiff.common.errors import Unsupported
from ascdiff.cpp.build_files import AutoSync, auto_sync_for
from ascdiff.cpp.task_types import entry_in, task_type_of
from ascdiff.cpp.whole_program import WholeProgram
from ascdiff.execute.journal import Journal
from ascdiff.execute.memory import Memory, history
from ascdiff.execute.reporting import HostCall, Reporter
from ascdiff.execute.streams import Task
from kernels_py.core.faults import Fault, NotEmulated
from kernels_py.core.run import Run

_MOST_RUNS_KEPT_FOR_BLAME, _MOST_CALLS_KEPT_FOR_BLAME = 4, 200_000
"""Undefined data is a fault only if it is copied back later, when it is too late to record."""


class Launcher:
    def __init__(
        self,
        program: WholeProgram,
        runtime: Runtime,
        memory: Memory,
        reporter: Reporter,
        show: Callable[[str], None],
    ) -> None:
        self._program, self._runtime, self._show = program, runtime, show
        self._memory, self._reporter = memory, reporter
        self._kernels: dict[str, tuple[str | None, AutoSync]] = {}

    def launch(self, task: Task, cores: int, words: list[int]) -> bool:
        """False if a fault ended the kernel early, so that its results mean nothing."""
        run, journal = self._run(task, cores, words, record=False)
        first_faults = run.faults
        may_blame = run.step <= _MOST_CALLS_KEPT_FOR_BLAME and journal.holding_undefined()
        if (run.faults or may_blame) and not run.is_explained:
            journal.undo()
            run, journal = self._run(task, cores, words, record=True)
        if printed := "".join(run.printed):
            self._show(printed)
        for note in run.notes:
            self._reporter.note(note.message, note.site)
        # A kernel's own variables are not taken back, so the second launch can differ.
        for fault in run.faults or first_faults:
            self._report(task.call, run, fault)
        if run.stopped:
            return False
        for use in journal.uses(task):
            self._memory.use(use)
        for buffer in journal.holding_undefined() if run.recorded else ():
            if allocation := self._memory.device.named(buffer.name):
                allocation.left_undefined_by.append((task.call, run))
                del allocation.left_undefined_by[:-_MOST_RUNS_KEPT_FOR_BLAME]
        return True

    def _run(self, task: Task, cores: int, words: list[int], record: bool) -> tuple[Run, Journal]:
        task_type, auto_sync = self._kernel(task.call.name)
        journal = Journal()
        try:
            run = self._runtime.launch(
                self._library, self._memory.device, words, record, self._program.chip, cores,
                workspace=0, tiling=0, auto_sync=auto_sync.on, task_type=task_type, watcher=journal,
            )  # fmt: skip
        except NotEmulated as missing:
            raise Unsupported.naming(task.call.name, [missing.name]) from None
        return run, journal

    def _report(self, launch: HostCall, run: Run, fault: Fault) -> None:
        details = fault_details(run, fault)
        others = [*history(self._memory.device.named(fault.buffer)), ("launched here", launch)]
        details["related"] += [self._reporter.related(*other) for other in others]
        if fault.check == "race":
            details["auto_sync"] = str(self._kernel(launch.name)[1])
        self._reporter.finding(fault.check, fault.message, launch.name, **details)

    @cached_property
    def _library(self) -> Library:
        return self._runtime.load(self._program.library, 0, keeps_variables=True)

    def _kernel(self, name: str) -> tuple[str | None, AutoSync]:
        if name not in self._kernels:
            codes = {
                file: entry_in("".join(text for _, text in sections), name)
                for file, sections in self._program.code.items()
            }
            file = max(codes, key=lambda each: bool(codes[each]))
            auto_sync = auto_sync_for(file, self._program.chip)
            self._kernels[name] = task_type_of(name, codes[file], name, 0), auto_sync
        return self._kernels[name]
