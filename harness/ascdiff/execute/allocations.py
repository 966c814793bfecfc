"""The memory that ACL gives a program: on the device, or pinned on the host."""

import ctypes
import mmap
from bisect import bisect_right
from dataclasses import dataclass, field

import numpy as np

from ascdiff.execute.reporting import HostCall
from kernels_py.core.dtypes import U8
from kernels_py.core.global_memory import GlobalBuffer, GlobalMemory
from kernels_py.core.run import Run

CAPACITY = 32 << 30
"""The most that may be allocated at once, in each kind of memory."""
_ADDRESSES = 1 << 41
"""No address is given out twice, so a freed pointer never becomes valid again."""
_LEAST_GAP = 128 << 10
_NO_RESERVE = 0x4000
_MAY_READ, _MAY_READ_AND_WRITE = 1, 3


@dataclass(eq=False)
class Allocation:
    buffer: GlobalBuffer
    made: HostCall
    freed: HostCall | None = None
    left_undefined_by: list[tuple[HostCall, Run]] = field(default_factory=list)
    """The latest launches that stored undefined data in it, which blame may ask for."""


def _reserved() -> tuple[mmap.mmap, int]:
    """Addresses that cost no memory until they are touched, and the first of them."""
    pages = mmap.mmap(-1, _ADDRESSES, flags=mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | _NO_RESERVE)
    return pages, ctypes.addressof(ctypes.c_char.from_buffer(pages))


class Arena(GlobalMemory):
    """Global memory whose buffers come and go, and keep their bytes between launches."""

    on_device = True

    def __init__(self, padding: int = 0) -> None:
        self._pages, self.base = _reserved()
        self._padding = padding
        self.size = _ADDRESSES
        self.buffers, self.borders, self.owners = [], [self.base], [None, None]
        self.used = 0
        self._allocations: list[Allocation] = []
        self._by_name: dict[str | None, Allocation] = {}

    def allocate(self, size: int, call: HostCall) -> Allocation | None:
        # As in any launch, a pointer that overshoots stays nearer to its own buffer.
        gap = (size + self._padding + _LEAST_GAP) & -mmap.PAGESIZE
        start = self.borders[-1] - self.base + gap
        if self.used + size > CAPACITY or start + 2 * gap > self.size:
            return None
        name = f"{'device' if self.on_device else 'host'} allocation {len(self._allocations) + 1}"
        room = memoryview(self._pages)[start : start + gap + _LEAST_GAP // 2]
        buffer = GlobalBuffer(name, room, self.base + start, size, self._padding)
        self.buffers.append(buffer)
        self.borders.append(buffer.address + 2 * gap)
        self.owners.insert(-1, buffer)
        self.used += size
        self._by_name[name] = allocation = Allocation(buffer, call)
        self._allocations.append(allocation)
        return allocation

    def free(self, allocation: Allocation, call: HostCall) -> None:
        buffer = allocation.buffer
        allocation.freed, buffer.is_freed = call, True
        allocation.left_undefined_by.clear()
        self.buffers.remove(buffer)
        self.used -= buffer.size
        buffer.forget()
        self._pages.madvise(mmap.MADV_DONTNEED, buffer.address - self.base, buffer.end)

    def at(self, address: int) -> Allocation | None:
        """The allocation that `address` is in or has strayed from."""
        index = bisect_right(self.borders, address) - 1
        return self._allocations[index] if 0 <= index < len(self._allocations) else None

    def named(self, name: str | None) -> Allocation | None:
        return self._by_name.get(name)


class PinnedArena(Arena):
    """The runtime calls Python only for a host access that `allowed` does not allow."""

    on_device = False

    def __init__(self) -> None:
        super().__init__()
        self._allowed_pages, self.allowed_address = _reserved()
        self._allowed = np.frombuffer(self._allowed_pages, U8)

    def allocate(self, size: int, call: HostCall) -> Allocation | None:
        if allocation := super().allocate(size, call):
            allocation.buffer.storage.validity.define(0, 0, size)
            self.allow(allocation.buffer.address, size)
        return allocation

    def free(self, allocation: Allocation, call: HostCall) -> None:
        super().free(allocation, call)
        buffer = allocation.buffer
        self._allowed_pages.madvise(mmap.MADV_DONTNEED, buffer.address - self.base, buffer.end)

    def allow(self, address: int, size: int) -> None:
        self._allowed[address - self.base :][:size] = _MAY_READ_AND_WRITE

    def forbid(self, address: int, size: int, reads_too: bool) -> None:
        self._allowed[address - self.base :][:size] &= 0 if reads_too else _MAY_READ
