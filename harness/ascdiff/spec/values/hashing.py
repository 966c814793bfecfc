"""SplitMix64, from which every value is made."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from kernels_py.core.dtypes import U64, Array, DType

WORD = 2**64 - 1
GOLDEN = 0x9E37_79B9_7F4A_7C15
_MULTIPLIERS = (0xBF58_476D_1CE4_E5B9, 0x94D0_49BB_1331_11EB)
_CHUNK = 16_384
_RAMP = np.arange(_CHUNK, dtype=U64) * np.uint64(GOLDEN)

_T = TypeVar("_T")


def mix(word: int) -> int:
    """The SplitMix64 finaliser."""
    word &= WORD
    word = (word ^ word >> 30) * _MULTIPLIERS[0] & WORD
    word = (word ^ word >> 27) * _MULTIPLIERS[1] & WORD
    return word ^ word >> 31


def _hashes(first: int, count: int) -> Array:
    """`mix` of `count` words that are `GOLDEN` apart."""
    words: Array = _RAMP[:count] + np.uint64(first & WORD)
    words ^= words >> 30
    words *= _MULTIPLIERS[0]
    words ^= words >> 27
    words *= _MULTIPLIERS[1]
    words ^= words >> 31
    return words


def generate(key: int, count: int, dtype: DType, convert: Callable[[Array], Array]) -> Array:
    """`count` elements, each of which `convert` makes from the hash of its position."""
    values = np.empty(count, dtype)
    for start in range(0, count, _CHUNK):
        length = min(_CHUNK, count - start)
        values[start : start + length] = convert(_hashes(key + start * GOLDEN, length))
    return values


def top_bytes(hashes: Array) -> Array:
    """As indices into a table of 256."""
    return hashes.view(np.uint8)[7::8].astype(np.intp)


class Picker:
    """Makes decisions about a whole tensor. Unlike `random`, it is the same in every Python."""

    def __init__(self, key: int) -> None:
        self._key = ~key

    def pick(self, options: Sequence[_T]) -> _T:
        self._key = mix(self._key + GOLDEN)
        return options[self._key % len(options)]
