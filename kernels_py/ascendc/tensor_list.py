"""Reading a tensor list, whose table `core.tensor_lists` describes."""

from kernels_py.ascendc.registry import call
from kernels_py.ascendc.scalar import read_pointer
from kernels_py.ascendc.tensors import GlobalTensor
from kernels_py.checks import ranges
from kernels_py.core.aicore import Core
from kernels_py.core.integers import u32
from kernels_py.core.tensor_lists import WORD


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
    return _word(table, _word(table, 0) // WORD + index)


def _word(table: GlobalTensor, index: int) -> int:
    return read_pointer(table.address + WORD * index, WORD)


def _size(table: GlobalTensor) -> int:
    first = _word(table, 1)
    last = _word(table, 0) // WORD - 1 - u32(first)
    return first >> 32 or (_word(table, last) >> 32) + 1
