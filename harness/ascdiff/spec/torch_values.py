"""torch's tensors and dtypes as numpy's, and back. Only `to_torch` imports torch."""

import sys
from collections.abc import Mapping
from importlib import import_module
from typing import Any

import numpy as np

from kernels_py.core.dtypes import DType


def as_numpy(value: Any) -> Any:
    """A torch tensor as an array, a torch dtype as numpy's, and anything else as it is."""
    # Whoever has made a tensor has imported torch.
    torch: Any = sys.modules.get("torch")
    if not hasattr(torch, "Tensor"):
        return value
    if isinstance(value, torch.dtype):
        return _dtype(value)
    if not isinstance(value, torch.Tensor):
        return value
    dtype = _dtype(value.dtype)
    if _is_numpys_own(dtype):
        return value.numpy(force=True)
    bits = value.detach().resolve_neg().view(getattr(torch, f"int{8 * dtype.itemsize}"))
    return bits.numpy(force=True).view(dtype)


def without_torch(value: Any) -> Any:
    """`as_numpy` all through dicts and lists. A tensor with no axes becomes a number."""
    return _converted(value) if "torch" in sys.modules else value


def to_torch(array: Any) -> Any:
    """A torch tensor with the array's shape, dtype and bits, also for bfloat16.

    It is a copy, so a reference that changes it in place leaves the array as it was.
    """
    torch = import_module("torch")
    copy = np.array(as_numpy(array), order="C")
    if _is_numpys_own(copy.dtype):
        return torch.from_numpy(copy)
    if not isinstance(dtype := getattr(torch, copy.dtype.name, None), torch.dtype):
        raise TypeError(f"torch has no dtype for {copy.dtype}")
    return torch.from_numpy(copy.view(f"i{copy.itemsize}")).view(dtype)


def was_changed_by_torch(array: Any) -> bool:
    """For an array from `as_numpy`. torch counts the changes that are made to a tensor in place."""
    while isinstance(array, np.ndarray):
        array = array.base
    return hasattr(array, "is_inference") and not array.is_inference() and array._version > 0


def _converted(value: Any) -> Any:
    """The very same object if it holds nothing of torch's, since a port may rely on its class."""
    if isinstance(value, int | float | str | bytes | np.ndarray | np.generic):
        return value
    if isinstance(value, Mapping | list | tuple):
        old = list(value.values() if isinstance(value, Mapping) else value)
        new = [_converted(each) for each in old]
        if all(a is b for a, b in zip(old, new, strict=True)):
            return value
        return dict(zip(value, new, strict=True)) if isinstance(value, Mapping) else new
    converted = as_numpy(value)
    return converted[()] if isinstance(converted, np.ndarray) else converted


def _dtype(dtype: object) -> DType:
    try:
        # ml_dtypes has taught numpy the names of bfloat16 and the 8-bit floats.
        return np.dtype(str(dtype).removeprefix("torch."))
    except TypeError:
        raise TypeError(f"numpy has no dtype for {dtype}") from None


def _is_numpys_own(dtype: DType) -> bool:
    return dtype.type.__module__ == "numpy"
