"""Drawing the sizes of a tile's axes, in rows or in blocks."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from ascdiff.builtin.dice import Dice
from kernels_py.core.chips import ASCEND_910B, BLOCK

ALL_THAT_FITS = ASCEND_910B.ub_bytes // BLOCK
"""Stands for an axis that takes whatever room the others leave."""
LONGEST = ALL_THAT_FITS - 1
"""No axis fits at this size, so it is cut to its longest and leaves the others at their least."""
CLIMB_BYTES = 4
_RUNGS = 256
_SPANS = (17, 20, 25, 32, 48, 64, 100, 160, 280, 512, 1024, 2048, 3072, 4096, ALL_THAT_FITS)

Ladder = Sequence[range]
"""A range of sizes for each value of a byte, in rising order."""


def ladder(edges: Iterable[int], *, weight: int) -> Ladder:
    """Every size can be drawn. `edges` and the large sizes get `weight` rungs each, and sizes up
    to 16 share the rest, the smallest getting most."""
    large = [range(*span) for span in pairwise(_SPANS)]
    large += [range(size, size + 1) for size in (*edges, *[LONGEST, ALL_THAT_FITS] * 4)]
    large *= weight
    left = _RUNGS - len(large)
    small = [int(_SPANS[0] ** (rung / left)) for rung in range(left)]
    rungs = [*(range(size, size + 1) for size in small), *large]
    return sorted(rungs, key=lambda rung: (rung.stop, rung.start))


def climb(dice: Dice, rungs: Ladder) -> int:
    """One size, for `CLIMB_BYTES` of the dice."""
    rung = dice.pick(rungs)
    return dice.size(rung[0], rung[-1])
