"""Draws each axis freely, then cuts the tile down until it fits the Unified Buffer."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from typing import Any

from hypothesis import strategies as st

from ascdiff.builtin.autofuse_broadcast.tile import Tile
from ascdiff.builtin.tiles import axis_sizes
from kernels_py.core.chips import ASCEND_910B, BLOCK, MAX_REPEATS
from kernels_py.core.dtypes import DType
from kernels_py.kernels.autofuse_broadcast import ELEMENT_TYPES
from kernels_py.kernels.autofuse_broadcast.generator import (
    BASE_SCRATCH_BYTES,
    LAYOUTS,
    call_shapes,
)
from kernels_py.kernels.autofuse_broadcast.rows import BLOCKS_PER_REPEAT
from kernels_py.kernels.autofuse_broadcast.strided import rows_per_pass

UB_BYTES = ASCEND_910B.tiling_ub_bytes
ROWS_THAT_FILL_SCRATCH = (
    BASE_SCRATCH_BYTES // BLOCK,
    *(rows_per_pass(BASE_SCRATCH_BYTES, BLOCK, itemsize) for itemsize in (2, 4)),
)
SIZES = axis_sizes(
    [BLOCKS_PER_REPEAT, MAX_REPEATS, MAX_REPEATS * BLOCKS_PER_REPEAT, *ROWS_THAT_FILL_SCRATCH]
)
SPARE_BLOCKS = st.sampled_from([0] * 40 + [*range(1, 9), *(2**n for n in range(4, 14))] * 2)
"""Scratch that is shared with other operators. The largest takes all that is left."""
EVERY_LAYOUT = ["".join(runs) for rank in (2, 3, 4) for runs in product("KB", repeat=rank)]


def _fitted(tile_of: Callable[[Sequence[int]], Tile], wanted: Sequence[int]) -> Tile:
    """The longest axis gets its wish first, so that long axes keep their edges."""
    tile = tile_of(wanted)
    if tile.ub_bytes <= UB_BYTES:
        return tile
    sizes = [1] * len(wanted)

    def needed(axis: int, size: int) -> int:
        return tile_of([*sizes[:axis], size, *sizes[axis + 1 :]]).ub_bytes

    for axis in sorted(range(len(wanted)), key=lambda axis: -wanted[axis]):
        longer = range(2, wanted[axis] + 1)
        sizes[axis] += bisect_right(longer, UB_BYTES, key=partial(needed, axis))
    return tile_of(sizes)


def _tile(dtype: DType, layout: str, stride: int, trim: int, sizes: Sequence[int]) -> Tile:
    """The last of `sizes` counts blocks, of which the last is `trim` elements short."""
    block = BLOCK // dtype.itemsize
    src, dst = call_shapes(layout, [*sizes[:-1], sizes[-1] * block - trim % block])
    return Tile(dtype, src, dst, stride if layout[-1] == "B" else 1, None)


def _case(tile: Tile, tmp_bytes: int) -> dict[str, Any]:
    case: dict[str, Any] = {"dtype": tile.dtype.name, "src": tile.src, "dst": tile.dst}
    if tile.stride > 1:
        case["stride"] = tile.stride
    tmp_bytes = min(tmp_bytes, tile.scratch + UB_BYTES - tile.ub_bytes)
    if tmp_bytes != tile.scratch:
        case["tmp_bytes"] = tmp_bytes
    return case


@st.composite
def generated(draw: st.DrawFn) -> dict[str, Any]:
    dtype, layout, padding = draw(_GENERATED_KINDS)
    stride = padding * BLOCK // dtype.itemsize or 1
    tile = _fitted(partial(_tile, dtype, layout, stride, 0), [draw(SIZES) for _ in layout])
    return _case(tile, tile.scratch + draw(SPARE_BLOCKS) * BLOCK)


@st.composite
def accepted(draw: st.DrawFn) -> dict[str, Any]:
    dtype, layout = draw(_DTYPES), draw(_ACCEPTED_LAYOUTS)
    tile_of = partial(_tile, dtype, layout, draw(_STRIDES), draw(_TRIMS))
    tile = _fitted(tile_of, [draw(SIZES) for _ in layout])
    scratch_blocks = draw(st.just(tile.scratch // BLOCK) | SIZES)
    return _case(tile, (scratch_blocks + draw(SPARE_BLOCKS)) * BLOCK)


_DTYPES = st.sampled_from(ELEMENT_TYPES)
_GENERATED_KINDS = st.tuples(_DTYPES, st.sampled_from(LAYOUTS), st.sampled_from([0, 0, 1, 1, 2]))
# Most layouts end in an assertion, and KB has the most code that only these cases reach.
_ACCEPTED_LAYOUTS = st.sampled_from([*["KB"] * 40, *[*LAYOUTS, "BB", "BKK"] * 10, *EVERY_LAYOUT])
_STRIDES = st.sampled_from([1] * 20 + [2, 3, 4] * 10 + [*range(5, 34)])
_TRIMS = st.sampled_from([0] * 24 + [*range(1, BLOCK)])
