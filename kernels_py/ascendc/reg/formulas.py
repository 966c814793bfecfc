"""What only register calls compute, and which bits of a result undefined operands spoil."""

from collections.abc import Callable

import numpy as np

from kernels_py.ascendc.reg.lanes import HoleRule, Unpacked, all_or_nothing, undefined_lanes
from kernels_py.core.dtypes import FLOATS, UNSIGNED_OF_SIZE, Array, DType

Formula = Callable[..., Array]


def on_bits(formula: Formula) -> Formula:
    def compute(*operands: Array) -> Array:
        return formula(*map(_bits, operands)).view(operands[0].dtype)

    return compute


def shift_left(values: Array, amounts: Array) -> Array:
    """As documented, and unlike in C++, a signed lane keeps its sign bit."""
    # assumptions.REGISTER_SHIFTS
    shifted: Array = values << _distances(amounts, values.dtype)
    if values.dtype.kind == "u":
        return shifted
    sign = np.iinfo(values.dtype).min
    return np.where(amounts > 8 * values.itemsize, shifted, shifted & ~sign | values & sign)


def shift_right(values: Array, amounts: Array) -> Array:
    shifted: Array = values >> _distances(amounts, values.dtype)
    return shifted


def holes_stay(*operands: Unpacked) -> Array | None:
    if all(each.holes is None for each in operands):
        return None
    holes: Array = np.bitwise_or.reduce([each.holes_or_zeros for each in operands])
    return holes


def holes_of_xor(a: Unpacked, b: Unpacked) -> Array | None:
    return None if a.registers == b.registers else holes_stay(a, b)


def holes_unless_decided(deciding_bit: int) -> HoleRule:
    """For And, where a defined 0 decides a bit of the result, and Or, where a defined 1 does."""

    def rule(a: Unpacked, b: Unpacked) -> Array | None:
        holes = holes_stay(a, b)
        if holes is not None:
            for each in (a, b):
                holes &= each.holes_or_zeros | (~each.bits if deciding_bit else each.bits)
        return holes

    return rule


def holes_of_product(a: Unpacked, b: Unpacked) -> Array | None:
    """An integer times zero is zero. A float may be NaN."""
    spoilt = undefined_lanes(a, b)
    if spoilt is None:
        return None
    if a.values.dtype not in FLOATS:
        for each in (a, b):
            spoilt = spoilt & ((each.bits | each.holes_or_zeros) != 0)
    return all_or_nothing(spoilt, a.values.itemsize)


def holes_of_quotient(dividend: Unpacked, divisor: Unpacked) -> Array | None:
    spoilt = undefined_lanes(dividend, divisor)
    if divisor.values.dtype not in FLOATS:
        # assumptions.INTEGER_DIVISION
        spoilt = divisor.values == 0 if spoilt is None else spoilt | (divisor.values == 0)
    return None if spoilt is None else all_or_nothing(spoilt, divisor.values.itemsize)


def holes_of_shift(shift: Formula) -> HoleRule:
    """Holes move with the bits. A negative distance has no defined result."""

    def rule(source: Unpacked, amounts: Unpacked) -> Array:
        moved = shift(source.holes_or_zeros.view(source.values.dtype), amounts.values)
        spoilt = (amounts.values < 0) | (amounts.holes_or_zeros != 0)
        holes: Array = _bits(moved) | all_or_nothing(spoilt, moved.itemsize)
        return holes

    return rule


def _bits(values: Array) -> Array:
    return values.view(UNSIGNED_OF_SIZE[values.itemsize])


def _distances(amounts: Array, dtype: DType) -> Array:
    # At the width or beyond, numpy gives what the chip does: zero, or copies of the sign.
    return np.minimum(np.maximum(amounts, 0), 8 * dtype.itemsize).astype(dtype)
