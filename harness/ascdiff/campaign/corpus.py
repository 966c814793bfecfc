"""Steering: the cases worth varying, because they went somewhere rare or came near a limit."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from random import Random
from typing import TypeAlias

from ascdiff.campaign.choices import Choice, Script, mutated

Choices: TypeAlias = tuple[Choice, ...]

_MOST_FEATURES = 20_000
_PEAK_SHARE = 0.3


class Corpus:
    """One case for each feature and each score, so its size follows the kernel and not the time."""

    def __init__(self) -> None:
        self._hits: Counter[Hashable] = Counter()
        self._cheapest: dict[Hashable, tuple[int, Choices]] = {}
        self._peaks: dict[str, tuple[float, int, Choices]] = {}

    def add(
        self, choices: Choices, cost: int, features: Iterable[Hashable], scores: Mapping[str, float]
    ) -> None:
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
            if peak is None or (score, -cost) >= peak[:2]:
                self._peaks[name] = score, -cost, choices

    def variations(self, count: int, random: Random) -> list[Script]:
        """Scripts near the cases that have the rarest features and the highest scores."""
        peaks = [choices for _, _, choices in self._peaks.values()]
        if not self._hits:
            parents = random.choices(peaks, k=count) if peaks else []
        else:
            climbs = round(count * _PEAK_SHARE) if peaks else 0
            rarity = [1 / hits for hits in self._hits.values()]
            rare = random.choices(list(self._hits), rarity, k=count - climbs)
            parents = [self._cheapest[feature][1] for feature in rare]
            parents += [random.choice(peaks) for _ in range(climbs)]
        return [mutated(parent, random) for parent in parents]

    def members(self) -> set[Choices]:
        return {held[-1] for table in (self._cheapest, self._peaks) for held in table.values()}
