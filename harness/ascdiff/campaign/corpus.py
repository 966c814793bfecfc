"""Steering: the cases worth varying, because they went somewhere rare or came near a limit."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from random import Random
from typing import TypeAlias

from ascdiff.campaign.choices import Script, mutated
from ascdiff.campaign.hypothesis_internals import Choice

Choices: TypeAlias = tuple[Choice, ...]

_MOST_FEATURES = 20_000
_PEAK_SHARE = 0.3
_ORDINARY_COST = 500


class Corpus:
    """One case for each feature and each score, so its size follows the kernel and not the time."""

    def __init__(self) -> None:
        self._hits: Counter[Hashable] = Counter()
        self._cheapest: dict[Hashable, tuple[int, Choices]] = {}
        self._peaks: dict[str, tuple[float, int, Choices]] = {}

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
            peak = self._peaks.get(name)
            if peak is None and len(self._peaks) >= _MOST_FEATURES:
                continue
            # An equal takes over, so that the search wanders across a plateau.
            if peak is None or (score, -cost) >= (peak[0], -peak[1]):
                self._peaks[name] = score, cost, choices

    def variations(self, count: int, random: Random) -> list[Script]:
        """Scripts near the cases that have the rarest features and the highest scores."""
        rare = [
            (choices, _thrift(cost) / self._hits[feature])
            for feature, (cost, choices) in self._cheapest.items()
        ]
        high = [(choices, _thrift(cost)) for _, cost, choices in self._peaks.values()]
        climbs = round(count * _PEAK_SHARE)
        parents: list[Choices] = []
        for group, wanted in ((rare, count - climbs), (high, climbs)):
            if group:
                cases, weights = zip(*group, strict=True)
                parents += random.choices(cases, weights, k=wanted)
        return [mutated(parent, random) for parent in parents]

    def members(self) -> set[Choices]:
        return {held[-1] for table in (self._cheapest, self._peaks) for held in table.values()}


def _thrift(cost: int) -> float:
    """A slow case is varied less often, so that it takes no more of the time than a quick one."""
    return 1 / (_ORDINARY_COST + cost)
