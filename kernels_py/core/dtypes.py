"""Element types: numpy's, plus bfloat16."""

from typing import Any, TypeAlias

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

DType: TypeAlias = np.dtype[Any]
Array: TypeAlias = NDArray[Any]
Scalar: TypeAlias = int | float | np.generic

BOOL: DType = np.dtype(np.bool_)
I8: DType = np.dtype(np.int8)
U8: DType = np.dtype(np.uint8)
I16: DType = np.dtype(np.int16)
U16: DType = np.dtype(np.uint16)
I32: DType = np.dtype(np.int32)
U32: DType = np.dtype(np.uint32)
I64: DType = np.dtype(np.int64)
U64: DType = np.dtype(np.uint64)
F16: DType = np.dtype(np.float16)
BF16: DType = np.dtype(ml_dtypes.bfloat16)
F32: DType = np.dtype(np.float32)
F64: DType = np.dtype(np.float64)
# Packed two to a byte on the chip, though numpy gives each a byte. Only Cast takes it.
I4: DType = np.dtype(ml_dtypes.int4)

FLOATS = frozenset({F16, BF16, F32, F64})
INTEGERS = frozenset({I8, U8, I16, U16, I32, U32, I64, U64})
UNSIGNED_OF_SIZE = {1: U8, 2: U16, 4: U32, 8: U64}
DTYPES = {
    dtype.name: dtype for dtype in (BOOL, I8, U8, I16, U16, I32, U32, I64, U64, F16, BF16, F32, F64)
}
ALIASES = {"half": F16, "fp16": F16, "bf16": BF16, "float": F32, "fp32": F32}
"""As kernel authors write them. `float` is C++'s, and not numpy's."""


def dtype_named(name: str) -> DType:
    try:
        return (DTYPES | ALIASES)[name.strip().lower()]
    except KeyError:
        raise ValueError(f"unknown dtype {name!r}; choose from {', '.join(DTYPES)}") from None


def as_element(value: Scalar, dtype: DType) -> Array:
    """One element holding `value`, converted as in C++: integers wrap, floats keep their bits."""
    if isinstance(value, int) and dtype.kind in "iu":
        wrapped = value % (1 << 8 * dtype.itemsize)
        return np.array([wrapped], UNSIGNED_OF_SIZE[dtype.itemsize]).view(dtype)
    return np.array([value]).astype(dtype, copy=False)
