"""The mask register that memory-to-memory vector calls read, and its two modes."""

from functools import lru_cache

import numpy as np

from kernels_py.ascendc.registry import call
from kernels_py.checks import ranges, state
from kernels_py.core.aicore import FULL_MASK, UNSET, Core
from kernels_py.core.chips import REPEAT
from kernels_py.core.dtypes import U8, Array, DType
from kernels_py.core.integers import u32, u64

Mask = int | tuple[int, int] | None
"""A count of lanes; the low and the high word; or None to leave the register as it is."""


@call
def SetMaskCount(core: Core) -> None:
    if core.counter_mode_since in (None, UNSET):
        core.counter_mode_since = core.run.step


@call
def SetMaskNorm(core: Core) -> None:
    core.counter_mode_since = None


@call
def ResetMask(core: Core) -> None:
    core.mask = FULL_MASK


@call
def SetVectorMask(core: Core, dtype: DType, mode: str, first: int, low: int | None = None) -> None:
    """`first` is a length or, with `low`, the high word. `mode` does not switch the mode."""
    if low is not None:
        core.mask = u64(first) << 64 | u64(low)
    elif mode == "COUNTER":
        ranges.require("the mask's count", first, ranges.INT32)
        core.mask = first
    else:
        load_mask(core, first, REPEAT // dtype.itemsize)


def load_mask(core: Core, mask: int | tuple[int, int], lanes: int) -> None:
    """What a call with `isSetMask` does first."""
    if isinstance(mask, tuple):
        core.mask = u64(mask[1]) << 64 | u64(mask[0])
        return
    ranges.require("mask", mask, ranges.INT32)
    if core.counter_mode_since not in (None, UNSET):
        core.run.note("in counter mode a mask of n lanes is read as a count of 2^n - 1")
    elif mask > lanes:
        core.run.note("a mask has more lanes than one repeat, and acts as a full one")
    core.mask = FULL_MASK if mask != 64 and (mask == lanes or mask >= 128) else (1 << mask) - 1


def require_set(core: Core) -> None:
    """For a call that reads the mask and its mode. After a report it goes on with the defaults."""
    if core.mask == UNSET:
        state.report_unset(core, "the vector mask", "SetVectorMask")
        core.mask = FULL_MASK
    if core.counter_mode_since == UNSET:
        state.report_unset(core, "the mask mode", "SetMaskNorm")
        core.counter_mode_since = None


def count(core: Core) -> int:
    # assumptions.COUNTER_COPY_TAIL
    return u32(core.mask)


@lru_cache(maxsize=1024)
def enabled_lanes(register: int, lanes: int) -> int | Array:
    """In normal mode: how many lanes are on if they lead, or else their numbers."""
    if register == FULL_MASK:
        return lanes
    # assumptions.MASK_AT_ENTRY
    bits = register & (1 << lanes) - 1
    if bits & (bits + 1) == 0:
        return bits.bit_length()
    octets = np.frombuffer(bits.to_bytes(16, "little"), U8)
    return np.flatnonzero(np.unpackbits(octets, bitorder="little"))
