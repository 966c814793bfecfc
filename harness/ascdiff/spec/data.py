"""Test data that is the same, byte for byte, on any machine and numpy version.

Every element is an integer hash of the seed, the tensor's number and the element's position.
Nothing here may change what a seed gives without a new `VERSION`: fixtures rely on it.
"""

import math
import operator
from collections.abc import Sequence
from functools import cache
from typing import Any

import ml_dtypes
import numpy as np

from ascdiff.common.errors import InvalidCase
from kernels_py.core.dtypes import (
    BF16,
    BOOL,
    DTYPES,
    F16,
    F32,
    F64,
    FLOATS,
    U64,
    UNSIGNED_OF_SIZE,
    Array,
    DType,
    dtype_named,
)

VERSION = 1

MAX_BYTES = 2 << 30
"""The most that the tensors of one case may hold, outputs and workspace included."""

_ELEMENTS = frozenset(DTYPES.values())
_WORD = 2**64 - 1
_GOLDEN = 0x9E37_79B9_7F4A_7C15
_MULTIPLIERS = (0xBF58_476D_1CE4_E5B9, 0x94D0_49BB_1331_11EB)
_CHUNK = 16_384
_RAMP = np.arange(_CHUNK, dtype=U64) * np.uint64(_GOLDEN)
_KINDS = 256
"""Each element is of one of this many kinds, chosen by its hash. Most kinds are ordinary."""
_NARROWER = {F64: (F32, F16, BF16), F32: (F16, BF16), F16: (BF16,), BF16: (F16,)}


def check_size(nbytes: int, limit: int) -> None:
    if nbytes > limit:
        raise InvalidCase(
            f"the case needs at least {nbytes:,} bytes of tensors; "
            f"the limit is {limit / 2**30:g} GiB"
        )


class Data:
    """Makes a case's tensors from its seed. Each call gives different values."""

    def __init__(self, seed: int, limit: int = MAX_BYTES) -> None:
        self._limit = limit
        self._key = _mix(seed + _GOLDEN)
        self._nbytes = 0

    def reserve(self, shape: int | Sequence[int], dtype: Any) -> None:
        """Counts a tensor, such as a large output, against the size limit without making it."""
        self._nbytes += math.prod(_shape(shape)) * _dtype(dtype).itemsize
        check_size(self._nbytes, self._limit)

    def tensor(
        self,
        shape: int | Sequence[int],
        dtype: Any,
        *,
        low: float | None = None,
        high: float | None = None,
        finite: bool = False,
    ) -> Array:
        """Ordinary values mixed with ties, subnormals, extremes, infinities and NaN.

        `finite` leaves out infinities and NaN. With `low` and `high`, values are spread evenly
        between the two instead, ends included.
        """
        dimensions, element = _shape(shape), _dtype(dtype)
        if (low is None) != (high is None):
            raise ValueError("give both low and high, or neither")
        self.reserve(dimensions, element)
        self._key = _mix(self._key + _GOLDEN)
        values = np.empty(math.prod(dimensions), element)
        bits = values.view(UNSIGNED_OF_SIZE[element.itemsize])
        for start in range(0, len(values), _CHUNK):
            part = slice(start, min(start + _CHUNK, len(values)))
            hashes = _hashes(self._key + start * _GOLDEN, part.stop - start)
            if low is not None and high is not None:
                values[part] = _between(hashes, element, low, high)
            else:
                keep, force = _kinds(element, finite)
                kind = hashes.view(np.uint8)[7::8].astype(np.intp)
                if element.itemsize == 8:
                    hashes *= np.uint64(_GOLDEN)  # Frees the top byte from the kind.
                bits[part] = hashes.astype(bits.dtype) & keep.take(kind) | force.take(kind)
        return values.reshape(dimensions)


def _shape(shape: int | Sequence[int]) -> tuple[int, ...]:
    try:
        sizes = tuple(map(operator.index, shape if isinstance(shape, Sequence) else [shape]))
    except TypeError:
        raise InvalidCase(f"{shape!r} is not a shape") from None
    if any(size < 0 for size in sizes):
        raise InvalidCase(f"shape {shape!r} has a negative size")
    return sizes


def _dtype(dtype: Any) -> DType:
    if isinstance(dtype, np.dtype) and dtype in _ELEMENTS:  # Asking for its name is slow.
        return dtype
    try:
        return dtype_named(dtype if isinstance(dtype, str) else np.dtype(dtype).name)
    except ValueError as error:
        raise InvalidCase(str(error)) from None


def _mix(word: int) -> int:
    """The SplitMix64 finaliser."""
    word &= _WORD
    word = (word ^ word >> 30) * _MULTIPLIERS[0] & _WORD
    word = (word ^ word >> 27) * _MULTIPLIERS[1] & _WORD
    return word ^ word >> 31


def _hashes(first: int, count: int) -> Array:
    """`_mix` of `count` words that are `_GOLDEN` apart."""
    words: Array = _RAMP[:count] + np.uint64(first & _WORD)
    words ^= words >> 30
    words *= _MULTIPLIERS[0]
    words ^= words >> 27
    words *= _MULTIPLIERS[1]
    words ^= words >> 31
    return words


