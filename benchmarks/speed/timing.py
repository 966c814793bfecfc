"""Ratios of times that are taken in turn, so that a drifting machine moves both alike."""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple

Clock = Callable[[], float]
Times = list[float]


class Row(NamedTuple):
    work: str
    backend: str
    against: str
    ratio: float
    target: float | None
    """None for a ratio that is only measured."""
    faster: bool = False
    """Whether the ratio says how much faster we are, and so must reach its target from below."""
    detail: str = ""

    @property
    def holds(self) -> bool:
        if self.target is None:
            return True
        return self.ratio >= self.target if self.faster else self.ratio <= self.target


def seconds(work: Callable[[], object], clock: Clock = time.process_time) -> float:
    started = clock()
    work()
    return clock() - started


def in_turn(
    *works: Callable[[], object], rounds: int = 15, clock: Clock = time.process_time
) -> list[Times]:
    """Each one's time in each round. A timed call follows an untimed one, to warm the caches."""
    times: list[Times] = [[] for _ in works]
    for _ in range(rounds):
        for work, taken in zip(works, times, strict=True):
            work()
            taken.append(seconds(work, clock))
    return times


def ratio(first: Times, second: Times) -> float:
    return statistics.median(a / b for a, b in zip(first, second, strict=True))


def milliseconds(ours: Times, theirs: Times) -> str:
    return " against ".join(f"{statistics.median(each) * 1e3:,.2f} ms" for each in (ours, theirs))
