"""The one address walk of the vector calls: from a count, or a mask and strides, to regions.

Lane `i` of repeat `r` is in block `r * repeat_stride + (i // per_block) * block_stride`.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from kernels_py.ascendc import mask as mask_register
from kernels_py.ascendc.mask import Mask
from kernels_py.ascendc.strides import Strides, require_strides
from kernels_py.ascendc.tensors import LocalTensor
from kernels_py.checks import bounds, ranges
from kernels_py.core.aicore import FULL_MASK, UNSET, Core
from kernels_py.core.chips import BLOCK, MAX_REPEATS, REPEAT
from kernels_py.core.dtypes import Array
from kernels_py.core.regions import Region, Scattered, strided
from kernels_py.core.sharing import Sharing

Extent = tuple[Any, ...]
"""The arguments that end a vector call: `(count,)`, or `(mask, repeats, strides)`."""

_MOST_LANES = 1 << 22


class Lanes(NamedTuple):
    """The lanes that a call works on: `enabled` in each of `repeats`, and then `tail` more."""

    repeats: int
    enabled: int | Array
    """How many leading lanes, or the numbers of the lanes."""
    tail: int = 0

    @property
    def per_repeat(self) -> int:
        return self.enabled if isinstance(self.enabled, int) else len(self.enabled)

    @property
    def span(self) -> int:
        """Lanes from the start of a repeat to its last enabled one."""
        return self.enabled if isinstance(self.enabled, int) else int(self.enabled[-1]) + 1

    @property
    def total(self) -> int:
        return self.repeats * self.per_repeat + self.tail


def walk(
    core: Core, tensors: Sequence[LocalTensor], extent: Extent
) -> tuple[list[Region], Sharing] | None:
    """Each operand's bytes, lane by lane, the destination first. None if no lane is on."""
    if len(extent) > 1:
        mask, repeats, strides = extent
        width = REPEAT // max([tensor.dtype.itemsize for tensor in tensors])
        return walk_lanes(core, tensors, select(core, mask, repeats, width), strides)
    count = extent[0]
    if not begin_count_form(core, count):
        return None
    regions, widest = [], 1
    for tensor in tensors:
        size = tensor.dtype.itemsize
        regions.append(tensor.region(core, count * size))
        if size > widest:
            widest = size
    return regions, Sharing(count, REPEAT // widest)


def begin_count_form(core: Core, count: int) -> bool:
    """Whether there is work to do. On the 910B a count form leaves a full mask in normal mode."""
    if core.chip.calls_set_the_mask:
        core.counter_mode_since, core.mask = None, FULL_MASK
    if not 0 < count <= ranges.INT32:
        ranges.require("count", count, ranges.INT32)
        ranges.note_empty(core)
    return count > 0


def consecutive(count: int, width: int) -> Lanes:
    """The first `count` lanes, in repeats of `width`."""
    repeats, tail = divmod(count, width)
    return Lanes(repeats, width, tail) if repeats else Lanes(1, tail)


def select(core: Core, mask: Mask, repeats: int, width: int) -> Lanes:
    """The lanes of a repeat form whose repeats have `width`."""
    if mask is not None:
        mask_register.load_mask(core, mask, width)
    if core.mask == UNSET or core.counter_mode_since == UNSET:
        mask_register.require_set(core)
    if core.counter_mode_since is None:
        ranges.require_count(core, "repeatTime", repeats, MAX_REPEATS)
        return Lanes(repeats, mask_register.enabled_lanes(core.mask, width))
    return consecutive(mask_register.count(core), width)


def walk_lanes(
    core: Core, tensors: Sequence[LocalTensor], lanes: Lanes, strides: Strides
) -> tuple[list[Region], Sharing] | None:
    total = lanes.total
    if total == 0:
        ranges.note_empty(core)
        return None
    if total > _MOST_LANES:
        raise bounds.too_many_lanes(total)
    blocks = -(-lanes.span * max([tensor.dtype.itemsize for tensor in tensors]) // BLOCK)
    require_strides(core, strides, blocks, lanes.repeats + (lanes.tail > 0))
    operands = len(strides) // 2
    regions = [
        region_of(core, tensor, lanes, strides[position], strides[operands + position])
        for position, tensor in enumerate(tensors)
    ]
    return regions, Sharing(total, lanes.per_repeat)


def region_of(
    core: Core, tensor: LocalTensor, lanes: Lanes, block_stride: int, repeat_stride: int
) -> Region:
    """One operand's bytes, in the simplest form that describes them."""
    buffer, start = tensor.locate(core)
    size = tensor.dtype.itemsize
    repeats, enabled, tail = lanes
    block_step, repeat_step = block_stride * BLOCK, repeat_stride * BLOCK
    if isinstance(enabled, int):
        nbytes = enabled * size
        if block_stride == 1 or nbytes <= BLOCK:
            if repeat_step == nbytes:
                return Region(buffer, start, start + repeats * nbytes + tail * size)
            if not tail:
                return strided(buffer, start, nbytes, (repeats, repeat_step))
        elif not tail and nbytes % BLOCK == 0:
            blocks = (nbytes // BLOCK, block_step)
            return strided(buffer, start, BLOCK, (repeats, repeat_step), blocks)
        enabled = np.arange(enabled)
    elif (block_stride == 1 or lanes.span * size <= BLOCK) and (
        step := _even_step(enabled.tobytes())
    ):
        first = start + int(enabled[0]) * size
        return strided(buffer, first, size, (repeats, repeat_step), (len(enabled), step * size))
    block, within = np.divmod(enabled * size, BLOCK)
    rows = offsets(np.arange(repeats + (tail > 0)), repeat_step)
    starts = rows[:, None] + (offsets(block, block_step) + within)
    return Scattered(buffer, starts.reshape(-1)[: lanes.total] + start, size)


def offsets(rising: Array, stride: int) -> Array:
    """A stride that is never taken may hold anything, even what is too large for numpy."""
    return rising * stride if rising[-1] else rising


@lru_cache(maxsize=1024)
def _even_step(lanes: bytes) -> int:
    """How far apart these lanes are, or 0 if that varies."""
    steps = set(np.diff(np.frombuffer(lanes, np.intp)).tolist())
    return 0 if len(steps) > 1 else max(steps, default=1)
