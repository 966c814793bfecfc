"""What a kernel asks about its core, and its assertions."""

import numpy as np

from kernels_py.ascendc.registry import call, query
from kernels_py.core.aicore import CONTROL_AT_ENTRY, FULL_MASK, KEEPS_INFINITY, UNSET, Core
from kernels_py.core.dtypes import F32
from kernels_py.core.faults import Fault

_ONE = np.ones(1, F32)


@query
def GetBlockIdx(core: Core) -> int:
    return core.index


@query
def GetBlockNum(core: Core) -> int:
    return core.count


@query
def GetSystemCycle(core: Core) -> int:
    """It only rises, so that a loop that waits for it ends."""
    core.run.note("GetSystemCycle counts calls here, since the emulator has no time")
    return core.run.step


@query
def GetRuntimeUBSize(core: Core) -> int:
    """The library asks this to find the reserved bytes after it, so they can now be used."""
    start, end = place = core.chip.ub_bytes, core.chip.physical_ub_bytes
    if place not in core.placed:
        core.placed[place] = core.ub.allocate("the reserved memory", start, end, core.run.step)
    return start


@call
def InitSocState(core: Core) -> None:
    reset_modes(core)


@query
def check_assert(core: Core, holds: bool, claim: str) -> None:
    """A port's form of an assertion in its original."""
    if not holds:
        raise Fault("crash", f"assertion failed: {claim}", site=core.run.locate())


@query
def note_stated_size(core: Core) -> None:
    core.run.note("a library routine asserts that a tensor's GetSize is larger than it is")


def reset_modes(core: Core) -> None:
    core.atomic = core.counter_mode_since = None
    core.mask = FULL_MASK
    core.knows_atomic = True
    core.loops = {}
    if core.chip.resets_deq_scale:
        core.special.deq_scale = _ONE
    if core.chip.resets_control:
        core.control = CONTROL_AT_ENTRY & ~KEEPS_INFINITY | core.control & KEEPS_INFINITY


def default_unset_modes(core: Core) -> None:
    """For a port that takes buffers from a TPipe without saying where that is made."""
    if core.mask == UNSET:
        core.mask = FULL_MASK
    if core.counter_mode_since == UNSET:
        core.counter_mode_since = None
    if core.chip.resets_deq_scale and core.special.deq_scale is None:
        core.special.deq_scale = _ONE
