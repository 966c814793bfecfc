"""Global memory: a launch's buffers, at real addresses, since kernels follow pointers in it."""

from __future__ import annotations

import ctypes
import weakref
from bisect import bisect_right
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

import numpy as np

from kernels_py.core.chips import BLOCK
from kernels_py.core.dtypes import U8, Array
from kernels_py.core.memory import DEFINED, ITEMISED, UNDEFINED, UNWRITTEN, Buffer, Storage

if TYPE_CHECKING:
    from kernels_py.core.checks.core_race import GlobalAccess

DEVICE_ALIGNMENT = 512
_SMALLEST_GAP = 4096
_LARGEST_KEPT = 32 << 20


class GlobalBuffer(Buffer):
    __slots__ = ("accesses", "address", "written")

    def __init__(self, name: str, room: memoryview, address: int) -> None:
        """`room` is the memory at `address`: its bytes, and one block more."""
        self.name = name
        self.storage = Storage(room)
        self.start = self.defined_end = 0
        self.end = len(room) - BLOCK
        self.address = address
        self.accesses: list[GlobalAccess] = []
        self.written = False

    def fill(self, contents: memoryview | bytes) -> None:
        """Give a fresh buffer its bytes."""
        self.storage.view[: self.end] = contents
        self.defined_end = self.end

    def itemise(self) -> Storage:
        """The block after its end can then be read too, as undefined data."""
        if self.defined_end != ITEMISED:
            self.storage.track_validity(UNWRITTEN)
            self.storage.valid_array[: self.defined_end] = DEFINED
            self.defined_end = ITEMISED
        return self.storage

    def contents(self) -> Array:
        return self.storage.data[: self.end]

    def validity(self) -> Array | None:
        """UNDEFINED, DEFINED or UNWRITTEN for each byte, or None if every one is defined."""
        if self.defined_end == self.end:
            return None
        valid = self.itemise().valid
        if valid.find(UNDEFINED, 0, self.end) == valid.find(UNWRITTEN, 0, self.end):
            return None
        return self.storage.valid_array[: self.end]


class Allocation(Protocol):
    name: str
    nbytes: int
    initial: Array | None
    """Flat bytes."""


class _Arenas:
    """Fresh pages cost more than the copies into them, so the last launch's serve again."""

    def __init__(self) -> None:
        self._kept = np.empty(0, U8)
        self._lent = weakref.ref(self._kept)

    def lend(self, size: int) -> Array:
        if size > _LARGEST_KEPT:
            return np.empty(size, U8)
        # An earlier launch's outputs are views of its arena, and keep that in use.
        if len(self._kept) < size or self._lent() is not None:
            self._kept = np.empty(size, U8)
        arena = self._kept[:size]
        self._lent = weakref.ref(arena)
        return arena


_arenas = _Arenas()


class GlobalMemory:
    def __init__(self, allocations: Sequence[Allocation]) -> None:
        # A gap as wide as the buffer keeps a pointer that overshoots nearer to its own buffer
        # than to the next. The gaps are never touched, so they cost no memory.
        gaps = [each.nbytes + _SMALLEST_GAP & -DEVICE_ALIGNMENT for each in allocations]
        self.size = 3 * sum(gaps) + DEVICE_ALIGNMENT
        arena = _arenas.lend(self.size).data
        self.base = base = ctypes.addressof(ctypes.c_char.from_buffer(arena))
        self.buffers: list[GlobalBuffer] = []
        offset = -base % DEVICE_ALIGNMENT
        self.borders = [base + offset]
        for each, gap in zip(allocations, gaps, strict=True):
            start = offset + gap
            room = arena[start : start + each.nbytes + BLOCK]
            self.buffers.append(buffer := GlobalBuffer(each.name, room, base + start))
            if each.initial is not None:
                buffer.fill(each.initial.data)
            offset = start + 2 * gap
            self.borders.append(base + offset)
        self.owners = [None, *self.buffers, None]
        """`owners[bisect_right(borders, address)]` is the buffer that `nearest` gives."""

    def nearest(self, address: int) -> GlobalBuffer | None:
        """The buffer that `address` is in or has strayed from; None if it is far from them all."""
        return self.owners[bisect_right(self.borders, address)]
