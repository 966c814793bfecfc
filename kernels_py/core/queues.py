"""The state of a TQue: its buffers, and the signal that each carries between two pipes."""

from kernels_py.core.flags import Flags
from kernels_py.core.pipes import Clock

Signal = tuple[Flags, int, Clock | None]
"""A hand-over that the receiving pipe has yet to wait for: an event's flags, and an id.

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
    __slots__ = ("depth", "filled", "freed", "name", "next_slot", "slots", "waiting")

    def __init__(
        self, name: str, depth: int, filled: Flags, freed: Flags, slots: list[Slot]
    ) -> None:
        self.name = name
        self.depth = depth
        self.filled = filled
        self.freed = freed
        self.slots = slots
        self.next_slot = 0
        self.waiting: list[tuple[Slot, Signal]] = []
