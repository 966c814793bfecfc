"""Gathering elements by their byte offsets."""

from typing import Any

from kernels_py.ascendc.registry import call
from kernels_py.ascendc.strides import BrcbRepeatParams
from kernels_py.ascendc.support import supports
from kernels_py.ascendc.tensors import LocalTensor
from kernels_py.ascendc.type_sets import MOVED_ON_910B, MOVED_ON_950
from kernels_py.ascendc.vector import grid
from kernels_py.ascendc.walk import region_of, walk_lanes
from kernels_py.checks import alignment, ranges, undefined
from kernels_py.core.aicore import Core
from kernels_py.core.chips import BLOCK, BLOCKS_PER_REPEAT, REPEAT
from kernels_py.core.dtypes import I32, I64, U32
from kernels_py.core.pipes import V
from kernels_py.core.regions import Scattered

_GATHERED = supports("Gather", on_910b=MOVED_ON_910B, on_950=MOVED_ON_950)


@call
def Gather(
    core: Core, dst: LocalTensor, src: LocalTensor, offsets: LocalTensor, base: int, *extent: Any
) -> None:
    """Ends with `count`, or with `mask, repeats, dst_repeat_stride`."""
    _GATHERED.require(core, dst.dtype)
    ranges.require("srcBaseAddr", base, ranges.UINT32)
    size = dst.dtype.itemsize
    width = REPEAT // size
    if not (lanes := grid.lanes_of(core, extent, width)):
        return
    stride = extent[2] if len(extent) > 1 else BLOCKS_PER_REPEAT
    if not (walked := walk_lanes(core, (dst,), lanes, BrcbRepeatParams(1, stride))):
        return
    (write,), sharing = walked
    table = region_of(core, offsets, lanes, 1, width * U32.itemsize // BLOCK)
    core.access(V, (table,), None)
    if (defined := table.defined()) is not None:
        undefined.report_use(core, table, defined, "an offset")
        return
    buffer, start = src.locate(core, size)
    # Addresses have 32 bits, so an offset that wrapped steps back.
    starts = (table.read().view(U32) + U32.type(base)).view(I32).astype(I64) + start
    if (misplaced := starts % size).any():
        raise alignment.misaligned(buffer, int(starts[misplaced.argmax()]), size)
    read = Scattered(buffer, starts, size)
    core.access(V, (read, table), write, sharing)
    write.copy_from(read)
