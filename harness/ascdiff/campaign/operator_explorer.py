"""An operator's part of a campaign. Tilings are cheap, so most cases go no further than the host.

A case is launched if it shows something new there: a key, a branch, or a field that is zero or
passes a width. A few others are launched too, for what only the kernel decides.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from functools import partial
from random import Random
from typing import NamedTuple, NoReturn, cast

import numpy as np

from ascdiff.campaign.corpus import Corpus
from ascdiff.campaign.drawing import Drawn
from ascdiff.campaign.explorer import Explorer
from ascdiff.campaign.huge_operators import large_cases, measure_operator
from ascdiff.campaign.huge_search import HugeSearch
from ascdiff.campaign.operator_launches import OperatorTriage, steps_of, within
from ascdiff.campaign.plan import Plan
from ascdiff.campaign.tiling_features import Feature, build_of, features_of, name_of
from ascdiff.case.host_outcomes import HostFault
from ascdiff.case.job import Job
from ascdiff.common.errors import (
    BadInput,
    CompileError,
    InvalidCase,
    NoValidCase,
    Unsupported,
    UnsupportedCase,
)
from ascdiff.cpp.host.messages import Failed, Refused
from ascdiff.findings.finding import Note
from ascdiff.findings.summary import FileCoverage, Gap
from ascdiff.operators.loading import LoadedOperator
from ascdiff.operators.requests import check_call, resolve
from ascdiff.operators.rows import lacking_dtypes, parameters_of
from ascdiff.operators.schema import Call
from ascdiff.operators.tiling import Tiling, judged
from ascdiff.run.runner import Outcome
from ascdiff.spec.platform import Platform
from kernels_py.core.chips import CHIPS, Chip
from kernels_py.core.dtypes import U8, Array

_TILINGS, _NEAR_TILINGS, _NEAR_LAUNCHES = 128, 40, 16
"""In a batch; and how many of those vary a case with a rare tiling, or with a rare launch."""
_FIRST_TILINGS = 32
_ORDINARY, _NOVEL = 10, 10
"""Launches in a batch."""
_ORDINARY_CALLS, _NOVEL_CALLS = 4000, 20_000
_LONG_CALLS, _EARNED_CALLS = 150_000, 2000
"""A launch that was stopped may be an endless loop, so the smallest are run again for this long.
Each other launch earns some calls for that."""
_BYTES_FOR_A_CALL = 1024
"""A case with more bytes than this for each call that it may make is not even started."""
_MOST_GIVEN_UP = 2
"""Launches that took too many calls, after which a feature is no longer sought."""
_MOST_HOST_HANGS = 6
"""These end a batch early, since each takes as long as a hundred tilings."""
_NEW_BUILDS = 4
"""In a batch. A build takes as long as a hundred launches."""
_MOST_FAILED_BUILDS = 3
"""After this many on a chip, and none that worked, the chip is given up."""


class _Candidate(NamedTuple):
    drawn: Drawn
    nbytes: int
    build: Feature
    features: list[Feature]
    calls: int = _ORDINARY_CALLS


class OperatorExplorer(Explorer):
    _triage_class = OperatorTriage
    _triage: OperatorTriage

    def _start(self, plan: Plan, platforms: list[Platform]) -> list[Platform]:
        self._operator = cast(LoadedOperator, self._kernel.operator)
        self._tilings = Corpus()
        self._waiting: dict[Feature, _Candidate] = {}
        """The smallest case of each feature that no launch has had."""
        self._launched: set[Feature] = set()
        self._built: set[Feature] = set()
        self._failed: dict[Feature, BadInput] = {}
        self._host_faults: set[Hashable] = set()
        self._branches: dict[str, Array] = {}
        self._given_up: Counter[Feature] = Counter()
        self._calls, self._credit = _NOVEL_CALLS, 0
        self._stopped: list[_Candidate] = []
        usable, errors = [], []
        for platform in platforms:
            try:
                with self._alarm.exposed():
                    self._operator.cases(platform, plan.wide)
                usable.append(platform)
                self.counts.chips[platform.chip.name] = False
                self._note_dtypes(platform.chip)
            except (CompileError, NoValidCase, Unsupported) as error:
                errors.append(error)
                self.counts.add_gap(Gap.of(error, f"on the {platform.chip.name}"))
        if not usable:
            raise errors[0]
        return usable

    def _huge_search(self, random: Random) -> HugeSearch:
        return HugeSearch(
            self._kernel, self._drawer, self._runner, self._alarm, self._triage, random,
            partial(measure_operator, self._kernel), large_cases,
        )  # fmt: skip

    def _note_dtypes(self, chip: Chip) -> None:
        if lacking := lacking_dtypes(self._operator.definition(chip)):
            message = f"no case has these dtypes, which are not emulated: {', '.join(lacking)}"
            self._runner.summary.add_notes([Note(kernel=self.name, message=message)])

    def host_coverage(self) -> list[FileCoverage]:
        files: dict[str, FileCoverage] = {}
        for chip, branches in self._branches.items():
            host = self._operator.host(CHIPS[chip])
            for file, (lines, hit) in host.lines(branches.tobytes()).items():
                blank = FileCoverage(kernel=self.name, file=file, lines=set(), lines_hit=set())
                both = files.setdefault(file, blank)
                both.lines |= lines
                both.lines_hit |= hit
        return list(files.values())

    def _batch(self) -> Iterator[tuple[Drawn, bool]]:
        scripts = self._tilings.variations(_NEAR_TILINGS, self._random)
        scripts += self._corpus.variations(_NEAR_LAUNCHES, self._random)
        scripts += self._stored.take(_NEAR_LAUNCHES)
        scripts += [()] * ((_TILINGS if self.counts.tilings else _FIRST_TILINGS) - len(scripts))
        self._random.shuffle(scripts)
        with self._alarm.exposed():
            batch = self._drawer.draw(scripts, self._random, simplest=not self.counts.tilings)
        candidates, failing, hangs = [], [], 0
        for drawn in batch:
            try:
                if candidate := self._candidate(drawn):
                    candidates.append(candidate)
            except InvalidCase as refusal:
                self._refusal = str(refusal)
                self.counts.refused += 1
            except HostFault as fault:
                failing.append(drawn)
                if (place := (fault.check, fault.file, fault.line)) not in self._host_faults:
                    self._host_faults.add(place)
                    yield drawn, False
                if (hangs := hangs + (fault.check == "hang")) == _MOST_HOST_HANGS:
                    break
        chosen = self._chosen(candidates)
        yield from ((drawn, False) for drawn in failing[: 0 if chosen else _ORDINARY])
        for position, candidate in enumerate(chosen):
            if self._can_build(candidate.build):
                self._calls = candidate.calls
                yield candidate.drawn, position % 8 == 1 and candidate.calls == _ORDINARY_CALLS
                self._count_launch(candidate)
        self._stopped = sorted(self._stopped, key=lambda each: each.nbytes)[:_NOVEL]
        while self._stopped and (self._credit > 0 or not self.counts.cases):
            candidate, self._calls = self._stopped.pop(0), _LONG_CALLS
            yield candidate.drawn, False
            self._count_launch(candidate)

    def _candidate(self, drawn: Drawn) -> _Candidate | None:
        chip = CHIPS[drawn.case.get("chip", self._kernel.chips[0].name)]
        with self._alarm.exposed():
            tiling = self._tile(chip, cast(Call, drawn.case))
        if tiling.is_empty and drawn.reach == "real":
            return None
        features = features_of(tiling, chip.name)
        self._tilings.add(drawn.choices, tiling.nbytes.bit_length() ** 2, features, {})
        candidate = _Candidate(drawn, tiling.nbytes, build_of(tiling, chip.name), features)
        for feature in features:
            if feature not in self._launched and self._given_up[feature] < _MOST_GIVEN_UP:
                held = self._waiting.get(feature)
                if held is None and (name := name_of(feature)):
                    self.counts.corners[name] += 0
                if held is None or candidate.nbytes < held.nbytes:
                    self._waiting[feature] = candidate
        return candidate

    def _tile(self, chip: Chip, call: Call) -> Tiling:
        host = self._operator.host(chip)
        self.counts.tilings += 1
        after = cast(Call | None, call.get("after"))
        if not isinstance(self._operator.spec.cases, list | tuple):  # The user has written these.
            for each in filter(None, (call, after)):
                check_call(each, host.definition)
        resolved = resolve(call, host.definition, chip)
        answer = host.ask(resolved.request)
        dtypes = ", ".join(each.dtypes[resolved.row] for each in parameters_of(host.definition))
        if isinstance(answer, Refused):
            self.counts.refused_dtypes[f"({dtypes}) on the {chip.name}"] += 1
        else:
            self.counts.accepted_dtypes.add(f"({dtypes}) on the {chip.name}")
        if not isinstance(answer, Failed):
            taken = np.frombuffer(answer.branches, U8)
            self._branches[chip.name] = self._branches.get(chip.name, taken) | taken
        return judged(host, chip, resolved, answer, after)

    def _chosen(self, candidates: list[_Candidate]) -> list[_Candidate]:
        """A chip that has had no launch comes first, and then the builds that exist."""
        by_size = sorted(candidates, key=lambda each: -each.nbytes)
        first = {c.build[0]: c for c in by_size if c.build[0] in self.counts.chips_left}.values()
        novel = {id(each): each for each in self._waiting.values()}.values()
        groups = [
            ([*first], len(first), _NOVEL_CALLS),
            (sorted(novel, key=lambda each: each.nbytes), _NOVEL, _NOVEL_CALLS),
            (candidates, _ORDINARY, _ORDINARY_CALLS),
        ]
        chosen: list[_Candidate] = []
        builds: list[Feature] = []
        for group, most, calls in groups:
            end = len(chosen) + most
            for each in group:
                if len(chosen) == end:
                    break
                if any(each.drawn is c.drawn for c in chosen) or not self._can_build(each.build):
                    continue
                if each.nbytes > calls * _BYTES_FOR_A_CALL:
                    self._refusal = "each that its host accepts is too large to emulate"
                    continue
                if each.build not in self._built and each.build not in builds:
                    if len(builds) == _NEW_BUILDS:
                        continue
                    builds.append(each.build)
                chosen.append(each._replace(calls=calls))
        return sorted(
            chosen,
            key=lambda c: (
                all(c.drawn is not each.drawn for each in first),
                builds.index(c.build) if c.build in builds else -1,
            ),
        )

    def _can_build(self, build: Feature) -> bool:
        chip = build[0]
        failed = sum(each[0] == chip for each in self._failed)
        is_hopeless = failed >= _MOST_FAILED_BUILDS and all(b[0] != chip for b in self._built)
        return build not in self._failed and not is_hopeless

    def _count_launch(self, candidate: _Candidate) -> None:
        if self._build_error is not None:
            self._failed[candidate.build] = self._build_error
            waiting = self._waiting.items()
            self._waiting = {f: each for f, each in waiting if each.build != candidate.build}
            return
        self._built.add(candidate.build)
        if self._was_launched:
            self._launched.update(candidate.features)
            self.counts.corners.update(set(filter(None, map(name_of, candidate.features))))
        elif self._was_stopped and self._calls != _LONG_CALLS:
            self._stopped.append(candidate)
        for feature in candidate.features:
            held = self._waiting.get(feature)
            if held and (self._was_launched or held.drawn is candidate.drawn):
                del self._waiting[feature]
                self._given_up[feature] += not self._was_launched

    def _launch(self, drawn: Drawn, record: bool = False) -> bool:
        self._build_error: BadInput | None = None
        self._was_stopped = False
        self._was_launched = super()._launch(drawn, record)
        return self._was_launched

    def _run(self, job: Job, record: bool) -> Outcome | None:
        try:
            outcome = within(
                self._calls, job, partial(self._runner.run, record=record, count=False)
            )
        except UnsupportedCase:
            self.counts.chips[job.chip.name] = True
            raise
        except BadInput as error:
            self.counts.chips[job.chip.name] = True
            self._build_error = error
            self.counts.add_gap(Gap.of(error, f"on the {job.chip.name}"))
            return None
        steps = self._calls if outcome is None else steps_of(outcome)
        self._credit += -steps if self._calls == _LONG_CALLS else _EARNED_CALLS
        if outcome is None:
            self._refusal = "each that its host accepts is too large to emulate"
            self.counts.too_long += 1
            self._was_stopped = True
        else:
            self.counts.chips[job.chip.name] |= not job.host_fault
            self._triage.watch(job, outcome)
        return outcome

    def _give_up(self, refused: int) -> NoReturn:
        if self._failed:
            raise next(iter(self._failed.values()))
        raise NoValidCase(f"{self.name}: no case that was drawn could be run: {self._refusal}")
