"""concat_base.h: two routines that place a dense tile in a wider one, and two accessors."""

from collections.abc import Mapping
from typing import Any, cast

from kernels_py import ascendc as ac
from kernels_py.ascendc import reg
from kernels_py.core.chips import REPEAT
from kernels_py.core.dtypes import I16, I32, U8, U16, U32
from kernels_py.core.integers import u16
from kernels_py.core.registers import Register

INDEX_TYPES = {U8: (U16, I16), U16: (U16, I16), U32: (U32, I32)}
"""For each element type: that of a scatter's indices, and its signed twin, which Arange needs."""


def copy(target: ac.LocalTensor, source: ac.LocalTensor, rows: int, cols: int, pitch: int) -> None:
    """Stream each row through unaligned loads and stores."""
    dtype = source.dtype
    size = dtype.itemsize
    lanes = REPEAT // size
    whole_registers = u16(cols // lanes)
    # The last step is taken even when it has nothing to move.
    steps = [*[lanes] * whole_registers, cols - whole_registers * lanes]
    read, pending = source.address, None
    with reg.scope():
        carried = reg.LoadUnAlignPre(dtype, read)
        for row in range(u16(rows)):
            write = target.address + row * pitch * size
            for step in steps:
                value, carried = reg.LoadUnAlign(dtype, carried, read, step)
                pending = reg.StoreUnAlign(dtype, write, value, pending, step)
                read += step * size
                write += step * size
            pending = reg.StoreUnAlignPost(dtype, write, pending)


def scatter(
    target: ac.LocalTensor, source: ac.LocalTensor, rows: int, cols: int, pitch: int, scatters: int
) -> None:
    """Move each row with a fixed number of scatters, of which only the last may be partial."""
    dtype = source.dtype
    size = dtype.itemsize
    index_type, signed_index_type = INDEX_TYPES[dtype]
    lanes = REPEAT // index_type.itemsize
    tail = cols % lanes or lanes
    read = source.address
    with reg.scope():
        indices = cast("Register", reg.Arange(signed_index_type, 0))
        whole = (lanes, reg.UpdateMask(index_type, lanes))
        steps = [*[whole] * (scatters - 1), (tail, reg.UpdateMask(index_type, tail))]
        carried = reg.LoadUnAlignPre(dtype, read)
        for row in range(u16(rows)):
            write = target.address + row * pitch * size
            for step, mask in steps:
                value, carried = reg.LoadUnAlign(dtype, carried, read, step)
                if size == 1:
                    # A scatter of bytes takes the low one of each 16-bit lane.
                    value = cast("Register", reg.UnPack(U16, U8, value, "LOWEST"))
                reg.Scatter(dtype, write, value, indices, mask)
                read += step * size
                write += step * size


def row_stride(tiling: Mapping[str, Any], index: int, cols: int) -> int:
    return int(tiling["strideList"][index]) if tiling["isNonContiguous"] else cols


def joined_size(tiling: Mapping[str, Any], index: int, inputs: ac.GlobalTensor) -> int:
    """An input's size along the axis that is joined."""
    if tiling["isNonContiguous"]:
        return int(tiling["concatDimList"][index])
    shape = [ac.ListDimension(inputs, index, axis) for axis in range(ac.ListRank(inputs))]
    return int(shape[tiling["dim"]])
