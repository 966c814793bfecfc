"""A case, with the sizes that follow from it."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from ascdiff.builtin.elements import element_type
from ascdiff.builtin.tiles import ub_bytes
from ascdiff.spec.launch import Case
from kernels_py.core.chips import ASCEND_910B, BLOCK
from kernels_py.core.dtypes import DType
from kernels_py.core.integers import round_up
from kernels_py.kernels.autofuse_broadcast import ELEMENT_TYPES, generator


class Tile(NamedTuple):
    dtype: DType
    src: Sequence[int]
    dst: Sequence[int]
    stride: int
    tmp_bytes: int | None

    @classmethod
    def of(
        cls, dtype: str, src: Sequence[int], dst: Sequence[int], stride: int, tmp_bytes: int | None
    ) -> "Tile":
        return cls(element_type(dtype, ELEMENT_TYPES), src, dst, stride, tmp_bytes)

    @classmethod
    def of_case(cls, case: Case) -> "Tile":
        return cls.of(*(case[field] for field in cls._fields))

    @property
    def src_count(self) -> int:
        return prod(self.src) * self.stride

    @property
    def reserved_scratch(self) -> int:
        return generator.scratch_bytes(self.src, self.dst, self.dtype.itemsize)

    @property
    def scratch(self) -> int:
        return round_up(self.tmp_bytes or self.reserved_scratch, BLOCK)

    @property
    def ub_bytes(self) -> int:
        itemsize = self.dtype.itemsize
        return ub_bytes(self.src_count * itemsize, prod(self.dst) * itemsize, self.scratch)

    @property
    def is_real(self) -> bool:
        return (
            generator.is_generated(self.src, self.dst, self.stride, self.dtype.itemsize)
            and self.scratch >= self.reserved_scratch
            and self.ub_bytes <= ASCEND_910B.tiling_ub_bytes
        )
