"""ATVC's host tiling for Broadcast, which decides the tiles that the kernel is given."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import groupby
from math import prod

from kernels_py.core.chips import ASCEND_910B, BLOCK
from kernels_py.core.integers import ceil_div, round_down

BUFFER_CAPS = (65_536, 49_152, 32_768)


class Pattern(IntEnum):
    """The values are upstream's pattern IDs."""

    COLUMN = 11
    """(A, 1) to (A, B)."""
    ROW = 20
    """(1, A) to (B, A)."""

    def shapes(self, a: int, b: int) -> tuple[list[int], list[int]]:
        return ([a, 1], [a, b]) if self is Pattern.COLUMN else ([1, a], [b, a])


@dataclass(frozen=True)
class Tiling:
    """A is the kept axis and B the broadcast one. Upstream's field names are in the comments."""

    pattern: Pattern
    buffer_bytes: int  # basicBlock
    tile_a: int  # A2
    tiles_per_load: int  # A12
    loads_per_core: int  # A11
    cores_a: int  # A0
    tile_b: int  # B2
    stores_per_tile: int  # B1
    cores_b: int  # B0


def merge_axes(before: Sequence[int], after: Sequence[int]) -> tuple[Pattern, int, int]:
    """The pattern, then the sizes of A and B."""
    pairs = zip(before, after, strict=True)
    runs = [
        (grows, prod(size for _, size in run))
        for grows, run in groupby(pairs, key=lambda pair: pair[0] != pair[1])
    ]
    if len(runs) != 2:
        raise ValueError("ATVC takes one run of kept axes and one run of broadcast axes")
    sizes = dict(runs)
    return Pattern.ROW if runs[0][0] else Pattern.COLUMN, sizes[False], sizes[True]


def buffer_bytes(buffers: int) -> int:
    share = round_down(ASCEND_910B.tiling_ub_bytes // buffers, BLOCK)
    return next((cap for cap in BUFFER_CAPS if share > cap), share)


def plan(
    before: Sequence[int], after: Sequence[int], itemsize: int, *, cores: int = 48, buffers: int = 4
) -> Tiling:
    """Tiles a broadcast, or raises ValueError where upstream's tiling fails.

    `buffers` is the operator's tensors times `nBufferNum`.
    """
    pattern, a, b = merge_axes(before, after)
    block, capacity = BLOCK // itemsize, buffer_bytes(buffers) // itemsize
    if min(a, b) < block:
        raise ValueError("ATVC needs at least a block along each axis")

    inner, outer = (a, b) if pattern is Pattern.ROW else (b, a)
    inner = min(round_down(inner, block), capacity // block)
    if inner % block:
        raise ValueError("ATVC's tile is not whole blocks at this buffer size")
    outer = round_down(min(outer, capacity // inner), block)
    tile_a, tile_b = (inner, outer) if pattern is Pattern.ROW else (outer, inner)

    # A gets the cores first, and B what is left.
    cores_a = min(ceil_div(a, tile_a), cores)
    cores_b = min(ceil_div(b, tile_b), cores // cores_a)
    tiles_per_load = min(ceil_div(a, tile_a * cores_a), capacity // tile_a)
    loads_per_core = ceil_div(a, tile_a * tiles_per_load * cores_a)
    stores_per_tile = ceil_div(b, tile_b * cores_b)
    return Tiling(
        pattern,
        capacity * itemsize,
        tile_a,
        tiles_per_load,
        loads_per_core,
        ceil_div(a, tile_a * tiles_per_load * loads_per_core),
        tile_b,
        stores_per_tile,
        ceil_div(b, tile_b * stores_per_tile),
    )
