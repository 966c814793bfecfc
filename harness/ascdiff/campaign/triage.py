"""Keeping each of a kernel's defects once, and shrinking its case."""

import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import NamedTuple, TypeAlias

from ascdiff.campaign.alarm import Alarm
from ascdiff.campaign.choices import Finished, lowered, mutated
from ascdiff.campaign.corpus import Choices
from ascdiff.campaign.drawing import Drawer, Drawn
from ascdiff.campaign.hang_budget import HangBudget
from ascdiff.case.job import Job, prepare
from ascdiff.common.errors import InvalidCase, UnsupportedCase
from ascdiff.findings.finding import EMULATED, Finding
from ascdiff.findings.grouping import Signature, across_backends, improved, merit, signature
from ascdiff.run.runner import Outcome, Runner
from ascdiff.spec.kernel import Kernel
from ascdiff.spec.running import running_spec

Report: TypeAlias = Callable[[Sequence[Finding], str | None], None]
"""Gets what is new or smaller, and the kernel's name while it is shrinking."""

_SPARE_BYTES = 1 << 16


class Effort(NamedTuple):
    tries: int
    variations: int
    share_of_time_left: float


_FOR_NEW = Effort(1500, 96, 1 / 3)
_FOR_LISTED = Effort(400, 48, 1 / 24)


class _Best(NamedTuple):
    finding: Finding
    drawn: Drawn


