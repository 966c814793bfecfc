"""What one lane computes, for the operations that are not simply numpy's."""

from collections.abc import Callable

import ml_dtypes
import numpy as np

from kernels_py.core.dtypes import BF16, F64, FLOATS, I64, UNSIGNED_OF_SIZE, Array, DType
from kernels_py.core.rounding import convert


def maximum(left: Array, right: Array) -> Array:
    """NaN wins, and +0 is above -0."""
    return _extreme(np.maximum, np.bitwise_and, left, right)


def minimum(left: Array, right: Array) -> Array:
    return _extreme(np.minimum, np.bitwise_or, left, right)


def _extreme(pick: np.ufunc, break_tie: np.ufunc, left: Array, right: Array) -> Array:
    picked: Array = pick(left, right)
    if left.dtype not in FLOATS:
        return picked
    bits = UNSIGNED_OF_SIZE[left.itemsize]
    tied = break_tie(left.view(bits), right.view(bits)).view(left.dtype)
    return np.where(left == right, tied, picked)


def row_maxima(table: Array) -> Array:
    """As `maximum`. Of +0 and -0, numpy's own takes either."""
    return _settle_zeros(table.max(axis=1), table, 0.0)


def row_minima(table: Array) -> Array:
    return _settle_zeros(table.min(axis=1), table, -0.0)


def _settle_zeros(best: Array, table: Array, winner: float) -> Array:
    if table.dtype in FLOATS and (tied := best == 0).any():
        wins = (table == 0) & (np.signbit(table) == np.signbit(winner))
        best[tied & wins.any(axis=1)] = winner
    return best


def neutral(kind: str, dtype: DType) -> Array:
    """What a disabled lane counts as in a SUM, a MAX or a MIN."""
    if kind == "SUM":
        return np.zeros((), dtype)
    if dtype in FLOATS:
        return np.array(-np.inf if kind == "MAX" else np.inf, dtype)
    return np.array(np.iinfo(dtype).min if kind == "MAX" else np.iinfo(dtype).max, dtype)


def relu(values: Array) -> Array:
    return np.where(values <= 0, values.dtype.type(0), values)


def leaky_relu(values: Array, slope: Array) -> Array:
    # -0 is scaled too: the vendor's table of edge values gives NaN for it with an infinite slope.
    return np.where(np.signbit(values), values * slope, values)


def divide(dividend: Array, divisor: Array) -> Array:
    if dividend.dtype in FLOATS:
        return dividend / divisor
    # assumptions.INTEGER_DIVISION
    return (dividend - np.fmod(dividend, divisor)) // divisor  # type: ignore[no-any-return]


def multiply_add(a: Array, b: Array, addend: Array) -> Array:
    """Floats are rounded once."""
    dtype = a.dtype
    if dtype not in FLOATS:
        wrapped: Array = a * b + addend
        return wrapped
    product, wide = a.astype(F64) * b.astype(F64), addend.astype(F64)
    total = product + wide
    share = total - product
    error = (product - (total - share)) + (wide - share)
    # Rounding the double to odd keeps a second rounding from seeing a tie that is not there.
    inexact = np.isfinite(total) & (error != 0) & (total.view(I64) & 1 == 0)
    total = np.where(inexact, np.nextafter(total, np.copysign(np.inf, error)), total)
    return narrowed(total, dtype)


def rounded_once(formula: Callable[..., Array]) -> Callable[..., Array]:
    """`formula` worked out in double precision, and then rounded to its operands' type."""

    def compute(*operands: Array) -> Array:
        return narrowed(formula(*[each.astype(F64) for each in operands]), operands[0].dtype)

    return compute


def narrowed(values: Array, dtype: DType) -> Array:
    # numpy would take a double to bfloat16 by way of float, and so round twice.
    if dtype == BF16 and values.dtype == F64:
        return convert(values, dtype, "CAST_RINT")
    return values.astype(dtype, copy=False)


def flushed(values: Array) -> Array:
    """With zeros in place of subnormals."""
    tiny = np.abs(values) < ml_dtypes.finfo(values.dtype).smallest_normal
    return np.where(tiny, np.copysign(values.dtype.type(0), values), values)
