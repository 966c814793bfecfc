"""Ratios of times that are taken in turn, so that a drifting machine moves both alike."""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple

Clock = Callable[[], float]


class Row(NamedTuple):
    work: str
    backend: str
    against: str
    ratio: float
    target: float
    faster: bool = False
    """Whether the ratio says how much faster we are, and so must reach its target from below."""
    detail: str = ""

    @property
    def holds(self) -> bool:
        return self.ratio >= self.target if self.faster else self.ratio <= self.target


def seconds(work: Callable[[], object], clock: Clock = time.process_time) -> float:
    started = clock()
    work()
    return clock() - started


def medians(
    *works: Callable[[], object], rounds: int = 15, clock: Clock = time.process_time
) -> list[float]:
    """Each one's median time. Every timed call follows an untimed one, so that caches are warm."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(rounds):
        for work, taken in zip(works, times, strict=True):
            work()
            taken.append(seconds(work, clock))
    return [statistics.median(taken) for taken in times]


def milliseconds(ours: float, theirs: float) -> str:
    return f"{ours * 1e3:,.2f} ms against {theirs * 1e3:,.2f} ms"
