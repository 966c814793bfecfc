"""One kernel's part of a campaign: which case to launch next."""

import math
import time
from collections.abc import Hashable, Iterator
from functools import partial
from random import Random
from typing import NoReturn

from hypothesis.database import ExampleDatabase

from ascdiff.campaign.alarm import Alarm
from ascdiff.campaign.corner_search import CornerSearch
from ascdiff.campaign.corpus import Choices, Corpus
from ascdiff.campaign.drawing import Drawer, Drawn
from ascdiff.campaign.huge_search import HugeSearch
from ascdiff.campaign.huge_sizes import measure_spec
from ascdiff.campaign.plan import Plan
from ascdiff.campaign.saved_cases import SavedCases
from ascdiff.campaign.triage import Report, Triage
from ascdiff.case.job import Job, prepare
from ascdiff.common.errors import InvalidCase, NoValidCase, TooLarge, UnsupportedCase
from ascdiff.findings.summary import FileCoverage, Gap, Unfinished
from ascdiff.run.runner import Outcome, Runner
from ascdiff.spec.kernel import Kernel
from ascdiff.spec.platform import Platform
from ascdiff.spec.running import running_spec

_BATCH = 48
_VARIED, _REUSED = 16, 12
"""Of a batch, how many vary a case of the corpus, and how many at most come from the database."""
_RECORD_EVERY = 8
_LARGEST_RECORDED = 1 << 20
"""Recording shows the path that a case took, but is slow. A sample is enough to steer by."""
_BYTES_AS_SLOW_AS_A_CALL = 1024
_MOST_REFUSED, _MOST_UNSUPPORTED = 500, 100
_SLOW_SECONDS, _SLOW_SHARE, _SLOW_FACTOR = 0.5, 1 / 3, 5
"""Some case is always running when the time ends. One that has run this long may never end."""
_SEARCH_STEP = 16
_HEAD_START_SECONDS = 15
_FEW_CASES, _ENOUGH_CASES = 8, 64
"""Before the first huge one: if each chip has had a launch, and if not."""
_LAUNCHING_TO_SEARCHING = 1 / 3
"""Against the clock, new mixes of corners already launched get no more of the time than this."""


