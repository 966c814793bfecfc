"""Rounding floats to the nearest half. numpy does it one at a time, which takes twice as long.

Adding a float that is 2**13 times larger rounds a value to the eleven bits that a half has, and
leaves those at the bottom of the sum. Each addend already has the half's sign and exponent there.
"""

import numpy as np

from kernels_py.core.dtypes import F16, F32, U16, U32, Array

_FEWEST_WORTH_IT = 4096
_FRACTION_BITS = np.array(23, U32)
_LOWEST, _HIGHEST = 127 - 14, 127 + 15
"""A half's normal exponents, with a float's bias."""


def _addend(sign: int, exponent: int) -> int:
    if exponent > _HIGHEST:
        return 0x7F80_0000  # Infinity, which marks the lane.
    exponent = max(exponent, _LOWEST)
    return sign << 31 | exponent + 13 << 23 | sign << 15 | exponent - _LOWEST << 10


_ADDENDS = np.array([_addend(*divmod(top, 256)) for top in range(512)], U32).view(F32)


def nearest_halves(floats: Array) -> Array:
    """The same bits as `astype` gives."""
    if len(floats) < _FEWEST_WORTH_IT:
        return floats.astype(F16)
    sums = _ADDENDS.take((floats.view(U32) >> _FRACTION_BITS).astype(np.intp), mode="wrap")
    sums += floats
    halves: Array = sums.view(U32).astype(U16).view(F16)
    if not np.maximum.reduce(sums) < np.inf:
        beyond = np.flatnonzero(~np.isfinite(sums))
        halves[beyond] = floats[beyond].astype(F16)
    return halves
