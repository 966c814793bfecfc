"""The state of a TQue: its buffers, and the signal that each carries between two pipes."""

from collections import deque

from kernels_py.core.pipes import Clock

Signal = tuple[str, int, Clock | None]
"""A hand-over that the receiving pipe has yet to wait for: an event and its id.

A register chip's queues lock each buffer and leave the flags alone, so there it is a clock.
"""


class Slot:
    __slots__ = ("allocated", "nbytes", "origin", "released", "start")

    def __init__(self, origin: int, start: int, nbytes: int) -> None:
        self.origin = origin
        self.start = start
        self.nbytes = nbytes
        self.allocated = False
        self.released: Signal | None = None


class Queue:
    __slots__ = ("depth", "filled_event", "freed_event", "name", "next_slot", "slots", "waiting")

    def __init__(
        self, name: str, depth: int, filled_event: str, freed_event: str, slots: list[Slot]
    ) -> None:
        self.name = name
        self.depth = depth
        self.filled_event = filled_event
        self.freed_event = freed_event
        self.slots = slots
        """Their buffers have consecutive origins."""
        self.next_slot = 0
        self.waiting: deque[tuple[Slot, Signal]] = deque()
