"""`range`: an argument does not fit its C type or its field, or the chip lacks what it asks."""

from collections.abc import Collection

from kernels_py.core.aicore import Core
from kernels_py.core.dtypes import DType
from kernels_py.core.faults import Fault

UINT8, UINT16, INT32, UINT32 = 2**8 - 1, 2**16 - 1, 2**31 - 1, 2**32 - 1
TWELVE_BITS = 2**12 - 1
_C_TYPES = {UINT8: "uint8_t", UINT16: "uint16_t", UINT32: "uint32_t"}


def require(name: str, value: int, largest: int, smallest: int = 0) -> None:
    if smallest <= value <= largest:
        return
    if largest in _C_TYPES and smallest == 0:
        fate = f"which its {_C_TYPES[largest]} turns into {value & largest}"
    else:
        fate = f"outside {smallest} to {largest}"
    raise Fault("range", f"{name} is {value}, {fate}")


def require_count(core: Core, name: str, value: int, largest: int) -> None:
    """As `require`, for a limit that fuzzing should steer towards."""
    require(name, value, largest)
    core.run.approach(name, value / largest)


def require_stride(core: Core, name: str, value: int, largest: int, steps: int) -> None:
    """A stride matters only if it is taken, so with fewer than two `steps` it is only noted."""
    if steps > 1:
        require_count(core, name, value, largest)
    elif not 0 <= value <= largest:
        core.run.note(f"{name} does not fit its field, in a call that never uses it")


def require_feature(core: Core, present: bool, feature: str) -> None:
    if not present:
        raise Fault("range", f"the {core.chip.name} has no {feature}")


def wrong_dtype(core: Core, dtype: DType, supported: Collection[DType]) -> Fault:
    names = ", ".join(sorted(each.name for each in supported)) or "no type"
    return Fault("range", f"on the {core.chip.name} this call takes {names}, not {dtype.name}")


def note_empty(core: Core) -> None:
    if core.chip.skips_empty_calls:
        core.run.note("a call has a count of zero, which the documents call a no-op")
    else:
        # assumptions.UNSUPPORTED_ARGUMENTS
        chip = core.chip.name
        core.run.note(f"a call has a count of zero, which the {chip} does not promise to skip")
