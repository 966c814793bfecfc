"""Global memory: a launch's buffers, at real addresses, since kernels follow pointers in it."""

import ctypes
import mmap
import sys
import weakref
from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

from kernels_py.core.blank_memory import BlankStorage
from kernels_py.core.dtypes import U8, Array
from kernels_py.core.faults import Undecided
from kernels_py.core.memory import GLOBAL, READ_ONLY, Buffer, Storage
from kernels_py.core.validity import UNWRITTEN, Validity

DEVICE_ALIGNMENT = 512
_SMALLEST_GAP, _USUAL_GAP, _ALL_GAPS = 4096, 128 << 10, 4 << 20
"""Two usual gaps hold the longest copy, so a kernel can go on after it copies a whole tile."""
_LARGEST_KEPT = 32 << 20
_NO_RESERVE = getattr(mmap, "MAP_NORESERVE", 0x4000 * (sys.platform == "linux"))


class GlobalBuffer(Buffer):
    __slots__ = ("address", "size", "watched")

    def __init__(
        self,
        name: str,
        room: memoryview,
        address: int,
        size: int,
        padding: int = 0,
        read_only: bool = False,
        is_filled: bool = False,
    ) -> None:
        """`room` is the memory at `address`: the tensor, its padding, and space for an overrun."""
        self.name = name
        self.address = address
        self.size = size
        self.start, self.end = 0, size + padding
        self.storage = Storage(room, Validity(UNWRITTEN, len(room), self.end, size * is_filled))
        self.is_freed = False
        self.space = READ_ONLY if read_only else GLOBAL
        self.watched: int | None = None
        """A recorded launch keeps the source buffer of each copy to the byte at this offset."""

    def fill(self, contents: memoryview | bytes) -> None:
        """Give a fresh buffer its bytes."""
        self.storage.view[: self.size] = contents
        self.storage.validity.define(0, 0, self.size)

    def forget(self) -> None:
        """Make every byte unwritten again, and give up the memory that their validity takes."""
        self.storage.validity = Validity(UNWRITTEN, len(self.storage.view), self.end)

    def contents(self) -> Array:
        return self.storage.data[: self.size]

    def validity(self) -> Array | None:
        """UNDEFINED, DEFINED or UNWRITTEN for each byte, or None if every one is defined."""
        validity = self.storage.validity
        return None if validity.all_defined(0, 0, self.size) else validity.per_byte()[: self.size]


class BlankBuffer(GlobalBuffer):
    __slots__ = ()
    is_blank = True
    storage: BlankStorage

    def __init__(self, name: str, address: int, size: int, padding: int, read_only: bool) -> None:
        super().__init__(name, memoryview(b""), address, size, padding, read_only)
        self.storage = BlankStorage()


class Allocation(Protocol):
    name: str
    nbytes: int
    initial: Array | None
    """Flat bytes."""
    padding: int
    """The bytes after its end that a kernel may touch. They start undefined."""
    read_only: bool
    is_blank: bool
    """Whether it gets addresses alone."""
    starts_filled: bool
    """For a blank one: whether it stands for values that its caller has put there."""


class _Arenas:
    """Fresh pages cost more than the copies into them, so a launch reuses the last one's."""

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


def _addresses(size: int) -> memoryview:
    """Memory of which only the pages that are touched exist."""
    try:
        return memoryview(mmap.mmap(-1, size, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | _NO_RESERVE))
    except OSError:
        raise Undecided("this machine grants too little address space (see ulimit -v)") from None


class GlobalMemory:
    find_table: Callable[[int], GlobalBuffer | None] | None = None
    """Looks an address up among the arrays that a compiled kernel defines itself."""
    blanks: Sequence[Allocation] = ()
    """If there are any, a launch is on addresses alone."""

    def __init__(self, allocations: Sequence[Allocation]) -> None:
        # A gap as wide as the buffer keeps a pointer that overshoots nearer to its own buffer
        # than to the next. The gaps are never touched, so they cost no memory.
        least = _USUAL_GAP
        if len(allocations) * least > _ALL_GAPS:
            least = max(_ALL_GAPS // len(allocations), _SMALLEST_GAP)
        gaps = [(a.nbytes + a.padding + least) & -DEVICE_ALIGNMENT for a in allocations]
        self.size = 3 * sum(gaps) + DEVICE_ALIGNMENT
        self.blanks = [each for each in allocations if each.is_blank]
        arena = _addresses(self.size) if self.blanks else _arenas.lend(self.size).data
        self._arena = arena
        self.base = base = ctypes.addressof(ctypes.c_char.from_buffer(arena))
        self.buffers: list[GlobalBuffer] = []
        offset = -base % DEVICE_ALIGNMENT
        self.borders = [base + offset]
        for each, gap in zip(allocations, gaps, strict=True):
            start, offset = offset + gap, offset + 3 * gap
            room = arena[start : start + gap + least]
            initial = each.initial
            if initial is not None:
                room[: each.nbytes] = initial.data
            self.buffers.append(
                BlankBuffer(each.name, base + start, each.nbytes, each.padding, each.read_only)
                if each.is_blank
                else GlobalBuffer(
                    each.name, room, base + start, each.nbytes, each.padding, each.read_only,
                    initial is not None,
                )
            )  # fmt: skip
            self.borders.append(base + offset)
        self.owners = [None, *self.buffers, None]

    def nearest(self, address: int) -> GlobalBuffer | None:
        """The buffer that `address` is in or has strayed from; None if it is far from them all."""
        return self.owners[bisect_right(self.borders, address)]

    def table_at(self, address: int) -> GlobalBuffer | None:
        return self.find_table(address) if self.find_table else None
