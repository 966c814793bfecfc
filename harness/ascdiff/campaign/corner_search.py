"""Searching host tilings alone for rare corners, and picking the few cases worth a launch.

A tiling takes microseconds and a launch milliseconds, so this climbs over plain integers, outside
Hypothesis. For each corner it keeps the cases that came nearest, among all those tried and among
those at each other corner, and varies them. One corner is so a stepping stone to the next.
"""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from ascdiff.common.errors import InvalidCase
from ascdiff.spec.launch import Case
from ascdiff.spec.platform import Platform
from ascdiff.spec.tiling_search import TilingSearch

_Point: TypeAlias = tuple[int, ...]
"""An index into each of the space's sequences."""
_Goal: TypeAlias = frozenset[str]
"""One corner, or two at once."""
_Aim: TypeAlias = tuple[str, str]
"""A corner to reach, and either one to stay at meanwhile or ""."""

TILINGS_PER_CASE = 12
CALLS_PER_CASE = 100
"""What the search may spend, in tilings and in launched calls, for each ordinary case."""
_LAUNCH_OVERHEAD = 200
_MOST_CALLS = 300_000
"""No case that costs more is launched: recording it would take hundreds of megabytes."""
_PAIR_HANDICAP = 30
"""A pair of corners goes before a new single one only if it is this many times cheaper."""
_BROOD = 6
_FEW_CHOICES = 16
_PATIENCE = 200_000
"""Tilings with nothing new to launch, after which the search starts afresh."""


class _Elite(NamedTuple):
    nearness: float
    bits: float
    point: _Point


