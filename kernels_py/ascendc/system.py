"""What a kernel asks about its core, and its assertions."""

from kernels_py.ascendc.registry import call, query
from kernels_py.core.aicore import CONTROL_AT_ENTRY, FULL_MASK, KEEPS_INFINITY, Core
from kernels_py.core.faults import Fault


@query
def GetBlockIdx(core: Core) -> int:
    return core.index


@query
def GetBlockNum(core: Core) -> int:
    return core.count


@call
def InitSocState(core: Core) -> None:
    reset_modes(core)


@query
def check_assert(core: Core, holds: bool, claim: str) -> None:
    """A port's form of an assertion in its original."""
    if not holds:
        raise Fault("crash", f"assertion failed: {claim}", site=core.run.locate())


def reset_modes(core: Core) -> None:
    core.atomic = core.counter_mode_since = None
    core.mask = FULL_MASK
    core.loops = {}
    if core.chip.resets_control:
        core.control = CONTROL_AT_ENTRY & ~KEEPS_INFINITY | core.control & KEEPS_INFINITY