class Explorer:
    _triage_class = Triage

    def __init__(
        self,
        kernel: Kernel,
        plan: Plan,
        runner: Runner,
        alarm: Alarm,
        report: Report,
        database: ExampleDatabase | None,
    ) -> None:
        self.name = kernel.name
        self.counts = runner.summary.kernels[kernel.name]
        self._kernel = kernel
        self._runner = runner
        self._alarm = alarm
        self._random = random = Random(f"{plan.seed} {plan.stream} {kernel.name}")
        self._corpus = Corpus()
        self._is_counted = plan.max_examples is not None
        self._launch_credit = 0.0
        self._refusal = "its strategy rejects them"
        self._running: tuple[Drawn, float] | None = None
        """The case that is being launched, and the CPU time at its start."""
        self._slowest = 0.0
        self._unfinished: list[Choices] = []

        platforms = [p for p in runner.platforms(kernel) if plan.chip in (None, p.chip.name)]
        platforms = self._start(plan, platforms)
        self._drawer = Drawer(kernel, platforms, plan.wide)
        self._triage = self._triage_class(
            kernel, self._drawer, runner, alarm, report, plan.shrink_known
        )
        self._plan, self._huge = plan, None
        if plan.huge:
            self._huge = self._huge_search(Random(f"{plan.seed} {plan.stream} {kernel.name} huge"))
        key = f"{kernel.name} {[each.chip.name for each in platforms]} wide={plan.wide}"
        self._stored = SavedCases(database, f"{key} corpus", random if plan.reuse else None)
        self._failures = SavedCases(database, f"{key} failures", random if plan.reuse else None)
        with running_spec(kernel):
            self._searches = [
                CornerSearch(kernel.tilings, platform, random.getrandbits(64))
                for platform in platforms
                if kernel.tilings is not None
            ]

    def _start(self, plan: Plan, platforms: list[Platform]) -> list[Platform]:
        """Those that it can draw cases for."""
        return platforms

    def _huge_search(self, random: Random) -> HugeSearch:
        return HugeSearch(
            self._kernel, self._drawer, self._runner, self._alarm, self._triage, random,
            partial(measure_spec, self._kernel), None,
        )  # fmt: skip

    def host_coverage(self) -> list[FileCoverage]:
        return []

    def activities(self) -> list[Iterator[None]]:
        """Endless pieces of work that deserve equal time. A step launches one case at most.

        With a count of cases, the search keeps pace with them instead, so that the run repeats.
        """
        apart = self._searches and not self._is_counted
        launches = self.launches()
        if self._huge and not (self._is_counted and self._plan.seconds is None):
            launches = self._with_huge(launches, self._huge)
        return [launches, self._searching()] if apart else [launches]

    def _with_huge(self, launches: Iterator[None], huge: HugeSearch) -> Iterator[None]:
        """Huge cases get about half of the time. One may take all that is left, so they wait."""
        head_start = min((self._plan.seconds or math.inf) / 3, _HEAD_START_SECONDS)
        for _ in launches:
            yield
            least = _ENOUGH_CASES if self.counts.chips_left else _FEW_CASES
            is_due = self.counts.seconds >= max(2 * huge.seconds, head_start)
            if self.counts.cases >= least and is_due:
                huge.advance()
                yield

    def finish(self) -> None:
        """For when its count of cases is done. Huge ones come last, so that the run repeats."""
        if self._huge and self._plan.max_examples:
            started = time.monotonic()
            try:
                self._huge.finish(self._plan.max_examples)
            finally:
                self.counts.seconds += time.monotonic() - started

    def launches(self) -> Iterator[None]:
        """Launches one case at each step, for ever."""
        while failed_before := self._failures.take(1):
            with self._alarm.exposed():
                again = self._drawer.draw(failed_before, self._random)
            yield from (None for drawn in again if self._launch(drawn))
        refused = 0
        while refused < _MOST_REFUSED:
            refused += _BATCH
            for drawn, record in self._batch():
                if self._launch(drawn, record):
                    refused = 0
                    yield
            if self._is_counted:
                yield from self._corners(_BATCH)
        self._give_up(refused)

    def _give_up(self, refused: int) -> NoReturn:
        raise NoValidCase(
            f"{self._kernel.file}: {refused} cases in a row could not be run: {self._refusal}"
        )

    def save(self) -> None:
        self._stored.keep(self._corpus.members())
        self._failures.keep([*self._triage.smallest(), *self._unfinished])

    def stopped(self, seconds: float) -> None:
        """Names the case that the time cut off, if it is slow beside the kernel's CPU `seconds`
        or beside its other cases.
        """
        if self._running is None or self._alarm.signal is not None:
            return
        drawn, started = self._running
        taken = time.process_time() - started
        self.counts.cut_short += 1
        if taken >= max(_SLOW_SECONDS, min(_SLOW_SHARE * seconds, _SLOW_FACTOR * self._slowest)):
            self._unfinished = [drawn.choices] if drawn.choices else []
            self._runner.summary.unfinished.append(
                Unfinished(
                    kernel=self.name, spec=self._kernel.reference, case=drawn.case, seconds=taken
                )
            )

    def _batch(self) -> Iterator[tuple[Drawn, bool]]:
        """Cases, and whether to record each."""
        scripts = self._corpus.variations(_VARIED, self._random)
        scripts += [()] * (_BATCH - len(scripts))
        self._random.shuffle(scripts)
        with self._alarm.exposed():
            batch = self._drawer.draw(scripts, self._random, simplest=not self.counts.cases)
        for position, drawn in enumerate(batch):
            yield drawn, position % _RECORD_EVERY == 0
        if stored := self._stored.take(_REUSED):
            with self._alarm.exposed():
                batch = self._drawer.draw(stored, self._random)
            yield from ((drawn, True) for drawn in batch)

    def _searching(self) -> Iterator[None]:
        while True:
            yield from self._corners(_SEARCH_STEP)
            yield

    def _corners(self, earned: int) -> Iterator[None]:
        """Searches as much as that many ordinary cases earn, and launches what is due."""
        for search in self._searches:
            started = time.process_time()
            with self._alarm.exposed(), running_spec(self._kernel):
                reached = list(search.advance(earned // len(self._searches)))
            self._launch_credit += (time.process_time() - started) * _LAUNCHING_TO_SEARCHING
            self.counts.tilings = sum(each.tilings for each in self._searches)
            for case, corners in reached:
                if len(self._kernel.chips) == 1:
                    del case["chip"]
                is_familiar = all(corner in self.counts.corners for corner in corners)
                if is_familiar and self._launch_credit < 0 and not self._is_counted:
                    continue
                started = time.process_time()
                launched = self._launch(Drawn(case, "real"))
                self._launch_credit -= time.process_time() - started
                self.counts.corners.update(dict.fromkeys(corners, int(launched)))
                if launched:
                    yield

    def _launch(self, drawn: Drawn, record: bool = False) -> bool:
        """False if the spec refuses the case."""
        with self._alarm.exposed():
            try:
                padding = self._runner.options.padding
                job = prepare(self._kernel, drawn.case, drawn.reach, padding=padding)
            except InvalidCase as refusal:
                self._refusal = str(refusal)
                self.counts.refused += 1
                if self._huge and isinstance(refusal, TooLarge):
                    self._huge.offer(drawn)
                return False
            record = record and job.layout.nbytes <= _LARGEST_RECORDED
            if shortened := self._triage.has_new_runaway:
                self._triage.hang_budget.apply(job)
            self._running = drawn, time.process_time()
            try:
                outcome = self._run(job, record)
            except UnsupportedCase as error:
                outcome = None
                self._count_unsupported(job, error)
            self._slowest = max(self._slowest, time.process_time() - self._running[1])
            self._running = None
        if outcome is None:
            return False
        self._triage.hang_budget.watch(outcome)
        if shortened:  # That hang is reported already, and a short budget proves no other.
            outcome.findings = [f for f in outcome.findings if f.defect or not f.runaway]
        self._runner.count(job, outcome)
        if drawn.choices:
            self._steer(drawn, job, outcome)
        if findings := outcome.findings:
            del job, outcome  # Shrinking needs the memory.
            self._triage.observe(findings, drawn)
            self._failures.keep(self._triage.smallest())
        return True

    def _run(self, job: Job, record: bool) -> Outcome | None:
        """None if the launch is given up."""
        return self._runner.run(job, record, count=False)

    def _count_unsupported(self, job: Job, error: UnsupportedCase) -> None:
        self.counts.unsupported_cases.update(error.names)
        self.counts.add_gap(Gap.of(error, f"in some cases on the {job.chip.name}"))
        self._refusal = str(error)
        if self.counts.unsupported_cases.total() >= _MOST_UNSUPPORTED and not self.counts.cases:
            raise error

    def _steer(self, drawn: Drawn, job: Job, outcome: Outcome) -> None:
        scores = dict(job.launch.scores)
        features: list[Hashable] = [
            (job.launch.tiling_key, *map(_variant, job.launch.defines.values()))
        ]
        steps = 0
        for result in outcome.results.values():
            steps = max(steps, result.steps)
            features += result.reached
            scores |= result.closeness
            features += [(name, _band(share)) for name, share in result.closeness.items()]
        self._corpus.add(
            drawn.choices, steps + job.layout.nbytes // _BYTES_AS_SLOW_AS_A_CALL, features, scores
        )


def _variant(value: object) -> Hashable:
    return value if isinstance(value, Hashable) else str(value)


def _band(share: float) -> int:
    """Bands halve in width towards the limit, which has one of its own."""
    return int(-math.log2(1 - share)) if share < 1 else -1
