"""Rounding floats to the nearest half. numpy does it one at a time, which takes twice as long.

Adding a float that is 2**13 times larger rounds a value to the eleven bits that a half has, and
leaves those at the bottom of the sum. Each addend already has the half's sign and exponent there.
"""

import numpy as np

from kernels_py.core.dtypes import F16, F32, U16, U32, Array

_FEWEST_WORTH_IT = 4096
_FRACTION_BITS = np.array(23, U32)
_QUIET = 1 << 22
"""Of the sums, only a NaN has this bit. One marks each lane that is beyond a half's range."""
_LOWEST, _HIGHEST = 127 - 14, 127 + 15
"""A half's normal exponents, with a float's bias."""


def _addend(sign: int, exponent: int) -> int:
    if exponent > _HIGHEST:
        return 0x7F80_0000 | _QUIET
    exponent = max(exponent, _LOWEST)
    return sign << 31 | exponent + 13 << 23 | sign << 15 | exponent - _LOWEST << 10


_ADDENDS = np.array([_addend(*divmod(top, 256)) for top in range(512)], U32).view(F32)


def nearest_halves(floats: Array) -> Array:
    """The same bits as `astype` gives."""
    if len(floats) < _FEWEST_WORTH_IT:
        return floats.astype(F16)
    sums = _ADDENDS.take((floats.view(U32) >> _FRACTION_BITS).astype(np.intp), mode="wrap")
    sums += floats
    bits = sums.view(U32)
    halves: Array = bits.astype(U16).view(F16)
    # numpy's `max` and comparisons use AVX-512, after which some Xeons run a fifth slower.
    if np.bitwise_or.reduce(bits) & _QUIET:
        beyond = np.flatnonzero(bits & _QUIET)
        halves[beyond] = floats[beyond].astype(F16)
    return halves
