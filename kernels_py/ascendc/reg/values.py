"""Mask registers, and the ways between a register's bytes and arrays of lanes."""

from collections.abc import Callable, Sequence

import numpy as np

from kernels_py.ascendc.lanewise import whole_elements
from kernels_py.core.aicore import Core
from kernels_py.core.checks import undefined
from kernels_py.core.chips import REPEAT
from kernels_py.core.dtypes import BOOL, U8, Array, DType
from kernels_py.core.memory import UNDEFINED
from kernels_py.core.registers import Bytes, Register, Value

_NOTHING = bytes(REPEAT)


class _Leading(dict[int, int]):
    """By lane size: the bytes of the enabled lanes if they lead the register, or else -1."""

    __slots__ = ("bits",)

    def __init__(self, bits: bytes | None) -> None:
        self.bits = bits

    def __missing__(self, size: int) -> int:
        lanes = None if self.bits is None else self.bits[::size].rstrip(b"\0")
        self[size] = nbytes = -1 if lanes is None or 0 in lanes else len(lanes) * size
        return nbytes


class Mask(Value):
    """A bit for each byte of a register, kept as a byte. A lane obeys that of its first byte."""

    __slots__ = ("bits", "leading", "tainted_at", "valid")

    def __init__(
        self,
        bits: bytes,
        valid: Bytes | None = None,
        step: int = 0,
        parents: tuple[Value, ...] = (),
        tainted_at: int | None = None,
    ) -> None:
        self.bits = bits
        self.valid = valid
        self.step = step
        self.parents = parents
        self.tainted_at = tainted_at
        self.holder = None
        self.leading = _Leading(bits if valid is None else None)


def written(core: Core, register: Register | None) -> Register:
    """A register that the kernel never wrote holds undefined data."""
    step = core.run.step
    return register or Register(_NOTHING, _NOTHING, step, tainted_at=step)


def enabled_lanes(core: Core, mask: Mask | None, size: int) -> Array:
    """Whether each lane of `size` bytes is on."""
    if mask is None or (mask.valid is not None and UNDEFINED in mask.valid[::size]):
        raise undefined.in_register(core, mask.tainted_at if mask else None, "the mask")
    return np.frombuffer(mask.bits, BOOL)[::size]


def derive(
    core: Core, data: Array, defined: Array | None, parents: Sequence[Register | Mask]
) -> Register:
    """A new value that was computed from `parents`. `defined` has an entry for each byte."""
    step = core.run.step
    if defined is None or defined.all():
        return Register(data.tobytes(), None, step, tuple(parents))
    tainted = (parent.tainted_at for parent in parents if parent.valid is not None)
    return Register(data.tobytes(), defined.tobytes(), step, tuple(parents), next(tainted, step))


def validity(register: Register) -> Array:
    return np.ones(REPEAT, U8) if register.valid is None else np.frombuffer(register.valid, U8)


def lanewise(
    core: Core,
    dtype: DType,
    compute: Callable[..., Array],
    sources: Sequence[Register | None],
    mask: Mask | None,
    has_result: Callable[..., Array] | None = None,
) -> Register:
    """Disabled lanes become zero. `has_result` tells the lanes where the result is defined."""
    size = dtype.itemsize
    on = enabled_lanes(core, mask, size)
    assert mask is not None
    registers = [written(core, source) for source in sources]
    operands = [np.frombuffer(register.data, dtype) for register in registers]
    defined = has_result(*operands) if has_result else None
    used = len(mask.bits[::size].rstrip(b"\0")) * size
    for register in registers:
        register.live = max(register.live, used)
        if register.valid is not None:
            whole = whole_elements(validity(register), size)
            defined = whole if defined is None else defined & whole
    if defined is not None:
        defined = (defined | ~on).astype(U8).repeat(size)
    result = np.where(on, compute(*operands), dtype.type(0))
    return derive(core, result, defined, [*registers, mask])


def rearranged(
    core: Core, move: Callable[..., Array], sources: Sequence[Register | None], live: int = REPEAT
) -> Register:
    """Bytes moved between lanes: `move` is applied to the data and to its validity alike."""
    registers = [written(core, source) for source in sources]
    for register in registers:
        register.live = max(register.live, live)
    data = move(*[np.frombuffer(register.data, U8) for register in registers])
    if all(register.valid is None for register in registers):
        return derive(core, data, None, registers)
    return derive(core, data, move(*map(validity, registers)).view(U8), registers)
