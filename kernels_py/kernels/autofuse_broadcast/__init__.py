"""Port of graph-autofusion's `broadcast.h`, the Broadcast that its generated kernels call.

Every tile fits the Unified Buffer, so the original's 32-bit arithmetic never wraps.
"""

from collections.abc import Mapping
from typing import Any

from kernels_py import ascendc as ac
from kernels_py.core.dtypes import F16, F32, I8, I16, I32, I64, U8, U16, U32, U64
from kernels_py.kernels.autofuse_broadcast.dispatch import Axes, four_axes, three_axes
from kernels_py.kernels.staged_tile import staged_tile
from kernels_py.kernels.variant import Variant

ELEMENT_TYPES = (F32, F16, I32, U32, I16, U16, I8, U8, I64, U64)
"""The tiling's `elementType` indexes this."""


def autofuse_broadcast(
    x: int, y: int, workspace: int, tiling: Mapping[str, Any], variant: Variant
) -> None:
    dtype = ELEMENT_TYPES[tiling["elementType"]]
    before, after, stride = tiling["srcShape"], tiling["dstShape"], tiling["stride"]
    with staged_tile(x, y, dtype, tiling["srcCount"], tiling["dstCount"]) as (dst, src):
        scratch = ac.InitBuffer(tiling["scratchBytes"])
        if after[3]:
            four_axes(dst, src, before, after, scratch, stride)
        else:
            three_axes(dst, src, Axes(*before[:3]), Axes(*after[:3]), scratch, stride)
