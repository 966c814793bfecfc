"""The broadcasts of up to three axes that a tile is split into."""

from math import prod
from typing import NamedTuple

from ascdiff.builtin.autofuse_broadcast.tile import Tile
from kernels_py.core.chips import BLOCK
from kernels_py.kernels.autofuse_broadcast.dispatch import (
    Axes,
    Growth,
    grows_first_and_third,
    growth,
)


class Step(NamedTuple):
    """One broadcast of up to three axes. A four-axis tile takes two."""

    itemsize: int
    before: Axes
    after: Axes
    stride: int
    scratch: int

    @property
    def growth(self) -> Growth:
        return growth(self.before, self.after)

    @property
    def copies_blocks(self) -> bool:
        """Whether it grows the middle axis by copying blocks, instead of plane by plane."""
        return (
            self.growth is Growth.MIDDLE
            and self.itemsize in (2, 4)
            and self.after.z * self.itemsize <= BLOCK
        )

    @property
    def cost(self) -> int:
        """Its rough cost in simple calls. Only routines that loop over rows or planes count."""
        m, k, _ = self.after
        if self.growth is Growth.LAST:
            return m * (20 if self.itemsize == 8 else int(self.stride > 1))
        if self.growth is Growth.MIDDLE and not self.copies_blocks:
            return m * (16 + k // 2)
        return 0


def grows_second_and_fourth(tile: Tile) -> bool:
    return (
        len(tile.dst) == 4
        and tile.src[1] == tile.src[3] == 1
        and not grows_first_and_third(tile.src, tile.dst)
    )


def halfway_bytes(tile: Tile) -> int:
    return prod(tile.dst) // tile.dst[1] * tile.dtype.itemsize


def steps_of(tile: Tile) -> list[Step]:
    itemsize, scratch = tile.dtype.itemsize, tile.scratch
    if len(tile.dst) < 4:
        return [Step(itemsize, Axes(*tile.src), Axes(*tile.dst), tile.stride, scratch)]
    m, n, k, z = tile.dst
    if grows_second_and_fourth(tile):
        spare = scratch - halfway_bytes(tile)
        return [
            Step(itemsize, Axes(m * k, 1), Axes(m * k, z), tile.stride, spare),
            Step(itemsize, Axes(tile.src[0], 1, k * z), Axes(m, n, k * z), 1, spare),
        ]
    if grows_first_and_third(tile.src, tile.dst):
        return [
            Step(itemsize, Axes(n, 1, z), Axes(n, k, z), 1, scratch),
            Step(itemsize, Axes(1, n * k * z), Axes(m - 1, n * k * z), 1, scratch),
        ]
    return []
