"""A case, in the terms of `BroadcastCompute::Compute`."""

from collections.abc import Sequence
from typing import NamedTuple

import ascdiff
from ascdiff.builtin.elements import element_type
from ascdiff.builtin.tiles import ub_bytes
from ascdiff.spec.launch import Case
from kernels_py.core.chips import BLOCK
from kernels_py.core.dtypes import F32, I32, DType
from kernels_py.kernels.atvc_broadcast import ELEMENT_TYPES
from kernels_py.kernels.atvc_broadcast.tiling import BUFFER_CAPS, Pattern

DOCUMENTED_TYPES = (F32, I32)


class Tile(NamedTuple):
    dtype: DType
    pattern: Pattern
    kept: int
    copies: int
    offset: int

    @classmethod
    def of(cls, dtype: str, src: Sequence[int], dst: Sequence[int], offset: int) -> "Tile":
        element = element_type(dtype, ELEMENT_TYPES)
        if len(dst) == 2 and list(src) == [dst[0], 1]:
            return cls(element, Pattern.COLUMN, dst[0], dst[1], offset)
        if len(dst) == 2 and list(src) == [1, dst[1]]:
            return cls(element, Pattern.ROW, dst[1], dst[0], offset)
        raise ascdiff.InvalidCase(
            f"a tile goes from (A, 1) to (A, B) or from (1, A) to (B, A), not from {src} to {dst}"
        )

    @classmethod
    def of_case(cls, case: Case) -> "Tile":
        return cls.of(case["dtype"], case["src"], case["dst"], case["offset"])

    def case(self) -> Case:
        src, dst = self.pattern.shapes(self.kept, self.copies)
        return {"dtype": self.dtype.name, "src": src, "dst": dst, "offset": self.offset}

    @property
    def block(self) -> int:
        return BLOCK // self.dtype.itemsize

    @property
    def buffer_bytes(self) -> tuple[int, int]:
        itemsize = self.dtype.itemsize
        return (self.offset + self.kept) * itemsize, self.kept * self.copies * itemsize

    @property
    def ub_bytes(self) -> int:
        return ub_bytes(*self.buffer_bytes)

    @property
    def is_real(self) -> bool:
        return (
            self.dtype in DOCUMENTED_TYPES
            and self.kept % self.block == self.copies % self.block == self.offset % self.kept == 0
            and max(self.buffer_bytes) <= max(BUFFER_CAPS)
        )
