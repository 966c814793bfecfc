"""Running one case on every back end, and keeping count."""

import pkgutil
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cache
from operator import attrgetter
from typing import Self

from ascdiff.backends import CLASSES
from ascdiff.backends.base import Backend, Options, Result, Skip
from ascdiff.backends.explain import printed_excerpt
from ascdiff.case.compare import worst_errors
from ascdiff.case.host_outcomes import OperatorLaunch
from ascdiff.case.job import Job
from ascdiff.common.errors import Unavailable
from ascdiff.cpp.auto_sync import auto_sync_of
from ascdiff.findings.finding import EMULATED, Finding, Note
from ascdiff.findings.summary import Gap, Huge, KernelSummary, KnownDefect, Summary, Tally
from ascdiff.run.divergence import first_difference
from ascdiff.run.known import matched
from ascdiff.run.unchecked import why_unchecked
from ascdiff.run.without_reference import across_core_counts, expecting, is_usable, lacks_reference
from ascdiff.spec.kernel import Kernel
from ascdiff.spec.platform import Platform


def make_backend(name: str, options: Options) -> Backend:
    backend: Backend = pkgutil.resolve_name(CLASSES[name])(options)
    return backend


@dataclass
class Outcome:
    results: dict[str, Result] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    """Why each other back end did not run the case."""
    findings: list[Finding] = field(default_factory=list)
    """From all back ends, with known defects marked."""
    compared: bool = False
    """Whether the port's calls were compared with the original's."""
    skipped_steps: int = 0
    """The calls that back ends emulated before they skipped it."""


