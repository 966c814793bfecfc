"""What a launch on addresses alone has stored in a buffer."""

import numpy as np

from kernels_py.core.dtypes import I64, Array


class Extents:
    """The stretches of a buffer that have been written, in order and apart."""

    def __init__(self) -> None:
        self._starts = self._ends = np.empty(0, I64)
        self._first_steps = self._last_steps = np.empty(0, I64)
        """Of the writes of each one's first byte, and of its last."""

    def add(self, starts: Array, ends: Array, steps: Array) -> None:
        if not len(starts):
            return
        starts = np.concatenate([self._starts, starts])
        order = np.argsort(starts, kind="stable")
        starts, ends = starts[order], np.concatenate([self._ends, ends])[order]
        reach = np.maximum.accumulate(ends)
        firsts = np.flatnonzero(np.append(True, starts[1:] > reach[:-1]))
        counts = np.diff(firsts, append=len(starts))
        self._starts, self._ends = starts[firsts], reach[firsts + counts - 1]
        self._first_steps = np.concatenate([self._first_steps, steps])[order[firsts]]
        last_steps = np.concatenate([self._last_steps, steps])[order]
        last_steps[ends != self._ends.repeat(counts)] = 0
        self._last_steps = np.maximum.reduceat(last_steps, firsts)

    def first_hole(self) -> int:
        """The first byte that nothing wrote."""
        return int(self._ends[0]) if len(self._starts) and self._starts[0] == 0 else 0

    def nearest_step(self, offset: int) -> int | None:
        """That of the write that ended last before this byte, or else of the first one after it."""
        if before := int(self._starts.searchsorted(offset, "right")):
            return int(self._last_steps[before - 1])
        return int(self._first_steps[0]) if len(self._starts) else None

    def whole_elements(self, size: int, itemsize: int) -> int:
        """How many elements in the first `size` bytes are written in full."""
        counts = np.minimum(self._ends, size) // itemsize + -self._starts // itemsize
        return int(counts[counts > 0].sum())
