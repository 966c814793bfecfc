"""What lets one function make a register call for one iteration of a loop, or for many.

In a batch a register holds a row of 256 bytes for each iteration, one after another, and a number
such as an address is an array with an entry for each row.
"""

from typing import Any, TypeAlias

import numpy as np

from kernels_py.core.dtypes import U8, U16, Array
from kernels_py.core.validity import Bytes

Numbers: TypeAlias = Any
"""An int, which holds for every row, or an array of them."""


class NotTogether(Exception):
    """A call cannot take these rows at once. It has changed nothing, and gets them one by one."""


class NotInBatch(Exception):
    """Only the kernel's own order of calls can say what happens, as when there is a fault."""


def least(a: Numbers, b: Numbers) -> Numbers:
    if type(a) is type(b) is int:
        return a if a < b else b
    return np.minimum(a, b)


def most(a: Numbers, b: Numbers) -> Numbers:
    if type(a) is type(b) is int:
        return a if a > b else b
    return np.maximum(a, b)


def simplest(numbers: Array) -> Numbers:
    """An int if they are all equal, which is far cheaper to work with."""
    packed = numbers.tobytes()
    return numbers.item(0) if packed == packed[: numbers.itemsize] * len(numbers) else numbers


def everywhere(numbers: Numbers) -> bool:
    if type(numbers) is np.ndarray:
        return bool(np.count_nonzero(numbers) == len(numbers))
    return bool(numbers)


def is_unusual(condition: Numbers) -> bool:
    """Guards a branch that takes only one row."""
    if type(condition) is not np.ndarray:
        return bool(condition)
    if np.count_nonzero(condition):
        raise NotTogether
    return False


def trimmed_lengths(flags: Bytes, width: int) -> Numbers:
    """The length of each row of `width` flags, without the zeros at its end."""
    if len(flags) == width:
        return len(flags.rstrip(b"\0"))
    if 0 not in flags:
        return width
    table = np.frombuffer(flags, U8).reshape(-1, width)
    return (table * np.arange(1, width + 1, dtype=U16)).max(axis=1).astype(np.intp)
