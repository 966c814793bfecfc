"""Scalar accesses that follow one another with no call between, taken as one event.

A compiled kernel's runtime may make such a run by itself. It first offers each use of a buffer to
the checks, which refuse any that they could have something to say about.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kernels_py.core.dtypes import Array
from kernels_py.core.memory import Buffer
from kernels_py.core.recording import Site
from kernels_py.core.regions import Region, Scattered

LOGGED = np.dtype(
    [
        ("start", "i8"),
        ("replaced", "V8"),  # For a write: the bytes that were there.
        ("signature", "i8"),  # It stands for the line.
        ("step", "u4"),  # Counted from the start of the run.
        ("use", "u2"),
        ("was_defined", "u2"),
    ]
)


@dataclass(slots=True)
class Offer:
    """Any number of scalar reads, or of writes, anywhere in `region`, until the next call."""

    region: Region
    writes: bool
    by_compiler: bool
    is_refused: bool = False
    line_writers: Array | None = None
    """If a check sets it, a core keeps to the cache lines that have 0 or its index plus 1 here.
    It puts that number on those that it writes."""


class Use(NamedTuple):
    """What came of one offer."""

    buffer: Buffer
    writes: bool
    by_compiler: bool
    size: int
    start: int
    end: int
    may_have_gaps: bool


class ScalarRun(NamedTuple):
    core: int
    after_step: int
    uses: dict[int, Use]
    """By the numbers that the log has, in the order of their first accesses."""
    log: Array
    """Each access, as `LOGGED`."""
    locate: Callable[[int], Site]
    """From a signature to its line."""

    def region(self, number: int) -> Region:
        """All the bytes of one use."""
        use = self.uses[number]
        if not use.may_have_gaps:
            return Region(use.buffer, use.start, use.end)
        return Scattered(use.buffer, self.log["start"][self.log["use"] == number], use.size)

    def accesses(self) -> Iterator[tuple[int, Use, Region, bytes | None, int]]:
        """Each one's step, use, bytes, what it replaced if that was defined, and signature."""
        rows: Sequence[tuple[int, bytes, int, int, int, int]] = self.log.tolist()
        for start, replaced, signature, step, number, was_defined in rows:
            use = self.uses[number]
            region = Region(use.buffer, start, start + use.size)
            before = replaced[: use.size] if use.writes and was_defined else None
            yield self.after_step + step, use, region, before, signature
