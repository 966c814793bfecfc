"""A tensor that has a shape and a dtype and no values, for a case that is too large to hold."""

import math
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from ascdiff.common.errors import TooLarge
from kernels_py.core.dtypes import Array, DType

LARGEST_REAL = 16 << 20
"""In such a case, a tensor of more bytes is blank."""


class Blank(NDArrayOperatorsMixin):
    """Arithmetic, casts, slices and reductions give another, so a simple reference still runs.

    Whatever asks for its values raises `TooLarge`.
    """

    def __init__(self, shape: tuple[int, ...], dtype: Any) -> None:
        self.shape, self.ndim, self.size = shape, len(shape), math.prod(shape)
        self.dtype: DType = np.dtype(dtype)
        self.itemsize = self.dtype.itemsize
        self.nbytes = self.size * self.itemsize

    def __array__(self, *_: object, **__: object) -> NoReturn:
        raise TooLarge("it needs the values of a tensor that is too large to hold")

    def __bool__(self) -> NoReturn:
        self.__array__()

    def __iter__(self) -> NoReturn:
        self.__array__()

    def __len__(self) -> int:
        return self.shape[0]

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **options: Any) -> Any:
        if method != "__call__" or ufunc.signature or ufunc.nout > 1 or "out" in options:
            self.__array__()
        samples = [
            np.ones(1, x.dtype) if isinstance(x, Blank | np.ndarray) else x for x in operands
        ]
        shape = np.broadcast_shapes(*[getattr(each, "shape", ()) for each in operands])
        return Blank(shape, ufunc(*samples, **options).dtype)

    def __getitem__(self, index: Any) -> "Blank":
        parts = index if isinstance(index, tuple) else (index,)
        if not all(each is ... or isinstance(each, int | slice | None) for each in parts):
            self.__array__()
        return Blank(self._view()[index].shape, self.dtype)

    def __setitem__(self, index: Any, value: Any) -> None:
        pass

    def astype(self, dtype: Any, **_: object) -> "Blank":
        return Blank(self.shape, dtype)

    def copy(self) -> "Blank":
        return Blank(self.shape, self.dtype)

    def reshape(self, *shape: Any) -> "Blank":
        return Blank(self._view().reshape(*shape).shape, self.dtype)

    def transpose(self, *axes: Any) -> "Blank":
        return Blank(self._view().transpose(*axes).shape, self.dtype)

    @property
    def T(self) -> "Blank":
        return self.transpose()

    def sum(self, axis: Any = None, **options: Any) -> "Blank":
        return self._reduced("sum", axis, options)

    def mean(self, axis: Any = None, **options: Any) -> "Blank":
        return self._reduced("mean", axis, options)

    def max(self, axis: Any = None, **options: Any) -> "Blank":
        return self._reduced("max", axis, options)

    def min(self, axis: Any = None, **options: Any) -> "Blank":
        return self._reduced("min", axis, options)

    def _reduced(self, name: str, axis: Any, options: dict[str, Any]) -> "Blank":
        keeps = options.pop("keepdims", False)
        sample = getattr(np.ones((2,) * self.ndim, self.dtype), name)(
            axis, keepdims=True, **options
        )
        pairs = zip(self.shape, sample.shape, strict=True)
        return Blank(tuple(own if n > 1 else 1 for own, n in pairs if keeps or n > 1), sample.dtype)

    def _view(self) -> Array:
        """One element, repeated by its strides."""
        return np.broadcast_to(np.zeros((), self.dtype), self.shape)