def _between(hashes: Array, dtype: DType, low: float, high: float) -> Array:
    low, high = _representable(dtype, low, high)
    edge = hashes >> 58
    values: Array
    if dtype in FLOATS:
        # Only IEEE-exact operations, which every machine rounds alike.
        fraction = (hashes & 2**53 - 1).astype(F64) / 2**53
        values = np.clip(low * (1 - fraction) + high * fraction, low, high)
        values[edge == 2] = min(max(0.0, low), high)
    else:
        span = int(high - low + 1)
        values = (hashes % span if span <= _WORD else hashes) + np.uint64(int(low) & _WORD)
        low, high = int(low) & _WORD, int(high) & _WORD
    values[edge == 0], values[edge == 1] = low, high
    converted: Array = values.astype(dtype)
    return converted


@cache
def _representable(dtype: DType, low: float, high: float) -> tuple[float, float]:
    """The smallest and largest values of `dtype` within the range."""
    if dtype in FLOATS:
        most = float(ml_dtypes.finfo(dtype).max)
        ends = np.clip([low, high], -most, most).astype(dtype)
        inward = np.nextafter(ends, np.array([most, -most], dtype))
        first = float(ends[0] if float(ends[0]) >= low else inward[0])
        last = float(ends[1] if float(ends[1]) <= high else inward[1])
    else:
        least, most = (0, 1) if dtype == BOOL else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        first, last = math.ceil(max(low, least)), math.floor(min(high, most))
    if not low <= first <= last <= high:
        raise InvalidCase(f"no {dtype.name} lies between {low} and {high}")
    return first, last


@cache
def _kinds(dtype: DType, finite: bool) -> tuple[Array, Array]:
    """For each kind of element, the random bits that it keeps and the bits that it sets."""
    every = 2 ** (8 * dtype.itemsize) - 1
    sign = every // 2 + 1
    if dtype in FLOATS:
        kinds = _float_kinds(dtype, finite)
    elif dtype == BOOL:
        kinds = [(1, 0)] * _KINDS
    else:
        kinds = [(0, edge) for edge in (0, 1, every, sign, sign - 1)] + [(0xFF, 0)] * 3
        kinds += [(every, 0)] * (_KINDS - len(kinds))
    keep, force = np.array(kinds, UNSIGNED_OF_SIZE[dtype.itemsize]).T
    return keep.copy(), force.copy()


def _float_kinds(dtype: DType, finite: bool) -> list[tuple[int, int]]:
    own = ml_dtypes.finfo(dtype)
    sign, fraction, bias = 1 << own.bits - 1, (1 << own.nmant) - 1, own.maxexp - 1

    def power(exponent: int) -> int:
        return exponent + bias << own.nmant

    def near(exponent: int) -> tuple[int, int]:
        return sign | fraction, power(exponent)

    def tie(exponent: int, kept: int, nudge: int = 0) -> tuple[int, int]:
        """Halfway between two values that have `kept` bits of fraction, or just beside."""
        dropped = own.nmant - kept
        return sign | fraction >> dropped << dropped, power(exponent) + (1 << dropped - 1) + nudge

    infinity, quiet = power(bias + 1), 1 << own.nmant - 1
    # Zero, one, and the smallest and largest subnormals and normals, with either sign.
    edges = [0, 0, power(0), 1, fraction, fraction + 1, infinity - 1]
    kinds = [(sign | fraction, 0)] * 2 + [near(bias), near(1 - bias)]
    if not finite:
        edges += [infinity, infinity, infinity | quiet, infinity | 1]
        kinds += [(sign | fraction, infinity | quiet)]
    for narrow in map(ml_dtypes.finfo, _NARROWER[dtype]):
        top, bottom = narrow.maxexp - 1, narrow.minexp
        if narrow.nmant < own.nmant:
            kinds += [tie(exponent, narrow.nmant) for exponent in range(-3, 5)]
            kinds += [tie(0, narrow.nmant, nudge) for nudge in (-1, 1)]
            if top <= bias:
                overflow = power(top + 1) - (1 << own.nmant - narrow.nmant - 1)
                edges += [overflow, overflow - 1]
        if top < bias:
            underflow = power(bottom - narrow.nmant - 1)
            edges += [underflow, underflow + 1, power(top + 1) - 1]
            kinds += [near(top + 1), near(top), near(bottom - 1), near(bottom - narrow.nmant)]
            kinds += [tie(bottom - shift, min(narrow.nmant, own.nmant) - shift) for shift in (1, 4)]
    kinds += [tie(exponent, exponent) for exponent in range(3)]  # Halfway between integers.
    kinds += [(sign, edge) for edge in edges]
    kinds += [near(exponent * (bias - 1) // 4) for exponent in (-4, -3, -2, 2, 3, 4)]
    return kinds + [near(kind % 16 - 7) for kind in range(_KINDS - len(kinds))]