class Runner:
    """A context manager. Raises `Unavailable` at once for what is asked for and cannot be had."""

    def __init__(
        self, options: Options, kernels: Sequence[Kernel], honour_known: bool = True
    ) -> None:
        self.options = options
        self.summary = Summary()
        """Counts and notes so far. Which findings it lists is for the caller to decide."""
        self.backends: list[Backend] = []
        self._honour_known = honour_known
        self._obstacles: dict[str, dict[str, str]] = {}
        self._mirrored: set[str] = set()
        self._edited: set[str] = set()
        """The kernels whose originals are not a version that the port mirrors."""
        with ExitStack() as stack:
            for name in CLASSES:
                self._open(name, stack)
            for kernel in kernels:
                self._admit(kernel)
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def _open(self, name: str, stack: ExitStack) -> None:
        named, by_name_only = self.options.backends, self.options.by_name_only
        if name not in named and (named or name in by_name_only):
            self.summary.unavailable[name] = "not asked for" if named else by_name_only[name]
            return
        backend = make_backend(name, self.options)
        stack.callback(backend.close)
        availability = backend.availability()
        if availability.usable:
            self.backends.append(backend)
        elif named and not self.options.device_index:  # A later worker may get no card.
            raise Unavailable(f"the {name} back end is unavailable: {availability.detail}")
        else:
            self.summary.unavailable[name] = availability.detail

    def _admit(self, kernel: Kernel) -> None:
        obstacles = {b.name: why for b in self.backends if (why := b.obstacle(kernel))}
        self._obstacles[kernel.name] = obstacles
        self.summary.kernels[kernel.name] = KernelSummary(
            backends={
                b.name: Tally(
                    reasons=Counter({obstacles[b.name]: 0} if b.name in obstacles else {})
                )
                for b in self.backends
            },
            known=[
                KnownDefect(name=each.name, summary=each.summary, reachable=each.reachable)
                for each in kernel.known
            ],
        )
        if not self.options.backends and not self.can_run(kernel):
            reasons = obstacles | self.summary.unavailable
            listed = "".join(f"\n  {name}: {why}" for name, why in reasons.items())
            raise Unavailable(f"no back end can run {kernel.name}:{listed}")
        if self.options.backends and kernel.missing_originals(self.options.sources):
            for backend in self.backends:
                if backend.compiles and backend.name in obstacles:
                    raise Unavailable(f"{kernel.name} on {backend.name}: {obstacles[backend.name]}")
        able = {backend.name for backend in self._able(kernel)}
        if not kernel.port_mirrors(self.options.sources):
            self._edited |= {kernel.name} if kernel.has_faithful_port else set()
        elif {"emulator", "source"} <= able:
            self._mirrored.add(kernel.name)

    def _able(self, kernel: Kernel) -> list[Backend]:
        return [b for b in self.backends if b.name not in self._obstacles[kernel.name]]

    def can_run(self, kernel: Kernel) -> bool:
        return bool(self._able(kernel))

    def obstacle(self, kernel: Kernel, backend: str) -> str | None:
        """Why that back end runs none of the kernel's cases, if it does not."""
        return (self.summary.unavailable | self._obstacles[kernel.name]).get(backend)

    def platforms(self, kernel: Kernel) -> list[Platform]:
        """What to draw cases for: the card, if one will run them, or else every part."""
        own = [platform for b in self._able(kernel) if (platform := b.platform())]
        return own[:1] or [Platform(chip, chip.core_counts) for chip in kernel.chips]

    def run(
        self, job: Job, record: bool = False, count: bool = True, only: str | None = None
    ) -> Outcome:
        """`record` keeps each result's calls, and `only` names the one back end to use."""
        name = job.kernel.name
        if self.options.real_routines:
            job = replace(job, real_routines=True)
        # A port issues the models' calls.
        mirrored = name in self._mirrored and only is None and not job.real_routines
        mirrored = mirrored and not job.layout.on_addresses
        outcome = Outcome(skipped=dict(self._obstacles[name]))
        results = outcome.results
        for backend in self._able(job.kernel):
            if only not in (None, backend.name):
                continue
            if job.host_fault:
                results[backend.name] = _host_result(job, backend.name)
                break
            try:
                results[backend.name] = _run_on(backend, job, results, record or mirrored)
            except Skip as skip:
                outcome.skipped[backend.name] = str(skip)
                outcome.skipped_steps += skip.steps
        outcome.compared = mirrored and "emulator" in results and "source" in results
        judged = list(results.values())
        if outcome.compared and (
            found := first_difference(job, results["emulator"], results["source"])
        ):
            judged.append(Result(found.backend, [found]))
        outcome.findings = self._marked(job, results, judged)
        if count:
            self.count(job, outcome)
        return outcome

    def _marked(self, job: Job, results: dict[str, Result], judged: list[Result]) -> list[Finding]:
        kernel, findings = job.kernel, []

        @cache
        def on_port() -> Result:
            return results.get("emulator") or make_backend("emulator", self.options).run(
                job, (), False
            )

        for result in filter(attrgetter("findings"), judged):
            may_differ = result.backend != "emulator" and kernel.name in self._edited
            counts = self.summary.kernels[kernel.name]
            printed = printed_excerpt(result.printout) if result.printout else ""
            for finding in matched(job, result, counts, on_port if may_differ else None):
                update: dict[str, object] = {"known": self._honour_known and bool(finding.defect)}
                update["printed"] = printed
                if finding.check == "race":
                    update["auto_sync"] = str(auto_sync_of(kernel, job.chip))
                findings.append(finding.model_copy(update=update))
        return findings

    def count(self, job: Job, outcome: Outcome) -> None:
        counts = self.summary.kernels[job.kernel.name]
        counts.cases += 1
        counts.compared += outcome.compared
        finished = any(result.outputs is not None for result in outcome.results.values())
        counts.outputs_compared += finished
        if is_huge := job.layout.on_addresses:
            self.count_huge(job, outcome)
        else:
            counts.cut_short += bool(outcome.results) and not finished
        if job.chip.name not in counts.auto_sync:
            counts.auto_sync[job.chip.name] = str(auto_sync_of(job.kernel, job.chip))
        if outcome.results and not (counts.checked or is_huge):
            reason = why_unchecked(job, outcome.findings, outcome.results.values(), counts.mended)
            counts.checked = reason is None
            counts.unchecked.update([reason] if reason else [])
        if isinstance(job.launch, OperatorLaunch) and outcome.results and not is_huge:
            self._count_operator(job, job.launch, outcome)
        if job.reach:
            counts.reach[job.reach] += 1
        for name, result in outcome.results.items():
            counts.backends[name].ran += 1
            self.summary.add_notes(result.notes)
            if result.outputs is not None and not result.findings:
                for dtype, error in worst_errors(job, result.outputs):
                    counts.add_error(name, dtype, error)
        for name, reason in outcome.skipped.items():
            counts.backends[name].skipped += 1
            counts.backends[name].reasons[reason] += 1
        tripped = {finding.defect for finding in outcome.findings}
        for defect in counts.known:
            defect.hits += defect.name in tripped

    def count_huge(self, job: Job, outcome: Outcome) -> None:
        counts = self.summary.kernels[job.kernel.name]
        huge = counts.huge = counts.huge or Huge()
        if not outcome.results:
            # A back end that has no port, say, has not been given the case.
            obstacles = self._obstacles[job.kernel.name]
            reasons = [why for name, why in outcome.skipped.items() if name not in obstacles]
            huge.skip(reasons[0] if reasons else "no back end can run it")
            return
        tensors = [each for b in job.layout.buffers for each in (b.given, b.expected)]
        huge.ran += 1
        huge.most_elements = max(huge.most_elements, *[t.size for t in tensors if t is not None])
        for result in outcome.results.values():
            self.summary.add_notes(result.notes)

    def _count_operator(self, job: Job, launch: OperatorLaunch, outcome: Outcome) -> None:
        counts, chip = self.summary.kernels[job.kernel.name], job.chip.name
        counts.has_reference = bool(counts.has_reference or launch.has_reference)
        counts.without_reference += not launch.has_reference
        counts.why_no_reference = counts.why_no_reference or launch.why_no_reference
        if launch.reference_failed:
            message = f"in the cases where its reference failed: {launch.why_no_reference}"
            counts.add_gap(Gap(kind="not checked", message=message))
        counts.keys_launched.setdefault(chip, set()).add(launch.tiling_key)
        for result in outcome.results.values():
            counts.keys.setdefault(chip, set()).update(result.keys)
        self.summary.add_notes(Note(kernel=job.kernel.name, message=m) for m in launch.notes)

    def require_sources(self, kernels: Sequence[Kernel], named: bool) -> None:
        """Raises `Unavailable` where a port alone would pass for C++ that the user has given.

        Of kernels that the user has not `named`, one original under `--sources` is enough.
        """
        sources = self.options.sources
        if self.options.backends:
            return
        given = [each for each in kernels if each.source and (sources or not each.originals)]
        lacking = {each.name: why for each in given if (why := self.obstacle(each, "source"))}
        if lacking and (named or all(each.name in lacking for each in given)):
            name, why = next(iter(lacking.items()))
            raise Unavailable(
                f"the C++ of {name} cannot be checked: {why}\n"
                "To run only its Python port, add --backend emulator."
            )

    def require_ran(self) -> None:
        self.summary.require_ran(self.options.backends)


def _run_on(backend: Backend, job: Job, earlier: dict[str, Result], record: bool) -> Result:
    results = list(earlier.values())
    if job.layout.on_addresses and backend.name not in EMULATED:
        raise Skip("only the emulator can run a case on addresses alone")
    if not lacks_reference(job):
        return backend.run(job, results, record)
    if results and is_usable(results[0]):
        return backend.run(expecting(job, results[0]), results, record)
    if not results and backend.name not in EMULATED:
        raise Skip("with no reference, it is compared with the emulator: add --backend source")
    result = backend.run(job, results, record)
    result.findings += across_core_counts(job, backend, result)
    return result


def _host_result(job: Job, backend: str) -> Result:
    """The host code is the same for every back end, so the first one reports it."""
    fault = job.host_fault
    assert fault is not None
    place = {"file": fault.file, "line": fault.line, "function": fault.function}
    return Result(backend, [job.finding(backend, fault.check, fault.message, **place)])
