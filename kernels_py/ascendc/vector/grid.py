"""A call's lanes as a table, with a row for each repeat."""

from typing import Any

import numpy as np

from kernels_py.ascendc.walk import Extent, Lanes, begin_count_form, consecutive, select
from kernels_py.core.aicore import Core
from kernels_py.core.dtypes import Array


def lanes_of(core: Core, extent: Extent, width: int) -> Lanes | None:
    """The lanes of either form, or None for a count of zero."""
    if len(extent) > 1:
        return select(core, extent[0], extent[1], width)
    return consecutive(extent[0], width) if begin_count_form(core, extent[0]) else None


def enabled(lanes: Lanes, width: int) -> Array:
    """For each repeat and each of its `width` lanes, whether that lane is on."""
    live = np.zeros((lanes.repeats + (lanes.tail > 0), width), np.bool_)
    columns = slice(lanes.enabled) if isinstance(lanes.enabled, int) else lanes.enabled
    live[: lanes.repeats, columns] = True
    live[lanes.repeats :, : lanes.tail] = True
    return live


def spread(values: Array, live: Array, filler: Any) -> Array:
    """The enabled lanes' `values` in their places, with `filler` in the others."""
    if values.size == live.size:
        return values.reshape(live.shape)
    table = np.full(live.shape, filler, values.dtype)
    table[live] = values
    return table
