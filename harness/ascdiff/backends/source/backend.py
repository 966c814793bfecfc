"""The `source` back end: a kernel's own C++, compiled for the host, on the emulated AI Core."""

import ctypes
from collections.abc import Sequence
from functools import cached_property

from ascdiff.backends.base import Availability, Backend, Options, Result
from ascdiff.backends.emulated import emulate
from ascdiff.backends.source.bridge import MAX_ARGUMENTS, Library, Runtime, runtime_for
from ascdiff.backends.source.coverage import LineCounter
from ascdiff.case.job import Job
from ascdiff.case.layout import Layout
from ascdiff.common.errors import SpecError, Unavailable
from ascdiff.cpp.build import Build, build
from ascdiff.cpp.build_files import auto_sync_of
from ascdiff.cpp.compiler import Compiler, find_compiler
from ascdiff.cpp.program import Program, program_of
from ascdiff.cpp.recipe import Recipe, recipe_of
from ascdiff.findings.finding import Finding
from ascdiff.findings.summary import FileCoverage
from ascdiff.spec.kernel import Kernel
from kernels_py.core.global_memory import GlobalMemory
from kernels_py.core.run import Run


class SourceBackend(Backend):
    name = "source"

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._builds: dict[Recipe, tuple[Build, Library]] = {}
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
        layout = job.layout.with_tiling(built.packer.pack(job.launch.tiling))
        _check_arguments(job, layout, library)
        result = self._emulate(job, layout, built, library, record)
        if built.program.other_keys:
            result.findings = [_naming_key(each, job, built.program) for each in result.findings]
        result.reached = self._runtime.blocks_reached()
        # Counts add up only if each function ends; or, under g++, is left inside a call.
        unfinished = result.outputs is None if self._compiler.is_clang else self._runtime.crashed
        if self.options.coverage and not unfinished:
            self._counter = self._counter or LineCounter(self._compiler, self._runtime)
            self._emulate(job, layout, built, self._counter.library(built), record=False)
        return result

    def coverage(self, kernel: Kernel) -> list[FileCoverage]:
        if self._counter is None:
            return []
        own = {
            built.library for recipe, (built, _) in self._builds.items() if recipe.kernel is kernel
        }
        return self._counter.report(kernel, own, self.options.sources)

    def close(self) -> None:
        if self._counter is not None:
            self._counter.close()

    def _built(self, job: Job) -> tuple[Build, Library]:
        recipe = recipe_of(job)
        if known := self._builds.get(recipe):
            return known
        any_dtypes = recipe._replace(tensors=())
        if not (known := self._builds.get(any_dtypes)):
            built = build(program_of(recipe, self.options.sources, self._compiler), self._compiler)
            known = built, self._runtime.load(built.library, built.number)
            if not built.program.reads_dtypes:
                self._builds[any_dtypes] = known
        self._builds[recipe] = known
        return known

    def _emulate(
        self, job: Job, layout: Layout, built: Build, library: Library, record: bool
    ) -> Result:
        def launch(memory: GlobalMemory, arguments: list[int], record: bool) -> Run:
            return self._runtime.launch(
                library,
                memory,
                arguments,
                record,
                chip=job.chip,
                cores=job.launch.cores,
                workspace=arguments[layout.position_of("workspace")],
                tiling=arguments[layout.position_of("tiling")],
                auto_sync=auto_sync_of(job.kernel, job.chip).on,
                step_budget=job.launch.step_budget,
                task_type=built.program.task_type,
            )

        return emulate(job, self.name, layout, launch, record)


def _naming_key(finding: Finding, job: Job, program: Program) -> Finding:
    if finding.picture is None or finding.call is not None:
        return finding
    keys = ", ".join(map(str, program.other_keys))
    cause = f"the kernel has no branch for tiling key {job.launch.tiling_key}, only for {keys}"
    return finding.model_copy(update={"message": f"{cause}: {finding.message}"})


def _check_arguments(job: Job, layout: Layout, library: Library) -> None:
    given = len(layout.arguments)
    taken = ctypes.c_int.in_dll(library.native, "ascdiff_parameter_count").value
    if given != taken:
        raise SpecError(
            f"{job.kernel.name}: its entry takes {taken} addresses, but the launch has "
            f"{given}: {len(layout.tensors)} for its inputs and outputs, then the workspace and "
            "the tiling"
        )
    if given > MAX_ARGUMENTS:
        raise SpecError(f"{job.kernel.name}: an entry takes at most {MAX_ARGUMENTS} addresses")
