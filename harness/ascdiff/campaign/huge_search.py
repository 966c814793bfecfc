"""The part of a campaign that `--huge` adds: cases just past 2**31 and 2**32 elements.

A launch takes seconds, so few are made. One case is run at each size in turn, the smaller first,
and what fails has little left to shrink.
"""

import math
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from random import Random

from ascdiff.campaign.alarm import Alarm, Stopped
from ascdiff.campaign.drawing import Drawer, Drawn
from ascdiff.campaign.huge_sizes import Measure, Sized, resized, simplest
from ascdiff.campaign.triage import Triage
from ascdiff.case.huge import prepare_on_addresses
from ascdiff.common.errors import BadInput, InvalidCase, TooLarge, UnsupportedCase
from ascdiff.findings.finding import Finding
from ascdiff.findings.grouping import signature
from ascdiff.findings.summary import Huge
from ascdiff.run.runner import Outcome, Runner
from ascdiff.spec.data import MAX_BYTES
from ascdiff.spec.kernel import Kernel
from kernels_py.core.pace import ONLY_ENDS, TOO_LONG

_LIMITS = (1 << 31, 1 << 32)
_LEAST_EXCESS, _SLACK = 1.02, 1.25
_MOST_ROUNDS, _MOST_SKIPPED = 24, 8
"""A round is one case, at each size. So many skipped in a row end the search."""
_CASES_FOR_A_ROUND, _CALLS_FOR_A_CASE, _LEAST_CALLS = 50, 40_000, 8_000_000
"""What a count of ordinary cases earns."""
_CALLS_OF_A_SHRINK, _SPARE_CALLS = 2_000_000, 20_000
_MOST_KEPT, _MOST_RESIZES, _MOST_DRAWS = 64, 16, 4


