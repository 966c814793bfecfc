"""Folding each row of a table of lanes into one value, in the hardware's order."""

from typing import NamedTuple

import numpy as np

from kernels_py.ascendc.lanewise import defined_lanes
from kernels_py.ascendc.vector import grid
from kernels_py.ascendc.vector.formulas import neutral, row_maxima, row_minima
from kernels_py.ascendc.vector.saturation import HALF, HALF_AND_INTEGERS, saturating
from kernels_py.core.aicore import Core
from kernels_py.core.dtypes import U8, UNSIGNED_OF_SIZE, Array, DType
from kernels_py.core.regions import Region

SUM_ORDER = "the order of additions is the documented one; their precision is assumed"


class Folded(NamedTuple):
    values: Array
    defined: Array | None
    lanes: Array
    """For a maximum or a minimum, the first lane of each row that has it."""


def fold(
    core: Core, kind: str, read: Region, dtype: DType, live: Array, total: DType | None = None
) -> Folded:
    """`live` has a row for each result. A sum may be kept in a wider type, `total`."""
    values = read.read().view(dtype)
    defined = defined_lanes((read,), len(values))
    if defined is not None:
        defined = grid.spread(defined, live, 1).all(axis=1).view(U8)
    if kind == "SUM":
        sums = tree_sum(core, grid.spread(values.astype(total or dtype, copy=False), live, 0))
        return Folded(sums, defined, np.zeros(len(live), np.intp))
    best, lanes = extremes(core, kind, grid.spread(values, live, neutral(kind, dtype)), live)
    return Folded(best, defined, lanes)


def extremes(
    core: Core, kind: str, table: Array, live: Array | bool, *, either_zero: bool = False
) -> tuple[Array, Array]:
    """Each row's maximum or minimum, and the first live lane that has it.

    With `either_zero`, the lane of a zero result is the first with a zero of either sign.
    """
    # assumptions.ZEROS_IN_REDUCTIONS
    best = row_maxima(table) if kind == "MAX" else row_minima(table)
    bits = table.dtype if either_zero else UNSIGNED_OF_SIZE[table.itemsize]
    found = (table.view(bits) == best.view(bits)[:, None]) | (table != table)
    return saturating(core, np.asarray, table.dtype, HALF)(best), (live & found).argmax(axis=1)


def add(core: Core, left: Array, right: Array) -> Array:
    # assumptions.SUM_PRECISION
    return saturating(core, np.add, left.dtype, HALF_AND_INTEGERS)(left, right)


def tree_sum(core: Core, table: Array) -> Array:
    """Neighbours are added, and then their sums, along rows whose length is a power of two."""
    while table.shape[1] > 1:
        table = add(core, table[:, 0::2], table[:, 1::2])
    return table[:, 0]
