"""The flags that order the work of one pipe after that of another. A core says which are set."""

from dataclasses import dataclass
from itertools import permutations

from kernels_py.core.pipes import PIPE_NAMES, PIPES, Clock

EVENT_IDS = 8


@dataclass(frozen=True, slots=True, eq=False)
class Flag:
    event: str
    id: int
    source: int
    target: int

    def __str__(self) -> str:
        return f"flag {self.event} {self.id}"


Event = tuple[Flag, ...]
"""Its flags, by id."""

Raised = tuple[Clock, int, "Raised | None"]
"""The work that a set comes after, its step, and an earlier set that no wait has met either."""

EVENTS: dict[str, Event] = {
    name: tuple(Flag(name, number, source, target) for number in range(EVENT_IDS))
    for source, target in permutations(PIPES, 2)
    for name in [f"{PIPE_NAMES[source]}_{PIPE_NAMES[target]}"]
}
