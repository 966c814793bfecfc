"""The state of a TQue: its buffers, and the signal that each carries between two pipes."""

from collections import deque
from typing import NamedTuple

from kernels_py.core.pipes import Clock


class Signal(NamedTuple):
    """A hand-over that the receiving pipe has yet to wait for."""

    event: str
    event_id: int
    clock: Clock | None
    """Set on a register chip, whose queues lock each buffer and leave the flags alone."""


class Slot:
    __slots__ = ("allocated", "nbytes", "released", "start")

    def __init__(self, start: int, nbytes: int) -> None:
        self.start = start
        self.nbytes = nbytes
        self.allocated = False
        self.released: Signal | None = None


class Queue:
    __slots__ = ("depth", "filled_event", "freed_event", "name", "next_slot", "slots", "waiting")

    def __init__(
        self, name: str, depth: int, filled_event: str, freed_event: str, slots: dict[int, Slot]
    ) -> None:
        self.name = name
        self.depth = depth
        self.filled_event = filled_event
        self.freed_event = freed_event
        self.slots = slots
        """By the origin of each one's buffer."""
        self.next_slot = 0
        self.waiting: deque[tuple[int, Signal]] = deque()
