"""The library's Broadcast. The 910B's is lowered to the instructions that the vendor's issues."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from kernels_py.ascendc.cast import Cast
from kernels_py.ascendc.mask import ResetMask, SetMaskCount, SetMaskNorm, SetVectorMask
from kernels_py.ascendc.pipe import spare_memory
from kernels_py.ascendc.registry import call
from kernels_py.ascendc.strides import (
    BinaryRepeatParams,
    BrcbRepeatParams,
    CopyRepeatParams,
    UnaryRepeatParams,
)
from kernels_py.ascendc.support import supports
from kernels_py.ascendc.sync import PipeBarrier, pass_flag
from kernels_py.ascendc.tensors import LocalTensor
from kernels_py.ascendc.type_sets import MOVED_ON_950
from kernels_py.ascendc.vector.gather_mask import GatherMask, GatherMaskParams
from kernels_py.ascendc.vector.logic import Or
from kernels_py.ascendc.vector.moves import Brcb, Copy, Duplicate
from kernels_py.ascendc.vector.operands import loosely_aligned
from kernels_py.checks import alignment, ranges
from kernels_py.core.aicore import Core
from kernels_py.core.chips import BLOCK, MAX_REPEATS
from kernels_py.core.dtypes import F16, F32, I8, U8, U16, UNSIGNED_OF_SIZE
from kernels_py.core.faults import Fault
from kernels_py.core.integers import batches, ceil_div, round_up, u16
from kernels_py.core.pipes import S, V

_DOCUMENTED_ON_910B = frozenset({I8, U8, F16, F32})
_BROADCAST = supports("Broadcast", on_910b=_DOCUMENTED_ON_910B, on_950=MOVED_ON_950)
_ROWS_PER_REPEAT = 8
_KEEP_ALL = 7


class _Shapes(NamedTuple):
    dst: Sequence[int]
    src: Sequence[int]
    axis: int


@call
def Broadcast(
    core: Core,
    dst: LocalTensor,
    src: LocalTensor,
    dst_shape: Sequence[int],
    src_shape: Sequence[int],
    axis: int,
    scratch: LocalTensor | None = None,
) -> None:
    """Without `scratch` it takes all of the Unified Buffer that is not allocated."""
    dtype, shapes = dst.dtype, _Shapes(dst_shape, src_shape, axis)
    if core.chip.routines_use_registers:
        _BROADCAST.require(core, dtype)
        _in_registers(core, dst, src, shapes)
        return
    if dtype not in _DOCUMENTED_ON_910B:
        if dtype.itemsize not in (2, 4):
            _BROADCAST.require(core, dtype)
        core.run.note("Broadcast gets a type that its page does not list, of a width that it does")
    scratch = scratch or spare_memory(core)
    SetMaskCount()
    if dtype.itemsize == 1:
        _through_half(core, dst, src, shapes, scratch.viewed(F16))
    else:
        _lower(core, dst, src, shapes, scratch.viewed(dtype))
    SetMaskNorm()
    ResetMask()


def _in_registers(core: Core, dst: LocalTensor, src: LocalTensor, shapes: _Shapes) -> None:
    dst_shape, src_shape, _ = shapes
    for before, after in zip(src_shape, dst_shape, strict=True):
        ranges.require("an axis of dstShape", after, 65536)
        if before not in (1, after):
            raise Fault("range", f"an axis of {before} cannot be broadcast to {after}")
    size = dst.dtype.itemsize
    if prod(dst_shape) == prod(src_shape):
        dst_shape = src_shape = (round_up(prod(dst_shape), BLOCK // size),)
    if prod(dst_shape) == 0:
        ranges.note_empty(core)
        return
    write = dst.region(core, prod(dst_shape) * size)
    read = src.region(core, prod(src_shape) * size)
    core.access(V, (read,), write)
    element = UNSIGNED_OF_SIZE[size]
    write.rearrange_from(
        read,
        lambda data: np.broadcast_to(data.view(element).reshape(src_shape), dst_shape).flatten(),
    )


def _through_half(
    core: Core, dst: LocalTensor, src: LocalTensor, shapes: _Shapes, scratch: LocalTensor
) -> None:
    before, after = prod(shapes.src), prod(shapes.dst)
    expanded = scratch[round_up(before, 16)]
    SetVectorMask(F16, "COUNTER", before)
    Cast(scratch, src, "CAST_NONE", None, 1, UnaryRepeatParams(1, 1, 8, 4))
    PipeBarrier("PIPE_V")
    _lower(core, expanded, scratch, shapes, expanded[round_up(after, 16)])
    SetVectorMask(F16, "COUNTER", after)
    Cast(dst, expanded, "CAST_NONE", None, 1, UnaryRepeatParams(1, 1, 4, 8))
    PipeBarrier("PIPE_V")


def _lower(
    core: Core, dst: LocalTensor, src: LocalTensor, shapes: _Shapes, scratch: LocalTensor
) -> None:
    before, after = prod(shapes.src), prod(shapes.dst)
    if before == after:
        SetVectorMask(dst.dtype, "COUNTER", after)
        Copy(dst, src, None, 1, CopyRepeatParams(1, 1, 8, 8))
    elif before == 1:
        _fill(core, dst, src, after)
    elif len(shapes.dst) != 2:
        raise Fault("range", f"it cannot broadcast {tuple(shapes.src)} to {tuple(shapes.dst)}")
    elif shapes.axis == 1:
        _widen_column(dst, src, shapes.dst[0], shapes.dst[1], scratch)
    else:
        _stack_row(dst, src, shapes.dst[0], shapes.dst[1], scratch)
    PipeBarrier("PIPE_V")
    SetMaskCount()


def _fill(core: Core, dst: LocalTensor, src: LocalTensor, count: int) -> None:
    size = dst.dtype.itemsize
    pass_flag("V_S")
    read = loosely_aligned(core, src, size, size)
    core.access(S, (read,), None, by_compiler=core.auto_sync)
    value, defined = read.read().view(dst.dtype)[0], read.defined()
    pass_flag("S_V")
    Duplicate(dst, value, count)
    if defined is not None and count:
        # The kernel never sees this scalar, so an undefined one only travels on.
        filled = dst.region(core, count * size)
        filled.write(filled.read(), np.tile(defined, count))


def _widen_column(
    dst: LocalTensor, src: LocalTensor, rows: int, width: int, scratch: LocalTensor
) -> None:
    """Brcb makes a block of each value, and Copy stretches it. Ragged rows are then packed."""
    size = dst.dtype.itemsize
    block = BLOCK // size
    row_blocks = ceil_div(width, block)
    ragged = width % block != 0
    least = block * block * (1 + ragged * row_blocks)
    if scratch.size < least:
        need = f"{scratch.size * size} bytes of scratch, and needs {least * size}"
        raise Fault("crash", f"it has {need}; with less it divides by zero")
    for row, count in batches(rows, scratch.size // least * block):
        # An even number of repeats keeps the next 16-bit source on a block boundary.
        for repeat, repeats in batches(ceil_div(count, _ROWS_PER_REPEAT), 254 + (size == 4)):
            first = repeat * _ROWS_PER_REPEAT
            Brcb(scratch[first * block], src[row + first], repeats, BrcbRepeatParams(1, 8))
        PipeBarrier("PIPE_V")
        stretched = scratch[count * block] if ragged else dst[row * width]
        SetVectorMask(dst.dtype, "COUNTER", row_blocks * block)
        strides = CopyRepeatParams(1, 0, u16(row_blocks), 1)
        for first, repeats in batches(count, MAX_REPEATS):
            target = stretched[first * row_blocks * block]
            Copy(target, scratch[first * block], None, repeats, strides)
        PipeBarrier("PIPE_V")
        if ragged:
            layout = GatherMaskParams(1, u16(count), u16(row_blocks), 0)
            GatherMask(dst[row * width], stretched, _KEEP_ALL, True, width, layout)
            SetMaskCount()
            PipeBarrier("PIPE_V")


def _stack_row(
    dst: LocalTensor, src: LocalTensor, rows: int, width: int, scratch: LocalTensor
) -> None:
    """Rows are copied by an Or with a block of zeros, eight at a time if they are short."""
    row_bytes = width * dst.dtype.itemsize
    if row_bytes % BLOCK:
        raise alignment.ragged("a row", row_bytes, BLOCK)
    dst, src, zeros = dst.viewed(U16), src.viewed(U16), scratch.viewed(U16)
    pitch, block, row_blocks = row_bytes // 2, BLOCK // 2, row_bytes // BLOCK
    Duplicate(zeros, 0, block)
    PipeBarrier("PIPE_V")
    if row_blocks >= MAX_REPEATS:
        SetMaskCount()
        SetVectorMask(U16, "COUNTER", pitch)
        for row in range(rows):
            Or(dst[row * pitch], src, zeros, None, 1, BinaryRepeatParams(1, 1, 0, 8, 8, 0))
    else:
        strides = BinaryRepeatParams(row_blocks, 0, 0, 1, 1, 0)
        for row, count in batches(rows, _ROWS_PER_REPEAT):
            Or(dst[row * pitch], src, zeros, count * block, row_blocks, strides)
