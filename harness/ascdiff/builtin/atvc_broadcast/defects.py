"""The known defects of `broadcast_compute.h`, each with the condition that trips it."""

from collections.abc import Callable

import ascdiff
from ascdiff.builtin.atvc_broadcast.tile import Tile
from ascdiff.spec.launch import Case
from kernels_py.core.chips import MAX_REPEATS
from kernels_py.kernels.atvc_broadcast import VALUES_PER_BRCB
from kernels_py.kernels.atvc_broadcast.tiling import Pattern


def _for_tile(condition: Callable[[Tile], bool]) -> Callable[[Case], bool]:
    return lambda case: condition(Tile.of_case(case))


def _is_ragged(tile: Tile) -> bool:
    if tile.pattern is Pattern.ROW:
        return bool(tile.offset % tile.block or tile.kept % tile.block)
    return bool(tile.offset % tile.block or tile.kept % VALUES_PER_BRCB or tile.copies % tile.block)


KNOWN = (
    ascdiff.Known(
        name="brcb-repeats-overflow",
        summary="(A, 1) to (A, B) with A of 2048 or more overflows Brcb's 8-bit repeat count",
        checks=["range"],
        calls=["Brcb"],
        when=_for_tile(
            lambda tile: (
                tile.pattern is Pattern.COLUMN and tile.kept // VALUES_PER_BRCB > MAX_REPEATS
            )
        ),
    ),
    ascdiff.Known(
        name="column-assumes-32-bits",
        summary="(A, 1) to (A, B) never ends for 16-bit types, and Brcb takes no 8- or 64-bit one",
        checks=["hang", "range"],
        when=_for_tile(lambda tile: tile.pattern is Pattern.COLUMN and tile.dtype.itemsize != 4),
        reachable=False,
    ),
    ascdiff.Known(
        name="ragged-tile",
        summary="sizes and offsets that are not whole blocks are used as if they were",
        checks=["alignment", "overlap", "hang", "uninitialised", "mismatch"],
        when=_for_tile(_is_ragged),
        reachable=False,
    ),
)
