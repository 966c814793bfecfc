"""What only register calls compute, and which bits of a result depend on undefined operands."""

from collections.abc import Callable

import numpy as np

from kernels_py.ascendc.reg.lanes import (
    UndefinedRule,
    Unpacked,
    all_or_nothing,
    undefined_if_any_is,
    undefined_lanes,
)
from kernels_py.core.chips import REPEAT
from kernels_py.core.dtypes import FLOATS, UNSIGNED_OF_SIZE, Array, DType
from kernels_py.core.rows import NotTogether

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


def undefined_in_place(*operands: Unpacked) -> Array | None:
    if all(each.undefined_bits is None for each in operands):
        return None
    undefined_bits: Array = np.bitwise_or.reduce([each.undefined_or_zeros for each in operands])
    return undefined_bits


def undefined_of_xor(a: Unpacked, b: Unpacked) -> Array | None:
    if a.registers == b.registers:
        return None
    undefined_bits = undefined_in_place(a, b)
    if undefined_bits is not None and len(a.registers[0].data) > REPEAT:
        raise NotTogether  # In some of the rows the two may be one value.
    return undefined_bits


def undefined_unless_decided(deciding_bit: int) -> UndefinedRule:
    """For And, where a defined 0 decides a bit of the result, and Or, where a defined 1 does."""

    def rule(a: Unpacked, b: Unpacked) -> Array | None:
        undefined_bits = undefined_in_place(a, b)
        if undefined_bits is not None:
            for each in (a, b):
                undefined_bits &= each.undefined_or_zeros | (
                    ~each.bits if deciding_bit else each.bits
                )
        return undefined_bits

    return rule


def undefined_of_product(a: Unpacked, b: Unpacked) -> Array | None:
    """An integer times zero is zero. A float may be NaN."""
    corrupted = undefined_lanes(a, b)
    if corrupted is None:
        return None
    if a.values.dtype not in FLOATS:
        for each in (a, b):
            corrupted = corrupted & ((each.bits | each.undefined_or_zeros) != 0)
    return all_or_nothing(corrupted, a.values.itemsize)


def undefined_of_multiply_add(term: Unpacked, a: Unpacked, b: Unpacked) -> Array | None:
    return undefined_if_any_is(term, a._replace(undefined_bits=undefined_of_product(a, b)))


def undefined_of_quotient(dividend: Unpacked, divisor: Unpacked) -> Array | None:
    corrupted = undefined_lanes(dividend, divisor)
    if divisor.values.dtype not in FLOATS:
        # assumptions.INTEGER_DIVISION
        corrupted = divisor.values == 0 if corrupted is None else corrupted | (divisor.values == 0)
    return None if corrupted is None else all_or_nothing(corrupted, divisor.values.itemsize)


def undefined_of_shift(shift: Formula) -> UndefinedRule:
    """Undefined bits move with the rest. A negative distance has no defined result."""

    def rule(source: Unpacked, amounts: Unpacked) -> Array:
        moved = shift(source.undefined_or_zeros.view(source.values.dtype), amounts.values)
        corrupted = (amounts.values < 0) | (amounts.undefined_or_zeros != 0)
        undefined_bits: Array = _bits(moved) | all_or_nothing(corrupted, moved.itemsize)
        return undefined_bits

    return rule


def _bits(values: Array) -> Array:
    return values.view(UNSIGNED_OF_SIZE[values.itemsize])


def _distances(amounts: Array, dtype: DType) -> Array:
    # At the width or beyond, numpy gives what the chip does: zero, or copies of the sign.
    return np.minimum(np.maximum(amounts, 0), 8 * dtype.itemsize).astype(dtype)
