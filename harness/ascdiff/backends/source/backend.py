"""The `source` back end: a kernel's own C++, compiled for the host, on the emulated AI Core."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ascdiff.backends.base import Availability, Backend, Options, Result
from ascdiff.backends.emulated import emulate
from ascdiff.backends.source.bridge import MAX_ARGUMENTS, Library, Runtime, runtime_for
from ascdiff.backends.source.coverage import LineCounter
from ascdiff.case.job import Job
from ascdiff.common.errors import BadInput, SpecError, Unavailable
from ascdiff.cpp.arguments import Bound
from ascdiff.cpp.auto_sync import auto_sync_of
from ascdiff.cpp.build import Build, build
from ascdiff.cpp.compiler import Compiler, find_compiler
from ascdiff.cpp.program import Program, program_of
from ascdiff.cpp.recipe import Recipe, recipe_of
from ascdiff.findings.finding import Finding
from ascdiff.findings.summary import FileCoverage
from ascdiff.spec.kernel import Kernel
from kernels_py.core.dtypes import U8
from kernels_py.core.excerpt import Excerpt
from kernels_py.core.global_memory import GlobalMemory
from kernels_py.core.run import Run


class SourceBackend(Backend):
    name = "source"

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._builds: dict[Recipe, tuple[Build, Library]] = {}
        self._failures: dict[Recipe, BadInput] = {}
        """So that a file of cases does not repeat a failed build for each row."""
        self._counter: LineCounter | None = None

    @cached_property
    def _compiler(self) -> Compiler:
        return find_compiler()

    @cached_property
    def _runtime(self) -> Runtime:
        runtime = runtime_for(self._compiler)
        runtime.take_signals()
        return runtime

    def availability(self) -> Availability:
        try:
            return Availability(True, f"kernels' own C++ on the emulator, by {self._compiler}")
        except Unavailable as missing:
            return Availability(False, str(missing))

    def obstacle(self, kernel: Kernel) -> str | None:
        if kernel.source is None:
            return "it has no C++ source"
        sources = self.options.sources
        wanted = [
            f"get {original.path.partition('/')[2]} from {original.repository}, "
            f"as {(sources or 'DIR')}/{original.path}"
            for original in kernel.missing_originals(sources)
        ]
        hint = "" if sources else ", and pass --sources DIR"
        return f"its original is missing: {'; '.join(wanted)}{hint}" if wanted else None

    def run(self, job: Job, earlier: Sequence[Result], record: bool) -> Result:
        built, library = self._built(job)
        bound = built.binder.bind(job)
        if len(bound.layout.arguments) > MAX_ARGUMENTS:
            raise SpecError(f"{job.kernel.name}: an entry takes at most {MAX_ARGUMENTS} arguments")
        result = self._emulate(bound, built, library, record)
        if built.program.keys and job.launch.tiling_key not in built.program.keys:
            result.findings = [_naming_key(each, job, built.program) for each in result.findings]
        result.keys = built.program.keys
        result.reached = self._runtime.blocks_reached()
        # Counts add up only if each function ends; or, under g++, is left inside a call.
        unfinished = result.outputs is None if self._compiler.is_clang else self._runtime.crashed
        if self.options.coverage and not (unfinished or job.layout.on_addresses):
            self._counter = self._counter or LineCounter(self._compiler, self._runtime)
            self._emulate(bound, built, self._counter.library(built), record=False)
        return result

    def coverage(self, kernel: Kernel) -> list[FileCoverage]:
        if self._counter is None:
            return []
        builds = self._builds.items()
        own = {built.library for recipe, (built, _) in builds if recipe.kernel.name == kernel.name}
        return self._counter.report(kernel, own, self.options.sources)

    def close(self) -> None:
        if self._counter is not None:
            self._counter.close()

    def _built(self, job: Job) -> tuple[Build, Library]:
        recipe = recipe_of(job)
        if known := self._builds.get(recipe):
            return known
        if failure := self._failures.get(recipe):
            raise failure.with_traceback(None)
        any_dtypes = recipe._replace(tensors=())
        if not (known := self._builds.get(any_dtypes)):
            try:
                program = program_of(recipe, self.options.sources, self._compiler)
                built = build(program, self._compiler)
            except BadInput as error:
                self._failures[recipe] = error
                raise
            known = built, self._runtime.load(built.library, built.number)
            if not built.program.reads_dtypes:
                self._builds[any_dtypes] = known
        self._builds[recipe] = known
        return known

    def _emulate(self, bound: Bound, built: Build, library: Library, record: bool) -> Result:
        job, layout, values = bound
        workspace, tiling = layout.position_of("workspace"), layout.position_of("tiling")

        def launch(memory: GlobalMemory, arguments: list[int], record: bool | Excerpt) -> Run:
            # These stay out of global memory, where a stray access might be blamed on them.
            for position, value in values.items():
                arguments[position] = np.frombuffer(value, U8).ctypes.data
            return self._runtime.launch(
                library,
                memory,
                arguments,
                record,
                chip=job.chip,
                cores=job.launch.cores,
                workspace=0 if workspace is None else arguments[workspace],
                tiling=0 if tiling is None else arguments[tiling],
                auto_sync=auto_sync_of(job.kernel, job.chip).on,
                step_budget=job.launch.step_budget,
                most_calls=job.most_calls,
                task_type=built.program.task_type,
            )

        return emulate(job, self.name, layout, launch, record)


def _naming_key(finding: Finding, job: Job, program: Program) -> Finding:
    if finding.picture is None or finding.call is not None:
        return finding
    keys = ", ".join(map(str, program.keys))
    cause = f"the kernel has no branch for tiling key {job.launch.tiling_key}, only for {keys}"
    return finding.model_copy(update={"message": f"{cause}: {finding.message}"})
