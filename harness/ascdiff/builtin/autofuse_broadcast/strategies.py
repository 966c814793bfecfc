"""Draws each axis freely, then reduces the tile to fit the Unified Buffer and a limit on cost."""

from bisect import bisect_left
from collections.abc import Sequence
from enum import Enum, auto
from itertools import cycle, product
from math import inf, prod
from typing import NamedTuple

from ascdiff.builtin.autofuse_broadcast.steps import steps_of
from ascdiff.builtin.autofuse_broadcast.tile import Tile
from ascdiff.builtin.byte_choices import ByteChoices, from_bytes
from ascdiff.builtin.tiles.sizes import (
    ALL_THAT_FITS,
    DRAW_SIZE_BYTES,
    LONGEST,
    draw_size,
    size_table,
)
from ascdiff.spec.launch import Case
from kernels_py.core.chips import ASCEND_910B, BLOCK, BLOCKS_PER_REPEAT, MAX_REPEATS
from kernels_py.core.dtypes import DType
from kernels_py.core.integers import round_up
from kernels_py.kernels.autofuse_broadcast import ELEMENT_TYPES
from kernels_py.kernels.autofuse_broadcast.generator import (
    BASE_SCRATCH_BYTES,
    LAYOUTS,
    call_shapes,
)
from kernels_py.kernels.autofuse_broadcast.strided import row_elements, rows_per_pass

_UB_BYTES = ASCEND_910B.tiling_ub_bytes
_PERIODS = (
    MAX_REPEATS,
    MAX_REPEATS * BLOCKS_PER_REPEAT,
    # The rows that fill the usual scratch, for 64-, 32- and 16-bit values.
    BASE_SCRATCH_BYTES // BLOCK,
    *(rows_per_pass(BASE_SCRATCH_BYTES, BLOCK, itemsize) for itemsize in (4, 2)),
)
_EDGES = [
    *(period + past for period in _PERIODS for past in (0, 1)),
    *(MAX_REPEATS - 1, 2 * MAX_REPEATS, 2 * MAX_REPEATS + 1, _PERIODS[1] + BLOCKS_PER_REPEAT + 1),
]
# With more axes, each axis is long less often, so that most tiles stay small.
_OFTEN_LONG, _SELDOM_LONG = size_table(_EDGES, weight=3), size_table(_EDGES, weight=2)
_OFTEN_LONGEST = size_table([*_EDGES, *[LONGEST] * 8], weight=3)
"""For the first kept axis, which most of the header's loops run over."""
_COST_LIMITS = [*[60] * 12, *[600] * 9, *[6000] * 8, 12_000, 12_000, inf]
"""Limits on a case's cost. A long axis is a thousand times slower on some paths than on others."""


class Scratch(Enum):
    RESERVED = auto()
    """What the generator asks for."""
    SHARED = auto()
    """Some blocks more, which another operator asked for."""
    ONE_PASS = auto()
    """Enough more to hold every source value at once."""
    BATCHES = auto()
    """Exactly enough for some batches of rows, whatever the generator would ask for."""
    ANY = auto()
    """Some blocks, whatever the generator would ask for."""


