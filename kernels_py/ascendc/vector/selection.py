"""Choosing each lane from one of two sources, by a bit."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from kernels_py.ascendc.lanewise import Operand, require_form
from kernels_py.ascendc.registry import call
from kernels_py.ascendc.strides import BinaryRepeatParams
from kernels_py.ascendc.support import supports
from kernels_py.ascendc.tensors import LocalTensor
from kernels_py.ascendc.type_sets import NUMBERS, REAL
from kernels_py.ascendc.vector import grid
from kernels_py.ascendc.vector.compare import compare_register
from kernels_py.ascendc.vector.operands import pointed_at
from kernels_py.ascendc.vector.scratch import clobber_reserved
from kernels_py.ascendc.walk import walk_lanes
from kernels_py.core.aicore import Core
from kernels_py.core.chips import REPEAT
from kernels_py.core.dtypes import U8, U32, Array, DType, as_element
from kernels_py.core.faults import Fault
from kernels_py.core.pipes import V
from kernels_py.core.regions import Region
from kernels_py.core.special import Contents

_SELECTED = supports("Select", on_910b=REAL, on_950=NUMBERS)
_SAME_BITS, _WITH_SCALAR = "VSEL_CMPMASK_SPR", "VSEL_TENSOR_SCALAR_MODE"


@call
def Select(
    core: Core,
    dst: LocalTensor,
    choices: LocalTensor | None,
    src0: Operand,
    src1: Operand | None,
    mode: str,
    *extent: Any,
) -> None:
    """A set bit takes `src0`. What is None comes from the compare register."""
    require_form(core, _SELECTED, dst.dtype, extent)
    size = dst.dtype.itemsize
    tensors = [each for each in (src0, src1) if isinstance(each, LocalTensor)]
    if len(tensors) == 1 and core.chip.routines_use_registers:
        mode = _WITH_SCALAR
    elif (mode == _WITH_SCALAR) != (len(tensors) == 1):
        given = "a scalar" if len(tensors) == 1 else "two tensors"
        raise Fault("range", f"{mode} is not the mode that selects from {given}")
    prepares = choices is not None and src1 is not None and not core.chip.routines_use_registers
    if prepares and mode != _SAME_BITS:
        clobber_reserved(core, 32 * (size if mode == _WITH_SCALAR else 4))
    if choices is None and mode != _SAME_BITS:
        choices = _addressed_by_register(core)

    width = REPEAT // size
    if not (lanes := grid.lanes_of(core, extent, width)):
        return
    strides = extent[2] if len(extent) > 1 else BinaryRepeatParams()
    if not (walked := walk_lanes(core, (dst, *tensors), lanes, strides)):
        return
    (write, *reads), sharing = walked
    positions = np.flatnonzero(grid.enabled(lanes, width))
    if mode == _SAME_BITS:
        positions %= width
    if choices is None:
        bits, chooser = compare_register(core), []
    else:
        chooser = [choices.region(core, int(positions.max()) // 8 + 1)]
    if prepares and mode == _SAME_BITS:
        # The bits are loaded into the register, and only then comes a barrier.
        core.access(V, tuple(chooser), None)
        core.pipes.barrier(V)
    sharing.sources = len(reads)
    core.access(V, (*reads, *chooser), write, sharing)
    if chooser:
        bits = Contents(chooser[0].read(), chooser[0].defined())

    regions = iter(reads)
    first, second = (_side(core, source, regions, dst.dtype) for source in (src0, src1))
    write.write(*_choose(bits, positions, first, second, size))
    if prepares and len(extent) == 1 and mode != _WITH_SCALAR:
        core.pipes.barrier(V)


def _side(core: Core, source: Operand | None, reads: Iterator[Region], dtype: DType) -> Contents:
    """Every lane of a tensor, which takes the next of `reads`, or one element."""
    if isinstance(source, LocalTensor):
        read = next(reads)
        return Contents(read.read(), read.defined())
    if source is not None:
        return Contents(as_element(source, dtype).view(U8), None)
    data, defined = compare_register(core)
    return Contents(data[: dtype.itemsize], None if defined is None else defined[: dtype.itemsize])


def _choose(
    bits: Contents, positions: Array, first: Contents, second: Contents, size: int
) -> Contents:
    """Only the side that is chosen need be defined."""
    element = f"u{size}"
    chosen = np.unpackbits(bits.data, bitorder="little")[positions].view(np.bool_)
    data = np.where(chosen, first.data.view(element), second.data.view(element)).view(U8)
    if bits.defined is None and first.defined is None and second.defined is None:
        return Contents(data, None)
    one, other = (
        (np.ones(size, U8) if side.defined is None else side.defined).view(element)
        for side in (first, second)
    )
    defined = np.where(chosen, one, other)
    if bits.defined is not None:
        defined *= bits.defined[positions // 8]
    return Contents(data, defined.view(U8))


def _addressed_by_register(core: Core) -> LocalTensor:
    data, defined = compare_register(core)
    if defined is not None and not defined[:4].all():
        raise Fault("uninitialised", "the address in the compare register is undefined data")
    return pointed_at(core, int(data.view(U32)[0]), U8)
