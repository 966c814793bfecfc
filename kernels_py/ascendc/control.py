"""The CTRL register, whose bits say what a result does when it overflows."""

import ml_dtypes
import numpy as np

from kernels_py.ascendc.registry import call
from kernels_py.checks import ranges
from kernels_py.core.aicore import CONTROL_AT_ENTRY, KEEPS_INFINITY, Core
from kernels_py.core.dtypes import F32, Array
from kernels_py.core.faults import Fault, NotEmulated

SATURATES_INTEGERS = 1 << 53
CASTS_WRAP = 1 << 59
OVERRIDES_CASTS = 1 << 60
"""While it is set, as it is at entry, a register Cast ignores its own SatMode."""

_ATOMIC_BITS = range(6, 11)
_FLAGS = {"FLOAT": (48, 0), "FLOAT8": (50, 0), "INT": (53, 1), "CAST": (59, 0)}
"""Each SaturationMode's bit, and the value of it that saturates."""


@call
def SetCtrlSpr(core: Core, first: int, last: int, value: int) -> None:
    writable = core.chip.control_bits
    if first in writable and first in _ATOMIC_BITS and last in _ATOMIC_BITS:
        raise NotEmulated("the atomic bits of SetCtrlSpr")
    if first != last or first not in writable:
        raise Fault("range", f"the {core.chip.name} cannot set CTRL[{last}:{first}]")
    ranges.require("the value", value, 1)
    core.control = core.control & ~(1 << first) | value << first


@call
def ResetCtrlSpr(core: Core, first: int, last: int) -> None:
    """The documented default of CTRL[48] is to saturate, whatever it was at entry."""
    ranges.require_feature(core, core.chip.resets_control, "ResetCtrlSpr")
    ranges.require("startBit", first, 63)
    SetCtrlSpr(first, last, (CONTROL_AT_ENTRY & ~KEEPS_INFINITY) >> first & 1)


@call
def GetCtrlSpr(core: Core, first: int, last: int) -> int:
    ranges.require("startBit", first, 63)
    ranges.require("endBit", last, 63, first)
    if core.atomic is not None and first <= _ATOMIC_BITS[-1] and last >= _ATOMIC_BITS[0]:
        raise NotEmulated("the atomic bits of GetCtrlSpr")
    return core.control >> first & (1 << last - first + 1) - 1


@call
def SetSaturationFlag(core: Core, mode: str, saturates: bool) -> None:
    """On the 910B this reaches two bits that SetCtrlSpr cannot."""
    bit, saturating = _flag(core, mode)
    core.control = core.control & ~(1 << bit) | (saturating if saturates else 1 - saturating) << bit


@call
def GetSaturationFlag(core: Core, mode: str) -> bool:
    bit, saturating = _flag(core, mode)
    return core.control >> bit & 1 == saturating


def _flag(core: Core, mode: str) -> tuple[int, int]:
    if mode not in _FLAGS or (mode == "FLOAT8" and not core.chip.has_float8):
        raise Fault("range", f"the {core.chip.name} has no SaturationMode::{mode}")
    return _FLAGS[mode]


def saturates_floats(ctrl: int) -> bool:
    """Whether 16-bit floats saturate, in arithmetic and in casts that follow CTRL."""
    return ctrl & (OVERRIDES_CASTS | KEEPS_INFINITY) == OVERRIDES_CASTS


def saturated(values: Array) -> Array:
    """An infinity becomes the largest number of its sign, and NaN becomes zero."""
    largest = float(ml_dtypes.finfo(values.dtype).max)
    finite: Array = np.nan_to_num(values.astype(F32), posinf=largest, neginf=-largest)
    return finite.astype(values.dtype)