class CornerSearch:
    """One search in progress. The same seed and the same calls give the same cases."""

    def __init__(self, search: TilingSearch, platform: Platform, seed: int) -> None:
        space = search.space(platform) if callable(search.space) else search.space
        if not space or not all(space.values()):
            raise ValueError("a tiling search needs parameters, each with at least one value")
        self.tilings = 0
        """How many have been computed."""
        self._search = search
        self._chip = platform.chip.name
        self._space = dict(space)
        self._lengths = [len(values) for values in space.values()]
        self._ranges = [axis for axis, n in enumerate(self._lengths) if n > _FEW_CHOICES]
        self._choices = [axis for axis, n in enumerate(self._lengths) if n <= _FEW_CHOICES]
        self._random = random.Random(seed)
        self._allowed_tilings = 0
        self._allowed_calls = 0.0
        self._start_afresh()

    def advance(self, cases: int) -> Iterator[tuple[Case, list[str]]]:
        """Does the work that `cases` ordinary ones have earned. Yields cases, with their corners.

        Each is the smallest that the search could make, so it needs no shrinking.
        """
        self._allowed_tilings += cases * TILINGS_PER_CASE
        self._allowed_calls += cases * CALLS_PER_CASE
        while self.tilings < self._allowed_tilings:
            parent = self._next_parent()
            for _ in range(_BROOD):
                self._try(self._varied(parent) if parent else self._any_point())
        while self._waiting:
            goal = min(self._waiting, key=self._urgency)
            if not self._waiting[goal].is_least:
                self._waiting[goal] = self._priced(self._least(goal), is_least=True)
                continue
            point, _, _, calls = self._waiting[goal]
            if calls > _MOST_CALLS:
                self._settled.add(goal)
                del self._waiting[goal]
                continue
            if calls > self._allowed_calls:
                return
            self._allowed_calls -= calls
            self._last_launch = self.tilings
            corners = self._reached(point)
            for each in _goals(corners):
                self._settled.add(each)
                self._waiting.pop(each, None)
            yield self._case(point), corners
        if self.tilings - self._last_launch > _PATIENCE:
            self._start_afresh()

    def _start_afresh(self) -> None:
        self._nearest: dict[_Aim, dict[tuple[int, int], _Elite]] = {}
        """For each aim not yet met, the nearest case with each value of each choice."""
        self._smallest: dict[str, _Elite] = {}
        """By the corner reached."""
        self._records: dict[_Aim, float] = {}
        self._fruitless: Counter[_Aim] = Counter()
        self._met: set[_Aim] = set()
        self._waiting: dict[_Goal, _Candidate] = {}
        self._settled: set[_Goal] = set()
        self._last_launch = self.tilings

    def _case(self, point: _Point) -> Case:
        items = zip(self._space.items(), point, strict=True)
        case = self._search.case(**{name: values[index] for (name, values), index in items})
        return case | {"chip": self._chip}

    def _figures(self, point: _Point) -> Mapping[str, float]:
        self.tilings += 1
        try:
            return self._search.corners(self._case(point))
        except InvalidCase:
            return {}

    def _reached(self, point: _Point) -> list[str]:
        return [name for name, figure in self._figures(point).items() if figure >= 1]

    def _try(self, point: _Point) -> None:
        figures = self._figures(point)
        reached = [name for name, figure in figures.items() if figure >= 1]
        bits = _bits(point)
        # What is best with one core count or dtype may be a dead end, so each keeps its own best.
        axis = self._random.choice(self._choices or [-1])
        niche, stones = (axis, point[axis] if self._choices else 0), ("", *reached)
        for name, figure in figures.items():
            if figure <= 0:
                continue
            elite = _Elite(figure, bits, point)
            if figure >= 1 and bits <= self._smallest.get(name, elite).bits:
                self._smallest[name] = elite
            for stone in stones:
                if (aim := (name, stone)) in self._met:
                    continue
                if figure >= 1:
                    self._met.add(aim)
                    self._nearest.pop(aim, None)
                    continue
                elites = self._nearest.setdefault(aim, {})
                if figure > self._records.get(aim, 0):
                    self._records[aim], self._fruitless[aim] = figure, 0
                # A tie replaces the old one, so that the search drifts across plateaus.
                if figure >= elites.get(niche, elite).nearness:
                    elites[niche] = elite
        candidate = None
        for goal in _goals(reached):
            known = self._waiting.get(goal)
            if goal not in self._settled and (known is None or bits < known.bits):
                self._waiting[goal] = candidate = candidate or self._priced(point, is_least=False)

    def _next_parent(self) -> _Point | None:
        chance = self._random.random()
        if chance < 0.8 and self._nearest:
            aim = self._next_aim(untouched=chance < 0.5)
            elites = list(self._nearest[aim].values())
            return self._random.choice(elites).point
        if chance < 0.85 and self._smallest:
            return self._random.choice(list(self._smallest.values())).point
        return None

    def _any_point(self) -> _Point:
        return tuple(map(self._any_index, self._lengths))

    def _next_aim(self, untouched: bool) -> _Aim:
        """With `untouched`, at a corner that nothing has reached, if there is one."""
        aims = [aim for aim in self._nearest if not (untouched and aim[0] in self._smallest)]
        self._random.shuffle(aims := aims or list(self._nearest))
        # Aims that have come equally near are on one slope, which deserves one share.
        slopes = list({(aim[0], round(self._records[aim], 3)): aim for aim in aims}.values())
        aim = min(self._random.choices(slopes, k=2), key=self._fruitless.__getitem__)
        self._fruitless[aim] += 1
        return aim

    def _any_index(self, length: int) -> int:
        """Even among a few choices, and even in its logarithm among many."""
        if length <= _FEW_CHOICES:
            return self._random.randrange(length)
        return min(int((length + 1) ** self._random.random()), length) - 1

    def _varied(self, point: _Point) -> _Point:
        varied = list(point)
        if len(self._ranges) > 1 and self._random.random() < 0.3:
            # Tilings mostly depend on products of sizes, so trade one size for another.
            up, down = self._random.sample(self._ranges, 2)
            ratio = 1 + self._random.random() ** 2
            varied[up] = min(round((point[up] + 1) * ratio), self._lengths[up]) - 1
            lowered = round((point[down] + 1) / ratio - 2 * self._random.random())
            varied[down] = min(max(lowered, 0), point[down])
            return tuple(varied)
        for _ in range(self._random.choice((1, 1, 2, 2, 3))):
            axis = self._random.randrange(len(point))
            length = self._lengths[axis]
            if length <= _FEW_CHOICES or self._random.random() < 0.2:
                varied[axis] = self._any_index(length)
            else:
                step = int((varied[axis] + 2) ** self._random.random())
                moved = varied[axis] + self._random.choice((step, -step))
                varied[axis] = min(max(moved, 0), length - 1)
        return tuple(varied)

    def _least(self, goal: _Goal) -> _Point:
        """Lowers one parameter at a time, in steps that halve, while the goal is still met."""
        point, before = self._waiting[goal].point, None
        while point != before:
            before = point
            for axis in range(len(point)):
                step = point[axis]
                while step:
                    lower = (*point[:axis], point[axis] - step, *point[axis + 1 :])
                    if goal.issubset(self._reached(lower)):
                        point = lower
                    step = min(step // 2, point[axis])
        return point

    def _priced(self, point: _Point, is_least: bool) -> _Candidate:
        calls = _LAUNCH_OVERHEAD + self._search.cost(self._case(point))
        return _Candidate(point, _bits(point), is_least, calls)

    def _urgency(self, goal: _Goal) -> float:
        candidate = self._waiting[goal]
        if len(goal) > 1:
            return candidate.calls * _PAIR_HANDICAP
        # Until it has been made small, there is no telling what a new corner costs.
        return candidate.calls if candidate.is_least else 0


class _Candidate(NamedTuple):
    point: _Point
    bits: float
    is_least: bool
    calls: float


def _bits(point: _Point) -> float:
    """How large a case is: the information in its indices."""
    return math.log2(math.prod([index + 1 for index in point]))


def _goals(corners: Sequence[str]) -> list[_Goal]:
    return [frozenset((a, b)) for i, a in enumerate(corners) for b in corners[i:]]
