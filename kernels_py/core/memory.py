"""Global memory and the Unified Buffer: real bytes, each with a note of whether it is defined."""

from __future__ import annotations

import mmap
from bisect import bisect_right
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from kernels_py.core.chips import BLOCK
from kernels_py.core.dtypes import U8, Array
from kernels_py.core.integers import round_up

if TYPE_CHECKING:
    from kernels_py.core.checks.core_race import GlobalAccess
    from kernels_py.core.history import History

UNDEFINED, DEFINED, UNWRITTEN = 0, 1, 2
"""A byte's validity. Only global memory tells a byte never stored from one stored undefined."""

ALL_DEFINED = memoryview(bytes([DEFINED]) * 4096)

DEVICE_ALIGNMENT = 512
_SMALLEST_GAP = 4096


class Storage:
    """Bytes and their validity.

    Validity is a bytearray because its `find` is the fastest way to ask whether all is defined.
    It is None for an input until undefined data is stored there. Each has a memoryview too, whose
    slices cost a third of numpy's.
    """

    __slots__ = ("data", "has_unwritten", "valid", "valid_array", "valid_view", "view")
    valid_array: Array
    valid_view: memoryview

    def __init__(self, data: Array) -> None:
        self.data = data
        self.view = data.data
        self.valid: bytearray | None = None
        self.has_unwritten = False

    def track_validity(self, initially: int) -> bytearray:
        self.valid = bytearray((initially,)) * len(self.data)
        self.valid_array = np.frombuffer(self.valid, U8)
        self.valid_view = memoryview(self.valid)
        self.has_unwritten = initially == UNWRITTEN
        return self.valid


class Buffer:
    """One allocation: bytes `start` to `end` of its storage."""

    __slots__ = ("end", "name", "start", "storage")

    def __init__(self, name: str, storage: Storage, start: int, end: int) -> None:
        self.name = name
        self.storage = storage
        self.start = start
        self.end = end


class LocalBuffer(Buffer):
    __slots__ = ("histories", "step")

    def __init__(self, name: str, storage: Storage, start: int, end: int, step: int | None) -> None:
        self.name = name
        self.storage = storage
        self.start = start
        self.end = end
        self.step = step
        """The call that allocated it."""
        self.histories: list[History] = []


class GlobalBuffer(Buffer):
    __slots__ = ("_padded", "accesses", "address", "written")

    def __init__(self, name: str, padded: Array, address: int) -> None:
        """`padded` has its bytes, and one block more."""
        super().__init__(name, Storage(padded[:-BLOCK]), 0, len(padded) - BLOCK)
        self._padded = padded
        self.address = address
        self.accesses: list[GlobalAccess] = []
        self.written = False

    def fill(self, contents: Array | bytes) -> None:
        if isinstance(contents, bytes):
            contents = np.frombuffer(contents, U8)
        self.storage.data.view(contents.dtype).reshape(contents.shape)[...] = contents
        self.storage.valid = None
        self.storage.has_unwritten = False

    def expose_padding(self) -> None:
        """Let the block after its end be read, as undefined data."""
        validity, storage = self.validity(), self.storage
        storage.data, storage.view = self._padded, self._padded.data
        storage.track_validity(UNWRITTEN)
        storage.valid_array[: self.end] = DEFINED if validity is None else validity

    def contents(self) -> Array:
        return self.storage.data[: self.end]

    def validity(self) -> Array | None:
        """UNDEFINED, DEFINED or UNWRITTEN for each byte, or None if every one is defined."""
        valid = self.storage.valid
        if valid is None or valid.find(UNDEFINED, 0, self.end) == valid.find(
            UNWRITTEN, 0, self.end
        ):
            return None
        return self.storage.valid_array[: self.end]


class Allocation(NamedTuple):
    name: str
    nbytes: int
    initial: Array | bytes | None = None


class GlobalMemory:
    """A launch's buffers in one arena, at real addresses, since kernels follow pointers in it."""

    def __init__(self, allocations: Sequence[Allocation]) -> None:
        # A gap as wide as the buffer keeps a pointer that overshoots nearer to its own buffer
        # than to the next. The gaps are never touched, so they cost no memory.
        gaps = [round_up(max(each.nbytes, _SMALLEST_GAP), DEVICE_ALIGNMENT) for each in allocations]
        self._arena = np.empty(3 * sum(gaps) + DEVICE_ALIGNMENT, U8)
        self.base: int = self._arena.ctypes.data
        self.size = len(self._arena)
        self.buffers: list[GlobalBuffer] = []
        self._territories: list[int] = []
        territory = round_up(self.base, DEVICE_ALIGNMENT)
        for (name, nbytes, initial), gap in zip(allocations, gaps, strict=True):
            address = territory + gap
            offset = address - self.base
            buffer = GlobalBuffer(name, self._arena[offset : offset + nbytes + BLOCK], address)
            if initial is None:
                buffer.storage.track_validity(UNWRITTEN)
            elif nbytes:
                buffer.fill(initial)
            self.buffers.append(buffer)
            self._territories.append(territory)
            territory += 3 * gap

    def nearest(self, address: int) -> GlobalBuffer | None:
        """The buffer that `address` is in or has strayed from; None if it is far from them all."""
        index = bisect_right(self._territories, address)
        if index == 0 or address >= self.base + self.size:
            return None
        return self.buffers[index - 1]


class UnifiedBuffer:
    """A core's local memory. Cores that run in turn reuse one, since a fresh one is costly."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.bytes = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
        self.storage = Storage(np.frombuffer(self.bytes, U8))
        self.valid = self.storage.track_validity(UNDEFINED)
        self.base: int = self.storage.data.ctypes.data
        self._nothing = LocalBuffer("the unallocated Unified Buffer", self.storage, 0, 0, None)
        self.hand_over()

    def hand_over(self) -> None:
        """Give it to another core, which must not see what the last one left."""
        self.buffers: dict[int, LocalBuffer] = {}
        """By origin: the number by which a tensor names the buffer that it is a view of."""
        self._reach = 0
        self._aliased: list[History] | None = None
        self.forget_addresses()

    def forget_addresses(self) -> None:
        self.starts: list[int] = []
        self.by_start = [self._nothing]
        """`by_start[bisect_right(starts, address)]` is the buffer that `nearest` gives."""

    def allocate(self, name: str, start: int, end: int, step: int) -> int:
        """Make a buffer, and return its origin."""
        buffer = LocalBuffer(name, self.storage, start, end, step)
        if start < self._reach and self._aliased is None:
            # Once buffers may share bytes, an access to one can race with an access to another.
            self._aliased = [each for other in self.buffers.values() for each in other.histories]
            for other in self.buffers.values():
                other.histories = self._aliased
        if self._aliased is not None:
            buffer.histories = self._aliased
        if end > self._reach:
            self.storage.valid_array[self._reach : end].fill(UNDEFINED)
            self._reach = end
        place = bisect_right(self.starts, start)
        self.starts.insert(place, start)
        self.by_start.insert(place + 1, buffer)
        origin = len(self.buffers)
        self.buffers[origin] = buffer
        return origin

    def nearest(self, address: int) -> LocalBuffer:
        """The last buffer that starts at or before `address`; an empty one if there is none."""
        return self.by_start[bisect_right(self.starts, address)]
