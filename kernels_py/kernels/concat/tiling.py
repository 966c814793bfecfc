"""The host's share: the limits that upstream's tiling keeps to, and the entry's parameters.

The routines move unsigned lanes of one, two or four bytes. An element of eight takes two lanes.
"""

from collections.abc import Sequence
from typing import Any

from kernels_py.core.chips import ASCEND_950, REPEAT
from kernels_py.core.dtypes import DType

MAX_INPUTS = 512
MAX_STRIDED_INPUTS = 32
MAX_BURSTS = 4095
MAX_SCATTERS = 4
_INDEX_BYTES = 1024


def lane_bytes(dtype: DType) -> int:
    return min(dtype.itemsize, 4)


def scatter_lanes(nbytes: int) -> int:
    """The lanes of this size that one scatter moves: as many as a register has indices."""
    return REPEAT // max(nbytes, 2)


def narrowest_scattered(dtype: DType) -> int:
    """In elements. Upstream moves narrower inputs several rows at a time, in another header."""
    return scatter_lanes(lane_bytes(dtype)) // 2 * lane_bytes(dtype) // dtype.itemsize


def buffer_bytes(dtype: DType) -> int:
    """Upstream's tile: input and output are each double-buffered, and indices have 16 bits."""
    lane = lane_bytes(dtype)
    return min((ASCEND_950.tiling_ub_bytes // 2 - _INDEX_BYTES) // lane // 2, 0xFFFF) * lane


def tile(
    dtype: DType,
    rows: int,
    cols: Sequence[int],
    strides: Sequence[int] | None,
    copy_only: bool,
    pitch: int,
    tile_rows: int,
) -> dict[str, Any]:
    lanes = dtype.itemsize // lane_bytes(dtype)
    unused = [0] * (MAX_STRIDED_INPUTS - len(strides or ()))
    return {
        "rows": rows,
        "tileRows": tile_rows,
        "pitch": pitch * lanes,
        "width": sum(cols) * lanes,
        "widestInput": max(cols) * lanes,
        "inputs": len(cols),
        "laneBytes": lane_bytes(dtype),
        "lanesPerElement": lanes,
        "copyOnly": int(copy_only),
        "isNonContiguous": int(strides is not None),
        "dim": 1,
        "strideList": [stride * lanes for stride in strides or ()] + unused,
        "concatDimList": [*cols, *unused] if strides else unused,
    }
