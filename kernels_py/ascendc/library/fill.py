"""Filling global memory with one value, through the part of the Unified Buffer that is spare."""

import numpy as np

from kernels_py.ascendc.data_copy_pad import DataCopyExtParams, DataCopyPad
from kernels_py.ascendc.pipe import spare_memory
from kernels_py.ascendc.registry import call
from kernels_py.ascendc.support import supports
from kernels_py.ascendc.sync import PipeBarrier, pass_flag
from kernels_py.ascendc.tensors import GlobalTensor
from kernels_py.ascendc.type_sets import MOVED_ON_910B, MOVED_ON_950
from kernels_py.ascendc.vector.moves import Duplicate
from kernels_py.checks import ranges
from kernels_py.core.aicore import Core
from kernels_py.core.chips import BLOCK, MAX_REPEATS, REPEAT
from kernels_py.core.dtypes import U8, Scalar, as_element
from kernels_py.core.faults import Fault
from kernels_py.core.integers import batches

_FILLED = supports(
    "InitOutput", "InitGlobalMemory", "Fill", on_910b=MOVED_ON_910B, on_950=MOVED_ON_950
)


def _fill(core: Core, dst: GlobalTensor, count: int, value: Scalar, longest: int) -> None:
    _FILLED.require(core, dst.dtype)
    size = dst.dtype.itemsize
    staging = spare_memory(core).viewed(dst.dtype)
    burst = min(staging.size, longest // size)
    if burst == 0:
        raise Fault("crash", "the buffers leave it none of the Unified Buffer; it divides by zero")
    held = staging.region(core, burst * size)
    filled = as_element(value, dst.dtype).repeat(burst).view(U8)
    # Calls in a row need no flag between them if they have the same value.
    if held.defined() is not None or not np.array_equal(held.read(), filled):
        Duplicate(staging, value, burst)
    pass_flag("V_MTE3")
    for first, length in batches(count, burst):
        DataCopyPad(dst[first], staging, DataCopyExtParams(1, length * size))


@call
def InitOutput(core: Core, dst: GlobalTensor, count: int, value: Scalar) -> None:
    ranges.require("size", count, ranges.UINT32)
    _fill(core, dst, count, value, MAX_REPEATS * BLOCK)


@call
def Fill(core: Core, dst: GlobalTensor, count: int, value: Scalar) -> None:
    ranges.require("size", count, 2**63)
    _fill(core, dst, count, value, MAX_REPEATS * REPEAT)
    PipeBarrier("PIPE_MTE3")


@call
def InitGlobalMemory(core: Core, dst: GlobalTensor, count: int, value: Scalar) -> None:
    Fill(dst, count, value)
