"""Drawing the sizes of a tile's axes, in rows or in blocks."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from ascdiff.builtin.byte_choices import ByteChoices
from kernels_py.core.chips import ASCEND_910B, BLOCK

ALL_THAT_FITS = ASCEND_910B.ub_bytes // BLOCK
"""Means that the axis takes all the room that the other axes leave."""
LONGEST = ALL_THAT_FITS - 1
"""Means that the axis is as long as can fit, with the other axes at their smallest."""
DRAW_SIZE_BYTES = 4
_ENTRIES = 256
_SPANS = (17, 20, 25, 32, 48, 64, 100, 160, 280, 512, 1024, 2048, 3072, 4096, ALL_THAT_FITS)

SizeTable = Sequence[range]
"""A range of sizes for each value of a byte, in rising order."""


def size_table(edges: Iterable[int], *, weight: int) -> SizeTable:
    """A table from which every size can be drawn.

    Each of `edges`, and each range of large sizes, gets `weight` entries. Sizes up to 16 share the
    other entries, and smaller sizes get more of them.
    """
    large = [range(*span) for span in pairwise(_SPANS)]
    large += [range(size, size + 1) for size in (*edges, *[LONGEST, ALL_THAT_FITS] * 4)]
    large *= weight
    left = _ENTRIES - len(large)
    small = [int(_SPANS[0] ** (entry / left)) for entry in range(left)]
    entries = [*(range(size, size + 1) for size in small), *large]
    return sorted(entries, key=lambda entry: (entry.stop, entry.start))


def draw_size(choices: ByteChoices, table: SizeTable) -> int:
    """One size. It reads `DRAW_SIZE_BYTES` bytes."""
    entry = choices.pick(table)
    return choices.size(entry[0], entry[-1])
