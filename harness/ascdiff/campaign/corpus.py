"""Steering: the cases worth varying, because they have a rare feature or came near a limit."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from random import Random
from typing import TypeAlias

from ascdiff.campaign.choices import Script, mutated
from ascdiff.campaign.hypothesis_internals import Choice

Choices: TypeAlias = tuple[Choice, ...]

_MOST_FEATURES = 20_000
_SCORE_SHARE = 0.3
_ORDINARY_COST = 500


class Corpus:
    """Keeps one case for each feature and each score, so it does not grow with the run's length."""

    def __init__(self) -> None:
        self._hits: Counter[Hashable] = Counter()
        self._cheapest: dict[Hashable, tuple[int, Choices]] = {}
        self._highest: dict[str, tuple[float, int, Choices]] = {}

    def add(
        self, choices: Choices, cost: int, features: Iterable[Hashable], scores: Mapping[str, float]
    ) -> None:
        """`cost` is in emulated calls."""
        for feature in features:
            held = self._cheapest.get(feature)
            if held is None and len(self._cheapest) >= _MOST_FEATURES:
                continue
            self._hits[feature] += 1
            if held is None or cost < held[0]:
                self._cheapest[feature] = cost, choices
        for name, score in scores.items():
            best = self._highest.get(name)
            if best is None and len(self._highest) >= _MOST_FEATURES:
                continue
            # A tie replaces the old case, so that the search keeps moving on a plateau.
            if best is None or (score, -cost) >= (best[0], -best[1]):
                self._highest[name] = score, cost, choices

    def variations(self, count: int, random: Random) -> list[Script]:
        """Scripts near the cases that have the rarest features and the highest scores."""
        rare = [
            (choices, _weight(cost) / self._hits[feature])
            for feature, (cost, choices) in self._cheapest.items()
        ]
        high = [(choices, _weight(cost)) for _, cost, choices in self._highest.values()]
        from_scores = round(count * _SCORE_SHARE)
        parents: list[Choices] = []
        for group, wanted in ((rare, count - from_scores), (high, from_scores)):
            if group:
                cases, weights = zip(*group, strict=True)
                parents += random.choices(cases, weights, k=wanted)
        return [mutated(parent, random) for parent in parents]

    def members(self) -> set[Choices]:
        return {held[-1] for table in (self._cheapest, self._highest) for held in table.values()}


def _weight(cost: int) -> float:
    """A slow case is varied less often, so that it takes no more of the time than a quick one."""
    return 1 / (_ORDINARY_COST + cost)
