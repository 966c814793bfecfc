"""Test data that is the same, byte for byte, on any machine and numpy version.

Every element is an integer hash of the seed, the tensor's number and the element's position.
Nothing here may change what a seed gives without a new `VERSION`: fixtures rely on it.
"""

import math
import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, cast

import numpy as np

from ascdiff.common.errors import BadInput, InvalidCase, TooLarge
from ascdiff.spec.blank import LARGEST_REAL, Blank
from ascdiff.spec.torch_values import as_numpy, was_changed_by_torch, without_torch
from ascdiff.spec.values import ordinary
from ascdiff.spec.values.hashing import GOLDEN, generate, mix
from ascdiff.spec.values.mixed import mixed
from ascdiff.spec.values.ordinary import Character
from ascdiff.spec.values.ranges import representable, spread_with_ends
from kernels_py.core.dtypes import BOOL, DTYPES, Array, DType, dtype_named

VERSION = 2
"""In version 1, every seed gave mixed values."""

MAX_BYTES = 2 << 30
"""The most that the tensors of one case may hold, outputs and workspace included."""

MAX_ADDRESSES = 1 << 40
"""The same for a case that runs on addresses alone."""
_MOST_REAL, _ALWAYS_REAL = 64 << 20, 64 << 10

_ELEMENTS = frozenset(DTYPES.values())


def require_version(version: int, origin: object) -> None:
    if not 1 <= version <= VERSION:
        raise BadInput(
            f"{origin}: its inputs come from version {version} of the data generator, and this "
            f"ascdiff has versions 1 to {VERSION}; upgrade ascdiff"
        )


def check_size(nbytes: int, limit: int) -> None:
    if nbytes > limit:
        raise TooLarge(
            f"the case needs at least {nbytes:,} bytes of tensors; "
            f"the limit is {limit / 2**30:g} GiB"
        )


class Data:
    """Makes a case's tensors from its seed. Each call gives different values."""

    def __init__(self, seed: int, limit: int = MAX_BYTES, version: int = VERSION) -> None:
        self._limit = limit
        self._key = mix(seed + GOLDEN)
        self._character = Character.MIXED if version == 1 else ordinary.character_of(seed)
        self._nbytes = 0
        self._made: list[tuple[Array, Callable[[], Array]]] = []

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
        """Values whose character depends on the seed: see `ordinary.Character`.

        `finite` leaves out infinities and NaN. With `low` and `high`, values lie between the two,
        ends included.
        """
        dimensions, element = _shape(shape), _dtype(dtype)
        if (low is None) != (high is None):
            raise ValueError("give both low and high, or neither")
        low, high = without_torch(low), without_torch(high)
        self.reserve(dimensions, element)
        key = self._key = mix(self._key + GOLDEN)
        if 0 in dimensions:
            return np.empty(dimensions, element)
        ends = None if low is None or high is None else representable(element, low, high)
        # A method here would make a cycle, and keep the tensors until the collector runs.
        make = partial(_values, self._character, key, dimensions, element, ends, finite)
        self._made.append((values := make(), make))
        return values

    def was_changed(self, array: Array) -> bool:
        """Whether it lies in a tensor that has been changed in place since it was made."""
        return was_changed_by_torch(array) or any(
            np.may_share_memory(array, made) and made.tobytes() != make().tobytes()
            for made, make in self._made
        )


class DataOnAddresses(Data):
    """For a case that is too large to hold. Its small tensors keep their values."""

    def __init__(self, seed: int, version: int = VERSION) -> None:
        super().__init__(seed, 2 * _MOST_REAL, version)

    def tensor(self, shape: int | Sequence[int], dtype: Any, **ranges: Any) -> Array:
        if self.is_real(shape, dtype):
            return super().tensor(shape, dtype, **ranges)
        self._key = mix(self._key + GOLDEN)
        return cast(Array, Blank(_shape(shape), _dtype(dtype)))

    def reserve(self, shape: int | Sequence[int], dtype: Any) -> None:
        try:
            super().reserve(shape, dtype)
        except TooLarge:
            raise TooLarge("it needs the values of a tensor that is too large to hold") from None

    def is_real(self, shape: int | Sequence[int], dtype: Any) -> bool:
        nbytes = math.prod(_shape(shape)) * _dtype(dtype).itemsize
        return nbytes <= (LARGEST_REAL if self._nbytes < _MOST_REAL else _ALWAYS_REAL)


def _values(
    character: Character,
    key: int,
    dimensions: tuple[int, ...],
    element: DType,
    ends: tuple[Any, Any] | None,
    finite: bool,
) -> Array:
    if character is Character.MIXED:
        convert = (
            partial(spread_with_ends, dtype=element, low=ends[0], high=ends[1])
            if ends
            else partial(mixed, dtype=element, finite=finite)
        )
        values = generate(key, math.prod(dimensions), element, convert)
    elif ends or element == BOOL:
        values = ordinary.bounded(key, dimensions, element, character, *ends or (0, 1))
    else:
        values = ordinary.unbounded(key, dimensions, element, character, finite)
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
        return dtype_named(dtype if isinstance(dtype, str) else np.dtype(as_numpy(dtype)).name)
    except ValueError as error:
        raise InvalidCase(str(error)) from None
