"""A whole program's launches, each on the emulator."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

from ascdiff.backends.explain import fault_details
from ascdiff.backends.source.bridge import Library, Runtime
from ascdiff.common.errors import Unsupported
from ascdiff.cpp.build_files import AutoSync, auto_sync_for
from ascdiff.cpp.task_types import entry_in, task_type_of
from ascdiff.cpp.whole_program import WholeProgram
from ascdiff.execute.memory import Memory, history
from ascdiff.execute.reporting import Reporter
from ascdiff.execute.streams import Task, Use
from kernels_py.core.faults import NotEmulated
from kernels_py.core.global_memory import GlobalBuffer
from kernels_py.core.regions import Region
from kernels_py.core.run import Run

_RUNS_KEPT_FOR_BLAME = 4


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
        kernel = task.call.name
        task_type, auto_sync = self._kernel(kernel)
        try:
            # Memory keeps what a launch did, so there is no second one that could explain a fault.
            run = self._runtime.launch(
                self._library, self._memory.device, words, record=True, chip=self._program.chip,
                cores=cores, workspace=0, tiling=0, auto_sync=auto_sync.on, task_type=task_type,
            )  # fmt: skip
        except NotEmulated as missing:
            raise Unsupported.naming(kernel, [missing.name]) from None
        for note in run.notes:
            self._reporter.note(note.message, note.site)
        for fault in run.faults:
            details = fault_details(run, fault)
            others = [
                *history(self._memory.device.named(fault.buffer)),
                ("launched here", task.call),
            ]
            details["related"] += [self._reporter.related(*other) for other in others]
            if fault.check == "race":
                details["auto_sync"] = str(auto_sync)
            self._reporter.finding(fault.check, fault.message, kernel, **details)
        if not run.stopped:
            self._keep_uses(task, run)
        return not run.stopped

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

    def _keep_uses(self, task: Task, run: Run) -> None:
        regions: defaultdict[tuple[GlobalBuffer, bool], list[Region]] = defaultdict(list)
        for call in run.calls:
            for instruction in call.instructions:
                for region in (*instruction.reads, instruction.write):
                    if region and isinstance(region.buffer, GlobalBuffer):
                        regions[region.buffer, region is instruction.write].append(region)
        for (buffer, writes), touched in regions.items():
            if allocation := self._memory.device.at(buffer.address):
                self._memory.use(Use(task, touched, writes))
                if writes and any(region.defined() is not None for region in touched):
                    allocation.left_undefined_by.append((task.call, run))
                    del allocation.left_undefined_by[:-_RUNS_KEPT_FOR_BLAME]