class HugeSearch:
    def __init__(
        self,
        kernel: Kernel,
        drawer: Drawer,
        runner: Runner,
        alarm: Alarm,
        triage: Triage,
        random: Random,
        measure: Measure,
        draw_large: Callable[[Drawer, Random], list[Drawn]] | None,
    ) -> None:
        """With no `draw_large`, it starts only from the cases that it is offered."""
        self._kernel, self._drawer, self._runner, self._alarm = kernel, drawer, runner, alarm
        self._triage, self._random = triage, random
        self._measure, self._draw_large = measure, draw_large
        self._counts = runner.summary.kernels[kernel.name].huge = Huge()
        self.seconds = 0.0
        self._offered: list[Drawn] = []
        self._starts: list[Sized] = []
        self._tried: Counter[Hashable] = Counter()
        """Rounds by chip, and by chip and variant."""
        self._seen: set[str] = set()
        self._rounds = self._skipped = self._calls = self._last_calls = 0
        self._has_found = False

    def offer(self, drawn: Drawn) -> None:
        """A case that was refused as too large."""
        if drawn.choices and len(self._offered) < _MOST_KEPT:
            self._offered.append(drawn)

    def finish(self, cases: int) -> None:
        """Runs what is left of the rounds that so many ordinary cases earn."""
        rounds = max(cases // _CASES_FOR_A_ROUND, len(self._kernel.chips))
        calls = max(cases * _CALLS_FOR_A_CASE, _LEAST_CALLS)
        while self._rounds < rounds and self._calls < calls and not self._has_found:
            if not self.advance():
                return

    def advance(self) -> bool:
        """One round. False if there is nothing to run."""
        if self._rounds >= _MOST_ROUNDS or self._skipped >= _MOST_SKIPPED:
            return False
        started = time.monotonic()
        try:
            if first := self._next_case():
                self._seen.add(repr(first.drawn.case))
                has_run = self._round(first)
                self._rounds += has_run
                self._skipped = 0 if has_run else self._skipped + 1
                self._tried.update([first.chip] * has_run + [(first.chip, first.variant)])
            return first is not None
        finally:
            self.seconds += time.monotonic() - started

    def _next_case(self) -> Sized | None:
        """Just past the first limit, on the chip and in the code that have had least.

        One that can be made to pass the second limit too is preferred.
        """
        fallback = None
        for start in self._candidates():
            first = self._past(start, _LIMITS[0])
            if first and repr(first.drawn.case) not in self._seen:
                if self._past(first, _LIMITS[1]):
                    return first
                fallback = fallback or first
        if self._draw_large and not fallback:
            self._skipped = _MOST_SKIPPED
            if not self._seen:
                self._counts.skip("no case that large was drawn and accepted")
        return fallback

    def _candidates(self) -> Iterator[Sized]:
        """Those that are drawn together are much alike, so it soon draws again."""
        for attempt in range(_MOST_DRAWS if self._draw_large else 1):
            with self._alarm.exposed():
                drawn, self._offered = self._offered, []
                if self._draw_large and (attempt or not self._starts):
                    drawn, self._starts = self._draw_large(self._drawer, self._random), []
                self._starts += filter(None, map(self._measure, drawn))
            self._starts.sort(key=self._priority)
            for _ in range(min(len(self._starts), _MOST_RESIZES)):
                yield self._starts.pop(0)

    def _priority(self, start: Sized) -> tuple[int, ...]:
        """More cores give the first and the last less to do."""
        tried = self._tried[start.chip], self._tried[start.chip, start.variant]
        return *tried, start.itemsize, -start.cores

    def _round(self, first: Sized) -> bool:
        """False if it fell short, so that another case should be tried."""
        in_bytes = sorted({each // first.itemsize for each in _LIMITS} - set(_LIMITS))
        outcome = self._launch(first)
        if outcome.findings:
            self._shrink(first, outcome.findings[0], _LIMITS[0], in_bytes)
        elif _has_run(outcome):
            if (second := self._past(first, _LIMITS[1])) is None:
                self._counts.skip("a case could not be made to pass 2^32 elements")
                self._skipped += _MOST_SKIPPED // 2  # Many have been tried.
                return False
            if findings := self._launch(second).findings:
                self._shrink(second, findings[0], _LIMITS[1], [])
        elif TOO_LONG in outcome.skipped.values() and in_bytes:
            # An offset in bytes wraps sooner.
            if (smaller := self._past(first, in_bytes[-1])) is None:
                return False
            if findings := (outcome := self._launch(smaller)).findings:
                self._shrink(smaller, findings[0], in_bytes[-1], in_bytes[:-1])
        return _has_run(outcome)

    def _past(self, start: Sized, limit: int) -> Sized | None:
        """Far enough past `limit` for the last core to start there."""
        sized = self._resized(start, math.ceil(limit * _LEAST_EXCESS))
        if sized and sized.cores > 1:
            needed = limit * sized.cores // (sized.cores - 1) + limit // 256
            if sized.elements < needed:
                return self._resized(sized, needed) or sized
        return sized

    def _resized(self, start: Sized, elements: int, is_round: bool = True) -> Sized | None:
        with self._alarm.exposed():
            return resized(start, elements, _SLACK, self._drawer, self._measure, is_round)

    def _shrink(self, best: Sized, finding: Finding, limit: int, lower: list[int]) -> None:
        """`best` is just past `limit`, and the `lower` limits have not been tried."""
        if finding.known or not self._triage.is_smallest(finding):
            return
        self._has_found, cost = True, self._last_calls

        def still_fails(sized: Sized) -> bool:
            # A smaller case that has not failed by now is likely to pass, which takes far longer.
            findings = self._launch(sized, most_calls=2 * cost + _SPARE_CALLS).findings
            return signature(finding) in map(signature, findings)

        for each in lower:
            if (sized := self._past(best, each)) and still_fails(sized):
                best, limit, cost = sized, each, self._last_calls
                break
        most = self._calls + _CALLS_OF_A_SHRINK
        with self._alarm.exposed():
            simple = simplest(best, self._starts, self._drawer, self._measure)
        if simple is not best and cost < _CALLS_OF_A_SHRINK and still_fails(simple):
            best = simple
        # The excess over the limit is most often one element, one tile or one core's share.
        tile = limit >> 14
        for excess in (1, tile, limit // max(best.cores - 1, 1) + tile):
            if self._calls + cost > most:
                return
            sized = self._resized(best, limit + excess, is_round=False)
            if sized and sized.elements < best.elements and still_fails(sized):
                return

    def _launch(self, sized: Sized, most_calls: int | None = None) -> Outcome:
        """Only shrinking gives `most_calls`, and its launches are not counted."""
        outcome, skipped, is_shrinking = Outcome(), None, most_calls is not None
        try:
            with self._alarm.exposed():
                case, reach, _ = sized.drawn
                padding = self._runner.options.padding
                job = prepare_on_addresses(self._kernel, case, reach, padding=padding)
                # `run` would give a smaller case its values, and so might not repeat a finding.
                if job.layout.nbytes <= MAX_BYTES:
                    return outcome
                outcome = self._runner.run(replace(job, most_calls=most_calls), count=False)
        except Stopped:
            skipped = "the time ran out"
            raise
        except TooLarge:
            skipped = "making its data needs the values of a tensor that is too large to hold"
        except InvalidCase:
            skipped = "it was refused"
        except UnsupportedCase as error:
            skipped = f"it reached {', '.join(error.names)}, which is not emulated"
        except BadInput:
            skipped = "its kernel does not build"
        else:
            if not is_shrinking:
                self._runner.count_huge(job, outcome)
        finally:
            if skipped and not is_shrinking:
                self._counts.skip(skipped)
        self._last_calls = outcome.skipped_steps + sum(r.steps for r in outcome.results.values())
        self._calls += self._last_calls
        self._triage.keep(outcome.findings, sized.drawn, is_shrinking)
        return outcome


def _has_run(outcome: Outcome) -> bool:
    """Far enough for an offset that wraps to have shown."""
    return bool(outcome.results) or ONLY_ENDS in outcome.skipped.values()
