"""The host's first two choices: how large a UB buffer is, and which of six kernels runs."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from kernels_py.core.chips import BLOCK
from kernels_py.core.integers import ceil_div, round_down, round_up
from kernels_py.kernels.broadcast_to.shapes import Axis, outer_counts

ND_DMA = 11000
IN_UB = 11001
LONG_KEPT_ROWS = 11002
LONG_REPEATED_ROWS = 11003
FIVE_AXIS_ND_DMA = 11004
IN_UB_SHORT_ROWS = 11005

MAX_BUFFER_ELEMENTS = 0xFF00
SHORT_ROW = 8


class Platform(NamedTuple):
    cores: int
    ub_bytes: int
    cache_line: int


def choose(axes: Sequence[Axis], itemsize: int, platform: Platform) -> tuple[int, int]:
    """The elements in one buffer, and the tiling key before the tile's shape refines it."""
    row, row_repeats = axes[-1]
    line = platform.cache_line // itemsize
    capacity = round_down(platform.ub_bytes, BLOCK) // itemsize
    quarter = capacity // 4
    suits_registers = row >= SHORT_ROW if row_repeats else not _suits_dma(axes, line)

    if suits_registers and (row_repeats or row <= quarter):
        limit = min(quarter, MAX_BUFFER_ELEMENTS)
    elif not row_repeats and row >= quarter:
        limit = min(2 * quarter, MAX_BUFFER_ELEMENTS)
    else:
        limit = capacity
    elements = _buffer_elements(axes, itemsize, platform, limit)

    if row >= elements and not row_repeats:
        return elements, LONG_KEPT_ROWS
    if elements > quarter:
        return elements, ND_DMA
    if row >= elements:
        return elements, LONG_REPEATED_ROWS
    return elements, IN_UB if suits_registers else ND_DMA


def _suits_dma(axes: Sequence[Axis], line: int) -> bool:
    row = axes[-1].size
    if len(axes) == 1 or row >= SHORT_ROW:
        return False
    return (
        row <= 4
        or (row == 5 and axes[-2].size <= SHORT_ROW)
        or (len(axes) > 5 and prod(axis.input_size for axis in axes[-4:]) < line)
    )


def _buffer_elements(axes: Sequence[Axis], itemsize: int, platform: Platform, limit: int) -> int:
    cores, line = platform.cores, platform.cache_line // itemsize
    if len(axes) == 1:
        return _halved(_share(axes[0].size, line, cores), limit)

    # Take in outer axes until the inner ones fill a cache line.
    edge, inner = len(axes) - 1, axes[-1].size
    while inner < line and edge > 0:
        edge -= 1
        inner *= axes[edge].size
    if inner < line:
        return line

    kept, repeated = outer_counts(axes[:edge])
    if edge > 0 and max(kept, repeated) >= cores:
        return _halved(_with_work_to_spare(axes, edge, itemsize, platform, limit), limit)

    busy = cores * 3 // 4
    if max(kept, repeated) >= busy or (repeated <= kept <= cores // 2 and kept * repeated >= busy):
        return min(inner, limit)
    share_all = inner < limit or 2 * max(kept, repeated) <= cores
    return _halved(_share(inner * kept * repeated if share_all else inner, line, cores), limit)


def _with_work_to_spare(
    axes: Sequence[Axis], edge: int, itemsize: int, platform: Platform, limit: int
) -> int:
    """The buffer when the axes before `edge` have more than enough work for every core."""
    cores = platform.cores
    while edge > 0 and max(outer_counts(axes[:edge])) >= cores:
        edge -= 1
    cut, last = axes[edge], axes[-1]
    inner = prod(axis.size for axis in axes[edge + 1 :])
    if inner >= limit:
        return limit
    if not last.repeated and last.size > platform.ub_bytes // itemsize // 4:
        return last.size

    alike = outer_counts(axes[:edge])[cut.repeated]
    step = min(limit // inner, ceil_div(alike * cut.size, cores))
    steps = ceil_div(cut.size, step)
    if step > 1 and steps % cores and cut.size % cores == 0:
        even_steps = cores * ceil_div(steps, fewest_parts(steps, cores))
        if cut.size % even_steps == 0:
            step = cut.size // even_steps
    return round_up(step * inner, platform.cache_line // itemsize)


def _share(elements: int, line: int, cores: int) -> int:
    return ceil_div(ceil_div(elements, line), cores) * line


def _halved(elements: int, limit: int) -> int:
    while elements > limit:
        elements //= 2
    return elements


def fewest_parts(work: int, most: int) -> int:
    """How many parts finish `work` as soon as `most` parts would."""
    return ceil_div(work, ceil_div(work, most))
