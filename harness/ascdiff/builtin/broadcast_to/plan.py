"""A case, with the tiling that upstream's host gives it."""

from collections.abc import Sequence
from math import prod
from typing import Any, Final, NamedTuple

import ascdiff
from ascdiff.builtin.elements import element_type
from ascdiff.spec.data import MAX_BYTES, check_size
from ascdiff.spec.launch import Case, Reach
from kernels_py.core.chips import ASCEND_950, BLOCK
from kernels_py.core.dtypes import BF16, BOOL, F16, F32, I8, I16, I32, I64, U8, U16, U32, U64, DType
from kernels_py.core.integers import round_up
from kernels_py.kernels.broadcast_to import buffer, shapes, tiling

ELEMENTS = (F32, I32, U32, F16, BF16, I16, U16, U8, I8, BOOL, I64, U64)
UB_BYTES = ASCEND_950.tiling_ub_bytes
CACHE_LINE: Final = 256
SMALLEST_UB = 4 * CACHE_LINE
"""A scaled-down UB is a multiple of this, so its quarters are whole lines, as real ones are."""

_OTHER_KERNELS = {
    buffer.ND_DMA: "multi-axis DMA",
    buffer.LONG_KEPT_ROWS: "long copied rows",
    buffer.LONG_REPEATED_ROWS: "long filled rows",
}


class Plan(NamedTuple):
    dtype: DType
    axes: Sequence[shapes.Axis]
    platform: buffer.Platform
    tiling: dict[str, Any]

    @classmethod
    def of(
        cls,
        dtype: str,
        src: Sequence[int],
        dst: Sequence[int],
        cores: int,
        ub_bytes: int = UB_BYTES,
        cache_line: int = CACHE_LINE,
        tile: bool = False,
    ) -> "Plan":
        element = element_type(dtype, ELEMENTS)
        try:
            axes = shapes.tile_axes(src, dst) if tile else shapes.broadcast_axes(src, dst)
        except ValueError as error:
            raise ascdiff.InvalidCase(str(error)) from None
        check_size(prod(dst) * element.itemsize, MAX_BYTES)
        platform = buffer.Platform(cores, ub_bytes, cache_line)
        elements, key = buffer.choose(axes, element.itemsize, platform)
        if key != buffer.IN_UB:
            raise ascdiff.InvalidCase(
                f"upstream's tiling sends {element} {list(src)} to {list(dst)} on {cores} cores to "
                f"another kernel, that for {_OTHER_KERNELS[key]}"
            )
        fields = tiling.tile(axes, element.itemsize, cores, elements, key)
        return cls(element, axes, platform, fields)

    @classmethod
    def of_case(cls, case: Case) -> "Plan":
        return cls.of(**{name: case[name] for name in case.keys() - {"seed", "chip"}})

    @property
    def padded_row(self) -> int:
        """The elements that a row of the last axis takes in the UB."""
        return round_up(self.axes[-1].size, BLOCK // self.dtype.itemsize)

    @property
    def reach(self) -> Reach:
        cores, ub_bytes, cache_line = self.platform
        if (
            cache_line != CACHE_LINE
            or ub_bytes % SMALLEST_UB
            or cores > max(ASCEND_950.core_counts)
        ):
            return "wide"
        return "real" if ub_bytes == UB_BYTES else "scaled"
