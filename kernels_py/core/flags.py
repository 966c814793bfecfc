"""The flags of one event: what orders the work of one pipe after that of another."""

from kernels_py.core.pipes import EVENTS, Clock

EVENT_IDS = 8
LOWEST_FREE_ID = [(~taken & taken + 1).bit_length() - 1 for taken in range(1 << EVENT_IDS)]

Raised = tuple[Clock, int, "Raised | None"]
"""What a set vouches for, its step, and an earlier set that no wait has met either."""


class Flags:
    __slots__ = ("event", "raised", "source", "taken", "target")

    def __init__(self, event: str) -> None:
        self.event = event
        self.source, self.target = EVENTS[event]
        self.taken = 0
        """A bit for each id that is allocated."""
        self.raised: dict[int, Raised] = {}
