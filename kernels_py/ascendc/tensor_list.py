"""Tensor lists: one table of 64-bit words in global memory.

The first word is the byte offset of the data pointers. Before those, each tensor has a word with
its rank in the low half and a tag in the high half, and then its shape.
"""

from collections.abc import Sequence

import numpy as np

from kernels_py.ascendc.registry import call
from kernels_py.ascendc.scalar import read_pointer
from kernels_py.ascendc.tensors import GlobalTensor
from kernels_py.core.aicore import Core
from kernels_py.core.checks import ranges
from kernels_py.core.integers import u32

_WORD = 8


def tensor_list_table(shapes: Sequence[Sequence[int]], addresses: Sequence[int]) -> bytes:
    descriptors = [
        word for index, shape in enumerate(shapes) for word in (index << 32 | len(shape), *shape)
    ]
    return np.array([_WORD * (1 + len(descriptors)), *descriptors, *addresses], "<u8").tobytes()


@call
def ListSize(core: Core, table: GlobalTensor) -> int:
    return _size(table)


@call
def ListRank(core: Core, table: GlobalTensor) -> int:
    """The first tensor's, which the vendor's reader takes to be that of all."""
    return u32(_word(table, 1))


@call
def ListDimension(core: Core, table: GlobalTensor, index: int, axis: int) -> int:
    ranges.require("the index", index, _size(table) - 1)
    return _word(table, 2 + index * (1 + u32(_word(table, 1))) + axis)


@call
def ListDataPtr(core: Core, table: GlobalTensor, index: int) -> int:
    ranges.require("the index", index, ranges.UINT32)
    return _word(table, _word(table, 0) // _WORD + index)


def _word(table: GlobalTensor, index: int) -> int:
    return read_pointer(table.address + _WORD * index, _WORD)


def _size(table: GlobalTensor) -> int:
    first = _word(table, 1)
    last = _word(table, 0) // _WORD - 1 - u32(first)
    return first >> 32 or (_word(table, last) >> 32) + 1
