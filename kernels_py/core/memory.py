"""Allocations: real bytes, each with a note of whether it is defined.

Most kernels fill a buffer from its start, so its validity begins as one number, `defined_end`. It
is itemised, a byte for each byte, when something happens that the number cannot describe.
"""

from __future__ import annotations

import numpy as np

from kernels_py.core.dtypes import U8, Array

UNDEFINED, DEFINED, UNWRITTEN = 0, 1, 2
"""A byte's validity. Only global memory tells a byte never stored from one stored undefined."""

ALL_DEFINED = memoryview(bytes([DEFINED]) * 4096)

ITEMISED = -1
"""The `defined_end` of a buffer whose storage has its validity. No access starts before it."""


class Storage:
    """Bytes and, once it is itemised, their validity.

    Validity is a bytearray because its `find` is the fastest way to ask whether all is defined.
    Each has a memoryview too, whose slices cost a third of numpy's.
    """

    __slots__ = ("data", "has_unwritten", "valid", "valid_array", "valid_view", "view")
    has_unwritten: bool
    valid: bytearray
    valid_array: Array
    valid_view: memoryview

    def __init__(self, view: memoryview) -> None:
        self.view = view
        self.data: Array = np.frombuffer(view, U8)

    def track_validity(self, initially: int) -> None:
        self.valid = bytearray((initially,)) * len(self.data)
        self.valid_array = np.frombuffer(self.valid, U8)
        self.valid_view = memoryview(self.valid)
        self.has_unwritten = initially == UNWRITTEN


class Buffer:
    """One allocation: bytes `start` to `end` of its storage."""

    __slots__ = ("defined_end", "end", "name", "start", "storage")
    name: str
    storage: Storage
    start: int
    end: int
    defined_end: int
    """The bytes before this are defined, and nothing has written the rest; or else `ITEMISED`."""

    def itemise(self) -> Storage:
        """Its storage, with the validity of each byte in it from now on."""
        raise NotImplementedError
