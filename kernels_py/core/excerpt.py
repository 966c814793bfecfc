"""Recording only the parts of a launch that an explanation needs.

A recorded call is several times slower than a plain one, and takes a kilobyte. So a launch that
explains a failure records a few windows of steps, and keeps a `Gap` for each stretch between them.
An explanation that rests on a gap says so, and the next launch records that part too.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from kernels_py.core.recording import Call, Site

Window = tuple[int, int]
"""A first and a last step."""

_END_OF_A_GAP = 2048


@dataclass(frozen=True)
class Excerpt:
    windows: Sequence[Window]
    cores: Mapping[int, int] | None = None
    """If only some cores are to run: for each, the steps that were taken before it started."""
    last_step: int | None = None
    """Where a launch on addresses alone may stop."""


@dataclass(slots=True)
class Gap(Call):
    """Calls of one core that were not recorded. Its instructions cover what they all wrote, and
    what they read in the Unified Buffer, so a search that passes it by has missed nothing.
    """

    needed_steps: list[int] = field(default_factory=list)
    is_shown: bool = False
    """A finding lists it, as one of the calls before another."""
    is_needed: bool = False
    """Any of its calls may be the one that a search is for."""

    @classmethod
    def at(cls, step: int, core: int) -> "Gap":
        return cls(step, core, "calls that were not recorded", (), Site("", step, ""), False)


def is_missing(call: Call) -> bool:
    """For what a search has found. If that is a gap, it is marked for the next launch."""
    if isinstance(call, Gap):
        call.is_needed = True
    return isinstance(call, Gap)


def still_needed(calls: Sequence[Call], last_step: int) -> Iterator[Window]:
    """The steps that explanations have asked for, and that were not recorded."""
    for call, following in pairwise([*calls, Gap.at(last_step + 1, 0)]):
        if isinstance(call, Gap):
            last = following.step - 1
            if call.is_needed:
                yield call.step, last
            elif call.is_shown and not call.needed_steps:
                yield max(call.step, last - _END_OF_A_GAP), last
            yield from ((step, step) for step in call.needed_steps)


def merged(windows: Iterable[Window]) -> list[Window]:
    """In order, and apart."""
    kept: list[Window] = []
    for first, last in sorted(windows):
        if kept and first <= kept[-1][1] + 1:
            kept[-1] = kept[-1][0], max(kept[-1][1], last)
        else:
            kept.append((first, last))
    return kept
