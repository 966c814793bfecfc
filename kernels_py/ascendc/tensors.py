"""Tensors are views. Making one is arithmetic, and only an access is checked."""

from __future__ import annotations

from functools import lru_cache

from kernels_py.checks import alignment, bounds
from kernels_py.core.aicore import Core
from kernels_py.core.chips import BLOCK
from kernels_py.core.dtypes import DType
from kernels_py.core.global_memory import GlobalBuffer
from kernels_py.core.regions import Region
from kernels_py.core.unified_buffer import LocalBuffer


class LocalTensor:
    """`address` is an offset in the Unified Buffer, and `origin` names the allocation.

    As on the chip, `nbytes` limits no instruction. The allocation does.
    """

    __slots__ = ("address", "dtype", "nbytes", "origin")

    def __init__(self, address: int, nbytes: int, dtype: DType, origin: int) -> None:
        self.address = address
        self.nbytes = nbytes
        self.dtype = dtype
        self.origin = origin

    def __getitem__(self, offset: int) -> LocalTensor:
        skipped = offset * self.dtype.itemsize
        return LocalTensor(self.address + skipped, self.nbytes - skipped, self.dtype, self.origin)

    @property
    def size(self) -> int:
        return (self.nbytes & 0xFFFF_FFFF) // self.dtype.itemsize

    def resized(self, count: int) -> LocalTensor:
        return LocalTensor(self.address, count * self.dtype.itemsize, self.dtype, self.origin)

    def viewed(self, dtype: DType) -> LocalTensor:
        return LocalTensor(self.address, self.nbytes, dtype, self.origin)

    def locate(self, core: Core, multiple: int = BLOCK) -> tuple[LocalBuffer, int]:
        """Its buffer and its start in that buffer's storage, which must be aligned."""
        buffer = core.ub.buffers.get(self.origin)
        if buffer is None:
            raise bounds.no_buffer("the Unified Buffer")
        if self.address % multiple:
            raise alignment.misaligned(buffer, self.address, multiple)
        return buffer, self.address

    def region(self, core: Core, nbytes: int) -> Region:
        """Its first `nbytes`, which must start a block."""
        buffer, start = core.ub.buffers.get(self.origin), self.address
        if buffer is None or start % BLOCK:
            buffer, _ = self.locate(core)  # It raises.
        return Region(buffer, start, start + nbytes)


local_tensor = lru_cache(maxsize=1024, typed=True)(LocalTensor)
"""No call changes a tensor, and looking one up costs half as much as making it."""


class GlobalTensor:
    """`address` is a real one, and `origin` is the pointer that the tensor was made from."""

    __slots__ = ("address", "dtype", "origin")

    def __init__(self, address: int, dtype: DType, origin: int) -> None:
        self.address = address
        self.dtype = dtype
        self.origin = origin

    @staticmethod
    def at(address: int, dtype: DType) -> GlobalTensor:
        return GlobalTensor(address, dtype, address)

    def __getitem__(self, offset: int) -> GlobalTensor:
        return GlobalTensor(self.address + offset * self.dtype.itemsize, self.dtype, self.origin)

    def viewed(self, dtype: DType) -> GlobalTensor:
        return GlobalTensor(self.address, dtype, self.origin)

    def locate(self, core: Core, multiple: int = 1) -> tuple[GlobalBuffer, int]:
        buffer = core.memory.nearest(self.origin) or core.memory.table_at(self.origin)
        if buffer is None:
            raise bounds.no_buffer("global memory")
        start = self.address - buffer.address
        if start % multiple:
            raise alignment.misaligned(buffer, start, multiple)
        return buffer, start

    def region(self, core: Core, nbytes: int) -> Region:
        """Its first `nbytes`, which must start an element."""
        buffer, start = self.locate(core, self.dtype.itemsize)
        return Region(buffer, start, start + nbytes)


Tensor = LocalTensor | GlobalTensor
