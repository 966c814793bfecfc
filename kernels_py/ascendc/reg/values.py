"""Mask registers, and how a new value inherits what is undefined and passes back what is used."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from kernels_py.ascendc.reg.scopes import outside_scope
from kernels_py.core.aicore import Core
from kernels_py.core.checks import undefined
from kernels_py.core.chips import REPEAT
from kernels_py.core.dtypes import BOOL, U8, Array
from kernels_py.core.memory import UNDEFINED
from kernels_py.core.registers import Bytes, Register, Value

_NOTHING = bytes(REPEAT)

Demand = Callable[[int], int]
"""From how many leading bytes of a result are used, to how many of its sources' that takes."""


class _Leading(dict[int, int]):
    """By lane size: the bytes of the enabled lanes if they lead the register, or else -1."""

    __slots__ = ("bits",)

    def __init__(self, bits: bytes | None) -> None:
        self.bits = bits

    def __missing__(self, size: int) -> int:
        lanes = None if self.bits is None else self.bits[::size].rstrip(b"\0")
        self[size] = nbytes = -1 if lanes is None or 0 in lanes else len(lanes) * size
        return nbytes


class Gate(NamedTuple):
    """A mask, as lanes of one size see it."""

    on: Array
    """True too where the bit is undefined, since such a lane may be on."""
    unsure: Array | None
    all_on: bool
    reach: int
    """The bytes of a register, up to the end of the last lane that is on."""
    size: int

    def demand(self, live: int) -> int:
        return min(live + -live % self.size, self.reach)


class Mask(Value):
    """A bit for each byte of a register, kept as a byte. A lane obeys that of its first byte."""

    __slots__ = ("bits", "gates", "leading", "live", "tainted_at", "valid")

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
        self.live = 0
        self.gates: dict[tuple[int, int], Gate] = {}
        self.leading = _Leading(bits if valid is None else None)
        """Only stores ask for this, so a mask that has an entry has been used."""


def written(core: Core, register: Register | None) -> Register:
    """A register that the kernel never wrote holds undefined data."""
    step = core.run.step
    return register or Register(_NOTHING, _NOTHING, step, tainted_at=step)


def written_mask(core: Core, mask: Mask | None) -> Mask:
    step = core.run.step
    return mask or Mask(_NOTHING, _NOTHING, step, tainted_at=step)


def gate_of(core: Core, mask: Mask | None, size: int, first: int = 0) -> Gate:
    """Lanes of `size` bytes, each obeying the bit of its byte number `first`."""
    if mask is None:
        raise undefined.in_register(core, None, "the mask")
    if (gate := mask.gates.get((size, first))) is None:
        on, unsure = np.frombuffer(mask.bits, BOOL)[first::size], None
        if mask.valid is not None and UNDEFINED in mask.valid[first::size]:
            unsure = ~np.frombuffer(mask.valid, BOOL)[first::size]
            on = on | unsure
        flags = on.tobytes()
        reach = len(flags.rstrip(b"\0")) * size
        gate = mask.gates[size, first] = Gate(on, unsure, 0 not in flags, reach, size)
    return gate


def validity(value: Register | Mask) -> Array:
    return np.ones(REPEAT, U8) if value.valid is None else np.frombuffer(value.valid, U8)


def derive(
    core: Core,
    data: Array,
    defined: Array | None,
    parents: tuple[Register | Mask, ...],
    demand: Demand | None,
) -> Register:
    """A new value that was computed from `parents`. `defined` has an entry for each byte.

    Where `demand` differs between the parents it is None, and the caller uses `pass_back`.
    """
    valid, tainted_at = _taint(core, defined, parents)
    register = Register(data.tobytes(), valid, core.run.step, parents, tainted_at)
    if demand:
        pass_back(core, register, parents, demand)
    return register


def derive_mask(
    core: Core,
    bits: Array,
    defined: Array | None,
    parents: tuple[Register | Mask, ...],
    demand: Demand | None,
) -> Mask:
    valid, tainted_at = _taint(core, defined, parents)
    mask = Mask(bits.tobytes(), valid, core.run.step, parents, tainted_at)
    if demand:
        pass_back(core, mask, parents, demand)
    return mask


def pass_back(
    core: Core,
    result: Register | Mask | tuple[Register, ...],
    sources: Sequence[Register | Mask],
    demand: Demand,
) -> None:
    for value in result if isinstance(result, tuple) else (result,):
        at_exit(core, partial(_pass_back, value, sources, demand))


def at_exit(core: Core, settle: Callable[[], None]) -> None:
    """Which of a value's lanes matter is known only once its scope has stored all that it will."""
    (core.scope or outside_scope()).unsettled.append(settle)


def _pass_back(value: Register | Mask, parents: Sequence[Register | Mask], demand: Demand) -> None:
    live = REPEAT if isinstance(value, Mask) and value.leading else value.live
    if live:
        needed = demand(live)
        for parent in parents:
            if needed > parent.live:
                parent.live = needed


def _taint(
    core: Core, defined: Array | None, parents: Sequence[Register | Mask]
) -> tuple[bytes | None, int | None]:
    if defined is None or (first := (valid := defined.tobytes()).find(UNDEFINED)) < 0:
        return None, None
    # Most parents have over-read lanes, so the likeliest origin is one with a hole in this place.
    origins = [(each.valid[first], each.tainted_at) for each in parents if each.valid is not None]
    return valid, min(origins, key=lambda origin: origin[0])[1] if origins else core.run.step
