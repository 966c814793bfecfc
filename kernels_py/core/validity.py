"""Which bytes of a memory are defined."""

import numpy as np

from kernels_py.core.dtypes import U8, Array

UNDEFINED, DEFINED, UNWRITTEN = 0, 1, 2
"""A byte's state. Only global memory tells a byte never stored from one stored undefined."""

Bytes = bytes | bytearray

_SHORT = 512
"""The most that one register store writes."""
_DEFINED_RUNS = [bytes([DEFINED]) * length for length in range(_SHORT + 1)]


class Validity:
    """The state of each byte of one storage, in which a buffer is named by its start.

    Most kernels fill a buffer from its start, so at first each buffer has one number: how far it
    is filled. When something happens that this cannot describe, each byte gets its own state.
    """

    __slots__ = ("_array", "_capacity", "_filled", "_fresh", "_reach", "_states", "_view")
    _array: Array
    _view: memoryview

    def __init__(self, fresh: int, capacity: int, size: int = 0, filled: int = 0) -> None:
        """`fresh` is an unwritten byte's state. `size` and `filled` are the first buffer's."""
        self._fresh = fresh
        self._capacity = capacity
        # A bytearray, because its `find` is the fastest way to look for an undefined byte.
        self._states = bytearray()
        self._filled: dict[int, int] | None = {0: filled}
        self._reach = size

    def clear(self) -> None:
        self._filled, self._reach = {}, 0

    def add_buffer(self, start: int, end: int) -> None:
        if self._filled is None or start < self._reach:
            self.extend(end)
        else:
            self._filled[start], self._reach = start, end

    def all_defined(self, buffer: int, start: int, end: int) -> bool:
        if self._filled is not None:
            return end <= self._filled[buffer]
        states = self._states
        return states.find(UNDEFINED, start, end) < 0 and (
            self._fresh == UNDEFINED or states.find(UNWRITTEN, start, end) < 0
        )

    def none_defined(self, buffer: int, start: int, end: int) -> bool:
        if self._filled is not None:
            return self._filled[buffer] <= start
        return self._states.find(DEFINED, start, end) < 0

    def is_fresh_from(self, buffer: int, start: int) -> bool:
        """True only if nothing from there on has been written. It may be false even then."""
        return self._filled is not None and self._filled[buffer] <= start

    def filled_to(self, buffer: int) -> int | None:
        """Where a buffer's defined bytes end, or None if each byte has a state of its own."""
        return None if self._filled is None else self._filled[buffer]

    def define(self, buffer: int, start: int, end: int) -> None:
        filled = self._filled
        if filled is not None and start <= filled[buffer]:
            if end > filled[buffer]:
                filled[buffer] = end
        elif filled is None and end - start <= _SHORT:
            self._view[start:end] = _DEFINED_RUNS[end - start]
        else:
            self.per_byte()[start:end].fill(DEFINED)

    def undefine(self, buffer: int, start: int, end: int) -> None:
        if not (self._fresh == UNDEFINED and self.is_fresh_from(buffer, start)):
            self.per_byte()[start:end] = UNDEFINED

    def get(self, start: int, end: int) -> Bytes | None:
        """The states of a register's bytes, or None if none is undefined. Call `per_byte` first."""
        return None if self._states.find(UNDEFINED, start, end) < 0 else self._states[start:end]

    def put(self, start: int, end: int, states: Bytes | None) -> None:
        """The opposite of `get`."""
        self._view[start:end] = _DEFINED_RUNS[end - start] if states is None else states

    def per_byte(self) -> Array:
        """The state of each byte, which the caller may change."""
        if self._filled is not None:
            filled, self._filled = self._filled, None
            self._start_fresh(0, self._reach)
            for start, end in filled.items():
                self._array[start:end].fill(DEFINED)
        return self._array

    def extend(self, end: int) -> None:
        """Track each byte before `end`, for an access that does not keep to one buffer."""
        self.per_byte()
        if end > self._reach:
            self._start_fresh(self._reach, end)
            self._reach = end

    def _start_fresh(self, start: int, end: int) -> None:
        if not self._states or end > len(self._states):
            # Most global buffers are never overrun, so they start without the room after them.
            size = self._capacity if self._states else max(end, 1)
            self._states = self._states.ljust(size)
            self._array = np.frombuffer(self._states, U8)
            self._view = memoryview(self._states)
        self._array[start:end].fill(self._fresh)
