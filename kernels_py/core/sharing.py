"""How far a call's destination may overlap its sources."""

from dataclasses import dataclass


@dataclass(slots=True)
class Sharing:
    """A call that works through `lanes` in repeats may run in place, but not on its own results."""

    lanes: int
    lanes_per_repeat: int
    sources: int | None = None
    """If only its first few reads are held to this, how many."""
    any_within_repeat: bool = False
    """Whether one repeat may overlap itself in any way, and write what was written before."""


ANY_OVERLAP = Sharing(0, 0)
"""For a call that the documents allow to overlap in any way."""