class Plan(NamedTuple):
    """A case without its sizes."""

    dtype: DType
    layout: str
    stride: int
    scratch: Scratch
    trim: int = 0
    """Elements missing from a row's last block."""

    def tile(self, sizes: Sequence[int]) -> Tile:
        """`sizes` has the axes, the last of them in blocks, and then the blocks of scratch."""
        *outer, row_blocks, scratch_blocks = sizes
        itemsize = self.dtype.itemsize
        block = BLOCK // itemsize
        width = row_blocks * block - self.trim % block
        src, dst = call_shapes(self.layout, [*outer, width])
        tile = Tile(self.dtype, src, dst, self.stride if src[-1] < width else 1, None)
        if self.scratch is Scratch.RESERVED:
            return tile
        if self.scratch is Scratch.ONE_PASS:
            values = round_up(prod(src[:-1]), block)
            scratch_blocks = values * row_elements(width, itemsize) // block
        elif self.scratch is Scratch.BATCHES:
            scratch_blocks *= row_elements(width, itemsize)
        reserved = 0 if self.scratch in (Scratch.BATCHES, Scratch.ANY) else tile.reserved_scratch
        return tile._replace(tmp_bytes=reserved + scratch_blocks * BLOCK)

    def fitted(self, wanted: Sequence[int], cost_limit: float) -> Tile:
        """Fits the longest axis first, to keep its boundary size. `ALL_THAT_FITS` comes last."""

        def is_too_much(tile: Tile) -> bool:
            return tile.ub_bytes > _UB_BYTES or sum([s.cost for s in steps_of(tile)]) > cost_limit

        def overflows(size: int) -> bool:
            sizes[axis] = size
            return is_too_much(self.tile(sizes))

        if not is_too_much(tile := self.tile(wanted)):
            return tile
        sizes = [1] * len(wanted)
        for axis in sorted(range(len(wanted)), key=lambda axis: -(wanted[axis] % ALL_THAT_FITS)):
            if overflows(wanted[axis]):
                sizes[axis] = 1 + bisect_left(range(2, wanted[axis]), True, key=overflows)
        return self.tile(sizes)

    def case(self, choices: ByteChoices) -> Case:
        cost_limit = choices.pick(_COST_LIMITS)
        table = _OFTEN_LONG if len(self.layout) == 2 else _SELDOM_LONG
        # Sizes are drawn by role, so that they do not change while the layout shrinks.
        outer = {
            run: cycle([draw_size(choices, first), draw_size(choices, table)])
            for run, first in (("K", _OFTEN_LONGEST), ("B", table))
        }
        axes = [*(next(outer[run]) for run in self.layout[:-1]), draw_size(choices, table)]
        tile = self.fitted([*axes, draw_size(choices, _OFTEN_LONG)], cost_limit)
        case: Case = {"dtype": tile.dtype.name, "src": tile.src, "dst": tile.dst}
        if tile.stride > 1:
            case["stride"] = tile.stride
        if tile.tmp_bytes:
            case["tmp_bytes"] = tile.tmp_bytes
        return case


# Layouts that have several routines are listed twice.
_GENERATED_LAYOUTS = sorted([*LAYOUTS, "KB", "KBK", "KBKB"], key=LAYOUTS.index)
_GENERATED_SCRATCH = [*[Scratch.RESERVED] * 4, Scratch.SHARED, Scratch.ONE_PASS]


def _generated(choices: ByteChoices) -> Case:
    dtype, layout = choices.pick(ELEMENT_TYPES), choices.pick(_GENERATED_LAYOUTS)
    block = BLOCK // dtype.itemsize
    stride = choices.pick((1, 1, block, block, 2 * block))
    return Plan(dtype, layout, stride, choices.pick(_GENERATED_SCRATCH)).case(choices)


# The first three have code that no generated call reaches.
_ACCEPTED_LAYOUTS = [
    *["KB"] * 120,
    *["BB", "BKK"] * 30,
    *sorted(LAYOUTS * 7, key=len),
    # Most of these end in an assertion.
    *("".join(runs) for rank in (2, 3, 4) for runs in product("KB", repeat=rank)),
]
_ACCEPTED_SCRATCH = [Scratch.RESERVED, *[Scratch.ONE_PASS, Scratch.BATCHES] * 2, Scratch.ANY]
_ACCEPTED_STRIDES = sorted([1, 1, 1, 1, 2, 2, 3, 4] * 20 + [*range(5, 45)])


def _accepted(choices: ByteChoices) -> Case:
    dtype, layout = choices.pick(ELEMENT_TYPES), choices.pick(_ACCEPTED_LAYOUTS)
    stride = choices.pick(_ACCEPTED_STRIDES)
    scratch = choices.pick(_ACCEPTED_SCRATCH)
    # Only the routines for a column accept rows that end inside a block. Other layouts get a few
    # such rows, to show that their routines do not.
    trim = choices.chance(0.5 if layout in ("KB", "BB") else 0.2) * choices.pick(range(1, BLOCK))
    return Plan(dtype, layout, stride, scratch, trim).case(choices)


GENERATED = from_bytes(_generated, 5 + 6 * DRAW_SIZE_BYTES)
ACCEPTED = from_bytes(_accepted, 7 + 6 * DRAW_SIZE_BYTES)