class Triage:
    _most_shrinks = 3
    """Shrinking can stick, so it starts again when chance finds a smaller case. Not for ever."""

    def __init__(
        self,
        kernel: Kernel,
        drawer: Drawer,
        runner: Runner,
        alarm: Alarm,
        report: Report,
        shrink_known: bool,
    ) -> None:
        self._kernel = kernel
        self._drawer = drawer
        self._runner = runner
        self._alarm = alarm
        self._report = report
        self._shrink_known = shrink_known
        self.hang_budget = HangBudget()
        self._best: dict[Signature, _Best] = {}
        self._waiting: deque[Signature] = deque()
        self._shrinks: Counter[Signature] = Counter()

    def smallest(self) -> list[Choices]:
        return [best.drawn.choices for best in self._best.values() if best.drawn.choices]

    @property
    def has_new_runaway(self) -> bool:
        found = (best.finding for best in self._best.values())
        return any(finding.runaway and not finding.defect for finding in found)

    def observe(self, findings: list[Finding], drawn: Drawn) -> None:
        """Reports at once what is new in a case's findings, and then shrinks it."""
        self._report(self._improvements(findings, drawn), None)
        while self._waiting:
            key = self._waiting[0]  # It stays there meanwhile, so that it is not queued again.
            self._shrinks[key] += 1
            found = self._best[key].finding
            if found.runaway and not found.defect:
                self._shrink_runaway(key)
            else:
                self._shrink(key)
            self._waiting.popleft()

    def keep(self, findings: list[Finding], drawn: Drawn, is_shrinking: bool) -> None:
        """As `observe`, for a case that its caller shrinks."""
        better = self._improvements(findings, drawn._replace(choices=()), to_shrink=False)
        self._report(better, self._kernel.name if is_shrinking else None)

    def is_smallest(self, finding: Finding) -> bool:
        best = self._best.get(signature(finding))
        return best is None or best.finding.case == finding.case

    def _improvements(
        self, findings: list[Finding], drawn: Drawn, to_shrink: bool = True
    ) -> list[Finding]:
        better = []
        for finding in across_backends(findings):
            best = self._best.get(key := signature(finding))
            if kept := improved(best.finding if best else None, finding):
                self._best[key] = _Best(
                    kept, best.drawn if best and kept.case == best.finding.case else drawn
                )
                better.append(kept)
                smaller = best is None or kept.input_bytes < best.finding.input_bytes
                wanted = to_shrink and smaller and (self._shrink_known or not finding.known)
                if wanted and key not in self._waiting and self._shrinks[key] < self._most_shrinks:
                    self._waiting.append(key)
        return better

    def _shrink(self, key: Signature) -> None:
        start = self._best[key]
        effort = self._effort(start.finding)
        tries_left = effort.tries
        give_up_at = time.monotonic() + self._alarm.seconds_left * effort.share_of_time_left
        only = _cheapest_backend(start.finding)

        def still_fails(drawn: Drawn) -> bool:
            nonlocal tries_left
            tries_left -= 1
            if tries_left < 0 or time.monotonic() > give_up_at:
                raise Finished
            return self._try(key, drawn, only)

        if start.drawn.choices:  # The tiling search makes its cases small by itself.
            self._drawer.shrink(start.drawn, still_fails)
            with suppress(Finished):
                self._try_neighbours(key, effort.variations, still_fails)
        if only and len(self._runner.backends) > 1:
            self._try(key, self._best[key].drawn, only=None)

    def _shrink_runaway(self, key: Signature) -> None:
        """Proving a hang is slow, so the search has a short budget. Only its result is proved."""
        start = smallest = self._best[key]

        def runs_away(drawn: Drawn) -> bool:
            nonlocal smallest
            self._report((), self._kernel.name)
            with self._alarm.exposed():
                if (job := self._candidate(drawn, smallest.finding)) is None:
                    return False
                self.hang_budget.apply(job)
                outcome = self._run(job, _cheapest_backend(start.finding))
            self.hang_budget.watch(outcome)
            same = [finding for finding in outcome.findings if signature(finding) == key]
            if same and merit(same[0]) < merit(smallest.finding):
                smallest = _Best(same[0], drawn)
            return bool(same)

        if start.drawn.choices:
            self._drawer.shrink(start.drawn, runs_away)
        if smallest is not start:
            self._try(key, smallest.drawn, only=None)

    def _try_neighbours(
        self, key: Signature, variations: int, attempt: Callable[[Drawn], bool]
    ) -> None:
        """Hypothesis seeks the simplest choices. The smallest case is often a few steps away."""
        random, tried, before = Random(0), set(), None
        while (best := self._best[key]) is not before:
            before = best
            tried.add(repr(best.drawn.case))
            choices = best.drawn.choices
            varied = ([*mutated(choices, random), choices[-1]] for _ in range(variations))
            scripts = [*islice(lowered(choices), 2 * variations), *varied]
            with self._alarm.exposed():
                neighbours = self._drawer.draw(scripts, random)
            for drawn in neighbours:
                if repr(drawn.case) not in tried:
                    tried.add(repr(drawn.case))
                    attempt(drawn)

    def _try(self, key: Signature, drawn: Drawn, only: str | None) -> bool:
        """Whether the case shows the defect too. Whatever else it shows is kept as well."""
        with self._alarm.exposed():
            job = self._candidate(drawn, self._best[key].finding)
            findings = self._run(job, only).findings if job else []
        self._report(self._improvements(findings, drawn), self._kernel.name)
        return key in map(signature, findings)

    def _run(self, job: Job, only: str | None) -> Outcome:
        try:
            return self._runner.run(job, count=False, only=only)
        except UnsupportedCase:
            return Outcome()

    def _effort(self, finding: Finding) -> Effort:
        return _FOR_LISTED if finding.defect else _FOR_NEW

    def _most_bytes(self, best: Finding) -> int:
        """A spec may make more data than it passes on."""
        return 8 * best.input_bytes + _SPARE_BYTES

    def _candidate(self, drawn: Drawn, best: Finding) -> Job | None:
        """The case as a job, unless it cannot improve on `best` whatever a launch shows."""
        try:
            limit, padding = self._most_bytes(best), self._runner.options.padding
            job = prepare(self._kernel, drawn.case, drawn.reach, limit, padding=padding)
        except InvalidCase:
            return None
        if (job.reach == "wide", job.layout.nbytes) > (best.reach == "wide", best.input_bytes):
            return None
        with running_spec(self._kernel):
            listed = [defect for defect in self._kernel.known if defect.name == best.defect]
            return job if all(defect.when(job.fields) for defect in listed) else None


def _cheapest_backend(finding: Finding) -> str | None:
    """The one back end that is enough to see it again. A card needs the others' results."""
    if finding.check == "divergence" or finding.backend not in EMULATED:
        return None
    on_port = finding.defect and any(seen.backend == "emulator" for seen in finding.also)
    return "emulator" if on_port else finding.backend
