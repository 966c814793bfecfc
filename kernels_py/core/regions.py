"""The bytes that one operand of an instruction touches, in the order that it takes them.

Slices and strided views are about a hundred times faster than index arrays, so a region keeps
the simplest form that describes it.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from kernels_py.core.dtypes import U8, UNSIGNED_OF_SIZE, Array, DType
from kernels_py.core.memory import Buffer
from kernels_py.core.validity import DEFINED, UNDEFINED

Axis = tuple[int, int]
"""A count, and a stride in bytes."""


class Region:
    """Contiguous bytes. The subclasses repeat a run of bytes between `start` and `end`."""

    __slots__ = ("buffer", "end", "start")

    def __init__(self, buffer: Buffer, start: int, end: int) -> None:
        self.buffer = buffer
        self.start = start
        self.end = end

    @property
    def nbytes(self) -> int:
        return self.end - self.start

    def runs(self) -> tuple[Array, int]:
        """Where each run starts, and the length that they all have."""
        return np.array([self.start]), self.end - self.start

    def addresses(self) -> Array:
        starts, length = self.runs()
        addresses: Array = (starts[:, None] + np.arange(length)).reshape(-1)
        return addresses

    def pattern(self) -> int:
        """A bit for each byte from `start` on, set if the region has it."""
        return (1 << self.end - self.start) - 1

    def position_of(self, address: int) -> int | None:
        """Which of the region's bytes, the last if several, is at `address`."""
        if not self.start <= address < self.end:
            return None
        starts, length = self.runs()
        holding = np.flatnonzero((starts <= address) & (address < starts + length))
        return int(holding[-1] * length + address - starts[holding[-1]]) if len(holding) else None

    def address_of(self, position: int) -> int:
        starts, length = self.runs()
        return int(starts[position // length]) + position % length

    def first_shared(self, other: Region) -> int | None:
        """The lowest address in both regions."""
        if self.buffer.storage is not other.buffer.storage:
            return None
        if self.start >= other.end or other.start >= self.end:
            return None
        if type(self) is type(other) is Region:
            return max(self.start, other.start)
        mine, my_length = self.runs()
        theirs, their_length = other.runs()
        mine, theirs = np.sort(mine), np.sort(theirs)
        following = np.searchsorted(theirs + their_length, mine, side="right")
        candidates = following < len(theirs)
        mine, theirs = mine[candidates], theirs[following[candidates]]
        shared = np.maximum(mine, theirs)[theirs < mine + my_length]
        return int(shared.min()) if len(shared) else None

    def covers_a_byte_twice(self) -> bool:
        return False

    def same_bytes_as(self, other: Region) -> bool:
        return type(other) is Region and self.start == other.start and self.end == other.end

    def read(self) -> Array:
        """The bytes, flat. This may be a view of memory."""
        return self.buffer.storage.data[self.start : self.end]

    def defined(self) -> Array | None:
        """DEFINED or UNDEFINED for each byte, or None if every one is defined."""
        buffer = self.buffer
        validity = buffer.storage.validity
        if validity.all_defined(buffer.start, self.start, self.end):
            return None
        defined: Array = self.take(validity.per_byte()) & DEFINED
        return None if defined.all() else defined

    def write(self, data: Array, defined: Array | None = None) -> None:
        """Store flat bytes, with their validity as `defined` gives it."""
        self.put(self.buffer.storage.data, data)
        if defined is None:
            self.define()
        else:
            self.put(self.buffer.storage.validity.per_byte(), defined)

    def copy_from(self, source: Region) -> None:
        origin, target, start, end = source.buffer, self.buffer, source.start, source.end
        if type(source) is Region and origin.storage.validity.all_defined(origin.start, start, end):
            target.storage.view[self.start : self.end] = origin.storage.view[start:end]
            target.storage.validity.define(target.start, self.start, self.end)
        else:
            self.write(source.read(), source.defined())

    def rearrange_from(self, source: Region, move: Callable[[Array], Array]) -> None:
        """Store a flat, fresh array that `move` makes of bytes. Validity moves the same way."""
        defined = source.defined()
        self.write(
            move(source.read()).view(U8), None if defined is None else move(defined).view(U8)
        )

    def take(self, array: Array) -> Array:
        return array[self.start : self.end]

    def put(self, array: Array, values: Array) -> None:
        array[self.start : self.end] = values

    def define(self) -> None:
        self.buffer.storage.validity.define(self.buffer.start, self.start, self.end)

    def undefine(self) -> None:
        self.buffer.storage.validity.undefine(self.buffer.start, self.start, self.end)


class _Runs(Region):
    __slots__ = ()

    def read(self) -> Array:
        return self.take(self.buffer.storage.data)

    def copy_from(self, source: Region) -> None:
        self.write(source.read(), source.defined())

    def undefine(self) -> None:
        self.put(self.buffer.storage.validity.per_byte(), np.full(self.nbytes, UNDEFINED, U8))


class Strided(_Runs):
    __slots__ = ("counts", "length", "strides")

    def __init__(self, buffer: Buffer, start: int, length: int, axes: list[Axis]) -> None:
        self.buffer = buffer
        self.start = start
        self.length = length
        self.counts, self.strides = zip(*axes, strict=True)
        self.end = start + length
        for count, stride in axes:
            self.end += (count - 1) * stride

    @property
    def nbytes(self) -> int:
        total = self.length
        for count in self.counts:
            total *= count
        return total

    def runs(self) -> tuple[Array, int]:
        starts = np.array([self.start])
        for count, stride in zip(self.counts, self.strides, strict=True):
            starts = (starts[:, None] + np.arange(count) * stride).reshape(-1)
        return starts, self.length

    def pattern(self) -> int:
        bits = (1 << self.length) - 1
        for count, stride in zip(self.counts, self.strides, strict=True):
            done = 1
            while more := min(done, count - done):
                bits |= bits << more * stride
                done += more
        return bits

    def covers_a_byte_twice(self) -> bool:
        if len(self.counts) == 1:
            return bool(self.strides[0] < self.length)
        if self.nbytes > self.end - self.start:
            return True
        reach = self.length
        for stride, count in sorted(zip(self.strides, self.counts, strict=True)):
            if stride < reach:
                return _runs_collide(self)
            reach += (count - 1) * stride
        return False

    def same_bytes_as(self, other: Region) -> bool:
        return isinstance(other, Strided) and self._layout() == other._layout()

    def take(self, array: Array) -> Array:
        return self._view(array).flatten().view(U8)

    def put(self, array: Array, values: Array) -> None:
        view = self._view(array)
        view[...] = values.view(view.dtype).reshape(self.counts)

    def define(self) -> None:
        self._view(self.buffer.storage.validity.per_byte())[...] = _defined_run(self.length)

    def _view(self, array: Array) -> Array:
        return np.ndarray(self.counts, _run_type(self.length), array, self.start, self.strides)

    def _layout(self) -> object:
        return self.start, self.length, self.counts, self.strides


class Scattered(_Runs):
    __slots__ = ("length", "starts")

    def __init__(self, buffer: Buffer, starts: Array, length: int) -> None:
        super().__init__(buffer, int(starts.min()), int(starts.max()) + length)
        self.starts = starts
        self.length = length

    @property
    def nbytes(self) -> int:
        return len(self.starts) * self.length

    def runs(self) -> tuple[Array, int]:
        return self.starts, self.length

    def pattern(self) -> int:
        touched = np.zeros(self.end - self.start, U8)
        touched[self.addresses() - self.start] = 1
        return int.from_bytes(np.packbits(touched, bitorder="little").tobytes(), "little")

    def covers_a_byte_twice(self) -> bool:
        return _runs_collide(self)

    def same_bytes_as(self, other: Region) -> bool:
        return (
            isinstance(other, Scattered)
            and self.length == other.length
            and np.array_equal(self.starts, other.starts)
        )

    def take(self, array: Array) -> Array:
        taken: Array = self._run_at_each_byte(array)[self.starts]
        return taken.view(U8)

    def put(self, array: Array, values: Array) -> None:
        self._run_at_each_byte(array)[self.starts] = values.view(_run_type(self.length))

    def define(self) -> None:
        states = self.buffer.storage.validity.per_byte()
        self._run_at_each_byte(states)[self.starts] = _defined_run(self.length)

    def _run_at_each_byte(self, array: Array) -> Array:
        return np.ndarray((len(array) - self.length + 1,), _run_type(self.length), array, 0, (1,))


def bursts_of(buffer: Buffer, start: int, length: int, count: int, pitch: int) -> Region:
    """As `strided` with one axis, which is all that a copy has."""
    if count == 1 or pitch == length:
        return Region(buffer, start, start + count * length)
    return Strided(buffer, start, length, [(count, pitch)])


def strided(buffer: Buffer, start: int, length: int, *axes: Axis) -> Region:
    """A run of `length` bytes repeated along `axes`, outermost first. No count may be zero."""
    kept: list[Axis] = []
    for axis in reversed(axes):
        count, stride = axis
        if count == 1:
            continue
        if not kept and stride == length:
            length *= count
        else:
            kept.insert(0, axis)
    return Strided(buffer, start, length, kept) if kept else Region(buffer, start, start + length)


def _runs_collide(region: Region) -> bool:
    starts, length = region.runs()
    return bool((np.diff(np.sort(starts)) < length).any())


@lru_cache(maxsize=1024)
def _run_type(length: int) -> DType:
    """A dtype that makes a whole run one item, which numpy copies fastest."""
    return UNSIGNED_OF_SIZE[length] if length in UNSIGNED_OF_SIZE else np.dtype(f"V{length}")


@lru_cache(maxsize=64)
def _defined_run(length: int) -> Array:
    return np.full(length, DEFINED, U8).view(_run_type(length))
