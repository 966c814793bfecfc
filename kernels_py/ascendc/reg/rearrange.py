"""Moving elements between the lanes of registers."""

import numpy as np

from kernels_py.ascendc.lanewise import whole_elements
from kernels_py.ascendc.reg.values import derive, rearranged, validity, written
from kernels_py.ascendc.registry import register_call
from kernels_py.core.aicore import Core
from kernels_py.core.chips import REPEAT
from kernels_py.core.dtypes import U8, UNSIGNED_OF_SIZE, Array, DType
from kernels_py.core.registers import Register

_HALF = REPEAT // 2


@register_call
def Gather(core: Core, dtype: DType, source: Register | None, index: Register | None) -> Register:
    """Lane `i` takes lane `index[i]` of `source`, counting round."""
    size = dtype.itemsize
    lane = UNSIGNED_OF_SIZE[size]
    source, index = written(core, source), written(core, index)
    picks = np.frombuffer(index.data, lane).astype(np.intp) % (REPEAT // size)
    source.live, index.live = max(source.live, int(picks.max() + 1) * size), REPEAT
    defined = None
    if source.valid is not None or index.valid is not None:
        known = whole_elements(validity(index), size).repeat(size)
        defined = validity(source).view(lane)[picks].view(U8) & known
    return derive(core, np.frombuffer(source.data, lane)[picks], defined, (source, index))


@register_call
def Interleave(
    core: Core, dtype: DType, a: Register | None, b: Register | None
) -> tuple[Register, Register]:
    """The lanes a0, b0, a1, b1 and so on, over two registers."""
    lane = UNSIGNED_OF_SIZE[dtype.itemsize]

    def woven(half: slice) -> Register:
        def move(first: Array, second: Array) -> Array:
            lanes = np.empty(REPEAT // lane.itemsize, lane)
            lanes[0::2], lanes[1::2] = first[half].view(lane), second[half].view(lane)
            return lanes

        return rearranged(core, move, (a, b))

    return woven(slice(_HALF)), woven(slice(_HALF, None))


@register_call
def UnPack(core: Core, wide: DType, narrow: DType, source: Register | None, part: str) -> Register:
    """Half of the lanes, each made twice as wide."""
    source = written(core, source)
    half = slice(0, _HALF) if part == "LOWEST" else slice(_HALF, REPEAT)
    source.live = max(source.live, half.stop)
    defined = None
    if source.valid is not None:
        defined = whole_elements(validity(source)[half], narrow.itemsize).repeat(wide.itemsize)
    return derive(core, np.frombuffer(source.data[half], narrow).astype(wide), defined, (source,))
