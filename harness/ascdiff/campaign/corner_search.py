"""Searching host tilings alone for rare corners, and picking the few cases worth a launch.

A tiling takes microseconds and a launch takes milliseconds, so this is a local search over plain
integers, outside Hypothesis. For each corner it keeps the nearest cases and varies them. It does so
among all cases, and again among the cases at each other corner, because reaching one corner often
helps to reach another.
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
"""A corner to reach, and a corner that the case must already be at ("" for none)."""

TILINGS_PER_CASE = 12
CALLS_PER_CASE = 100
"""What the search may spend, in tilings and in launched calls, for each ordinary case."""
_LAUNCH_OVERHEAD = 200
_MOST_CALLS = 300_000
"""No case that costs more is launched: recording it would take hundreds of megabytes."""
_PAIR_PENALTY = 30
"""A pair of corners goes before a new single one only if it is this many times cheaper."""
_VARIATIONS_PER_PARENT = 6
_FEW_CHOICES = 16
_RESTART_AFTER = 200_000
"""The search restarts after this many tilings with nothing new to launch."""


class _Scored(NamedTuple):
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
        self._restart()

    def advance(self, cases: int) -> Iterator[tuple[Case, list[str]]]:
        """Spends the budget that `cases` ordinary cases add. Yields cases, with their corners.

        Each is the smallest that the search could make, so it needs no shrinking.
        """
        self._allowed_tilings += cases * TILINGS_PER_CASE
        self._allowed_calls += cases * CALLS_PER_CASE
        while self.tilings < self._allowed_tilings:
            parent = self._next_parent()
            for _ in range(_VARIATIONS_PER_PARENT):
                self._try(self._varied(parent) if parent else self._any_point())
        while self._waiting:
            goal = min(self._waiting, key=self._priority)
            if not self._waiting[goal].is_minimal:
                self._waiting[goal] = self._with_cost(self._minimised(goal), is_minimal=True)
                continue
            point, _, _, calls = self._waiting[goal]
            if calls > _MOST_CALLS:
                self._finished.add(goal)
                del self._waiting[goal]
                continue
            if calls > self._allowed_calls:
                return
            self._allowed_calls -= calls
            self._last_launch = self.tilings
            corners = self._reached(point)
            for each in _goals(corners):
                self._finished.add(each)
                self._waiting.pop(each, None)
            yield self._case(point), corners
        if self.tilings - self._last_launch > _RESTART_AFTER:
            self._restart()

    def _restart(self) -> None:
        self._nearest: dict[_Aim, dict[tuple[int, int], _Scored]] = {}
        """For each aim not yet met, the nearest case with each value of each choice."""
        self._smallest: dict[str, _Scored] = {}
        """By the corner reached."""
        self._best_figures: dict[_Aim, float] = {}
        self._tries_without_gain: Counter[_Aim] = Counter()
        self._met: set[_Aim] = set()
        self._waiting: dict[_Goal, _Candidate] = {}
        self._finished: set[_Goal] = set()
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
        # The best case for one core count or dtype may never reach the corner, so keep the best
        # for each value.
        axis = self._random.choice(self._choices or [-1])
        group, starting_corners = (axis, point[axis] if self._choices else 0), ("", *reached)
        for name, figure in figures.items():
            if figure <= 0:
                continue
            scored = _Scored(figure, bits, point)
            if figure >= 1 and bits <= self._smallest.get(name, scored).bits:
                self._smallest[name] = scored
            for start in starting_corners:
                if (aim := (name, start)) in self._met:
                    continue
                if figure >= 1:
                    self._met.add(aim)
                    self._nearest.pop(aim, None)
                    continue
                nearest = self._nearest.setdefault(aim, {})
                if figure > self._best_figures.get(aim, 0):
                    self._best_figures[aim], self._tries_without_gain[aim] = figure, 0
                # A tie replaces the old one, so that the search keeps moving on a plateau.
                if figure >= nearest.get(group, scored).nearness:
                    nearest[group] = scored
        candidate = None
        for goal in _goals(reached):
            known = self._waiting.get(goal)
            if goal not in self._finished and (known is None or bits < known.bits):
                self._waiting[goal] = candidate = candidate or self._with_cost(
                    point, is_minimal=False
                )

    def _next_parent(self) -> _Point | None:
        chance = self._random.random()
        if chance < 0.8 and self._nearest:
            aim = self._next_aim(unreached=chance < 0.5)
            nearest = list(self._nearest[aim].values())
            return self._random.choice(nearest).point
        if chance < 0.85 and self._smallest:
            return self._random.choice(list(self._smallest.values())).point
        return None

    def _any_point(self) -> _Point:
        return tuple(map(self._any_index, self._lengths))

    def _next_aim(self, unreached: bool) -> _Aim:
        """With `unreached`, prefers an aim whose corner no case has reached."""
        aims = [aim for aim in self._nearest if not (unreached and aim[0] in self._smallest)]
        self._random.shuffle(aims := aims or list(self._nearest))
        # Aims that are equally near to one corner are probably the same search, so they count once.
        distinct = list({(aim[0], round(self._best_figures[aim], 3)): aim for aim in aims}.values())
        aim = min(self._random.choices(distinct, k=2), key=self._tries_without_gain.__getitem__)
        self._tries_without_gain[aim] += 1
        return aim

    def _any_index(self, length: int) -> int:
        """Uniform among a few values, and log-uniform among many."""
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

    def _minimised(self, goal: _Goal) -> _Point:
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

    def _with_cost(self, point: _Point, is_minimal: bool) -> _Candidate:
        calls = _LAUNCH_OVERHEAD + self._search.cost(self._case(point))
        return _Candidate(point, _bits(point), is_minimal, calls)

    def _priority(self, goal: _Goal) -> float:
        """The lowest goes first."""
        candidate = self._waiting[goal]
        if len(goal) > 1:
            return candidate.calls * _PAIR_PENALTY
        # A new corner's cost is unknown until its case is minimised, so do that first.
        return candidate.calls if candidate.is_minimal else 0


class _Candidate(NamedTuple):
    point: _Point
    bits: float
    is_minimal: bool
    calls: float


def _bits(point: _Point) -> float:
    """A case's size: the number of bits in its indices."""
    return math.log2(math.prod([index + 1 for index in point]))


def _goals(corners: Sequence[str]) -> list[_Goal]:
    return [frozenset((a, b)) for i, a in enumerate(corners) for b in corners[i:]]
