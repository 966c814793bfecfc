"""The host's share: cut the output into tiles that fit a buffer, and deal them to the cores.

A tile is a slice of one axis, which upstream calls U, with all of every later axis. The earlier
axes are counted in two indices: A for the kept ones, B for the repeated ones.
"""

from collections.abc import Sequence
from typing import Any

from kernels_py.core.chips import BLOCK, REPEAT
from kernels_py.core.dtypes import F32, I32, U8, U16, U32, U64, UNSIGNED_OF_SIZE, DType
from kernels_py.core.integers import ceil_div, round_up, u32
from kernels_py.kernels.broadcast_to import buffer
from kernels_py.kernels.broadcast_to.buffer import fewest_parts
from kernels_py.kernels.broadcast_to.shapes import Axis, outer_counts

A, B, U = range(3)
"""Values of `blockAxis`."""
UNSPLIT, SPLIT_B, SPLIT_U = range(3)
"""Values of `doubleMode`, the second split."""
DMA_AXES = 5
ELEMENT_TYPES = (U8, U16, U32, I32, F32, U64)


def element_type(dtype: DType) -> int:
    """Which of `ELEMENT_TYPES` upstream instantiates the kernel with for these elements."""
    return ELEMENT_TYPES.index(dtype if dtype.itemsize == 4 else UNSIGNED_OF_SIZE[dtype.itemsize])


def tile(
    axes: Sequence[Axis], itemsize: int, cores: int, elements: int, key: int
) -> dict[str, Any]:
    """BroadcastToTilingData, from the buffer size and key that `buffer.choose` gives."""
    cut, step = cut_point(axes, itemsize, elements, key)
    inner, last = axes[cut:], axes[-1]
    if len(inner) == DMA_AXES:
        key = buffer.FIVE_AXIS_ND_DMA
    elif key == buffer.IN_UB and len(inner) > 1 and not last.repeated:
        fits_register = axes[-2].size * round_up(last.size * itemsize, BLOCK) <= REPEAT
        key = buffer.IN_UB_SHORT_ROWS if fits_register else key

    fields = _layout(axes, cut, step) | _deal(axes, cut, step, cores)
    if key == buffer.IN_UB:
        loads_once = fields["ntcALen"] == 1 and (axes[cut].repeated or step >= fields["ntcULen"])
    else:
        loads_once = key == buffer.LONG_REPEATED_ROWS and fields["aAxesNum"] == 0
    return fields | {
        "tilingKey": key,
        "tensorSize": elements,
        "bufferCnt": 1 if loads_once else 2,
        "aLpUnit": min(fields["ntcALen"], elements),
    }


def cores_used(tiling: dict[str, Any]) -> int:
    return int(tiling["usedCoreCnt"] * tiling["dFactor"])


def cut_point(axes: Sequence[Axis], itemsize: int, elements: int, key: int) -> tuple[int, int]:
    """Which axis is U, and how much of it one tile takes."""
    cut, inner = len(axes) - 1, axes[-1].size
    if cut == 0 or inner >= elements:
        return cut, min(inner, elements)
    if key == buffer.IN_UB:
        inner = round_up(inner, BLOCK // itemsize)
    outermost = max(0, len(axes) - (DMA_AXES if key == buffer.ND_DMA else DMA_AXES - 1))
    cut -= 1
    while cut > outermost and inner * axes[cut].size < elements:
        inner *= axes[cut].size
        cut -= 1
    return cut, min(axes[cut].size, elements // inner)


def _layout(axes: Sequence[Axis], cut: int, step: int) -> dict[str, Any]:
    """The sizes and strides of the axes inside and outside a tile."""
    in_strides, out_strides = [1], [1]
    for axis in reversed(axes[1:]):
        in_strides.insert(0, in_strides[0] * axis.input_size)
        out_strides.insert(0, out_strides[0] * axis.size)

    kept: list[int] = []
    repeated: list[int] = []
    for axis, in_stride, out_stride in zip(axes[:cut], in_strides, out_strides, strict=False):
        if axis.repeated:
            repeated += axis.size, out_stride
        else:
            kept += axis.size, in_stride, out_stride

    inner = range(cut, len(axes))
    return {
        "uAxisCnt": len(inner),
        "uLpUnit": step,
        "uInOffset": in_strides[cut],
        "uOutOffset": out_strides[cut],
        "isUNotB": int(not axes[cut].repeated),
        "isLastDimB": int(axes[-1].repeated),
        "aAxesNum": len(kept) // 3,
        "bAxesNum": len(repeated) // 2,
        "xSrcStride": _padded([0 if axes[i].repeated else in_strides[i] for i in inner], DMA_AXES),
        "xDstStride": _padded([u32(out_strides[i]) for i in inner], DMA_AXES),
        "xSize": _padded([step, *(axes[i].size for i in inner[1:])], DMA_AXES, 1),
        "aAxesParams": _padded(kept, 24),
        "bAxesParams": _padded(repeated, 16),
    }


def _padded(values: list[int], length: int, filler: int = 0) -> list[int]:
    return values + [filler] * (length - len(values))


def _deal(axes: Sequence[Axis], cut: int, step: int, cores: int) -> dict[str, Any]:
    """Share one of A, B and U between the cores, then a second if half of them would idle."""
    lengths = [*outer_counts(axes[:cut]), axes[cut].size]
    work = [lengths[A], lengths[B], _tiles(lengths[U], step)]

    def merit(which: int) -> int:
        return fewest_parts(work[which], cores) + (0 if work[which] % cores else cores)

    shared = max((A, U, B), key=merit)
    leaves_most_idle = fewest_parts(work[shared], cores) < cores // 2
    if shared == U and leaves_most_idle and lengths[A] > 1 and lengths[U] > step:
        shared = A
    used = fewest_parts(work[shared], cores)
    usual, final = lengths.copy(), lengths.copy()
    usual[shared] = ceil_div(work[shared], used) * (step if shared == U else 1)
    final[shared] -= usual[shared] * (used - 1)

    second, parts = UNSPLIT, 1
    if used <= cores // 2:
        if shared != U and lengths[U] > step and (work[U] >= lengths[B] or shared == B):
            second, parts = SPLIT_U, fewest_parts(work[U], cores // used)
        elif shared != B and lengths[B] > 1:
            second, parts = SPLIT_B, fewest_parts(work[B], cores // used)
    return {
        "blockAxis": shared,
        "usedCoreCnt": used,
        "doubleMode": second,
        "dFactor": parts,
        "ntcALen": usual[A],
        "ntcBLen": usual[B],
        "ntcULen": usual[U],
        "tcALen": final[A],
        "tcBLen": final[B],
        "tcULen": final[U],
    }


def _tiles(length: int, step: int) -> int:
    # Upstream's host division returns the dividend when the divisor is zero, so a step of zero
    # gets as far as the device.
    return ceil_div(length, step) if step else length
