"""Between registers and arrays of lanes, and the driver of the calls that work lane by lane."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from kernels_py.ascendc.reg.gates import Gate, Mask, gate_of
from kernels_py.ascendc.reg.values import Demand, derive, never_written, row_count, validity
from kernels_py.core.aicore import Core
from kernels_py.core.chips import REPEAT
from kernels_py.core.dtypes import U8, U32, UNSIGNED_OF_SIZE, Array, DType, Scalar, as_element
from kernels_py.core.registers import Register
from kernels_py.core.rows import NotTogether

Operand = Register | tuple[Register | None, Register | None] | None
"""Under RegTraitNumTwo, 64 elements of 64 bits have their low and high words in two registers."""
Result = Register | tuple[Register, Register]


class Unpacked(NamedTuple):
    """What an operand holds, lane by lane."""

    values: Array
    undefined_bits: Array | None
    """For each lane, an unsigned integer with a one in each undefined bit. None if all are zero."""
    registers: tuple[Register, ...] = ()

    @property
    def bits(self) -> Array:
        return self.values.view(UNSIGNED_OF_SIZE[self.values.itemsize])

    @property
    def undefined_or_zeros(self) -> Array:
        return np.zeros_like(self.bits) if self.undefined_bits is None else self.undefined_bits

    @property
    def pitch(self) -> int:
        """The bytes that a lane takes in each of its registers, and its bits in a mask."""
        return self.values.itemsize // len(self.registers)


UndefinedRule = Callable[..., Array | None]
"""From the Unpacked operands to the undefined bits of the result."""


def lanes_of(core: Core, dtype: DType, operand: Operand) -> Unpacked:
    unsigned = UNSIGNED_OF_SIZE[dtype.itemsize]
    if isinstance(operand, tuple):
        low, high = (lanes_of(core, U32, word) for word in operand)
        undefined_bits = None
        if low.undefined_bits is not None or high.undefined_bits is not None:
            undefined_bits = woven(low.undefined_or_zeros, high.undefined_or_zeros).view(unsigned)
        values = woven(low.values, high.values).view(dtype)
        return Unpacked(values, undefined_bits, low.registers + high.registers)
    register = operand or never_written(core, Register)
    undefined_bits = None if register.valid is None else (validity(register) - 1).view(unsigned)
    if register.undefined_bits:
        undefined_bits = np.frombuffer(register.undefined_bits, unsigned)
    return Unpacked(np.frombuffer(register.data, dtype), undefined_bits, (register,))


def elements(value: Scalar | Array, dtype: DType) -> Array:
    """A scalar argument, as one element or as one for each row."""
    return value.astype(dtype) if isinstance(value, np.ndarray) else as_element(value, dtype)


def scalar_lanes(value: Scalar | Array, dtype: DType, count: int) -> Unpacked:
    own = elements(value, dtype)
    return Unpacked(own.repeat(count // len(own)), None)


def woven(evens: Array, odds: Array) -> Array:
    both = np.empty(2 * len(evens), evens.dtype)
    both[0::2], both[1::2] = evens, odds
    return both


def all_or_nothing(undefined: Array, size: int) -> Array:
    """Undefined bits that fill each lane of `size` bytes where `undefined` is true."""
    undefined_bits: Array = -undefined.astype(UNSIGNED_OF_SIZE[size])
    return undefined_bits


def undefined_lanes(*operands: Unpacked) -> Array | None:
    """Whether each lane has an undefined bit in any operand."""
    affected = None
    for each in operands:
        if each.undefined_bits is not None:
            own = each.undefined_bits != 0
            affected = own if affected is None else affected | own
    return affected


def undefined_if_any_is(*operands: Unpacked) -> Array | None:
    corrupted = undefined_lanes(*operands)
    return None if corrupted is None else all_or_nothing(corrupted, operands[0].values.itemsize)


def parents_of(operands: Sequence[Unpacked], mask: Mask | None = None) -> tuple[Register, ...]:
    registers: tuple[Register, ...] = ()
    for each in operands:
        registers += each.registers
    return (*registers, mask) if mask else registers


def gated(values: Array, undefined_bits: Array | None, gate: Gate) -> tuple[Array, Array | None]:
    """Disabled lanes become a defined zero, and those that may be either become undefined."""
    if not gate.all_on:
        values = values.view(UNSIGNED_OF_SIZE[values.itemsize]) * gate.on
        undefined_bits = None if undefined_bits is None else undefined_bits * gate.on
    if gate.unsure is not None:
        unsure = all_or_nothing(gate.unsure, values.itemsize)
        undefined_bits = unsure if undefined_bits is None else undefined_bits | unsure
    return values, undefined_bits


def result_of(
    core: Core,
    values: Array,
    undefined_bits: Array | None,
    parents: tuple[Register, ...],
    demand: Demand | None,
) -> Result:
    """One register, or two if the values fill two."""
    if values.nbytes == REPEAT or values.nbytes == REPEAT * row_count(core):
        if undefined_bits is None:
            return derive(core, Register, values, None, parents, demand)
        # A later shift may move only the defined bits of a byte into another.
        has_mixed_bytes = (bits := undefined_bits.tobytes()).translate(None, b"\0\xff")
        if has_mixed_bytes and values.nbytes > REPEAT:
            raise NotTogether
        result = derive(core, Register, values, undefined_bits.view(U8) == 0, parents, demand)
        result.undefined_bits = bits if has_mixed_bytes else None
        return result

    def word(which: int) -> Register:
        defined = (
            None
            if undefined_bits is None
            else undefined_bits.view(U32)[which::2].copy().view(U8) == 0
        )
        return derive(core, Register, values.view(U32)[which::2], defined, parents, demand)

    return word(0), word(1)


def lanewise(
    core: Core,
    values: Array,
    undefined_bits: Array | None,
    operands: Sequence[Unpacked],
    mask: Mask | None,
) -> Result:
    """The result of a call that made each lane of `values` from that lane of its operands."""
    gate = gate_of(core, mask, len(mask.data) // len(values) if mask else 0)
    values, undefined_bits = gated(values, undefined_bits, gate)
    return result_of(core, values, undefined_bits, parents_of(operands, mask), gate.demand)
