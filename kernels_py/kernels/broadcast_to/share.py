"""Which tiles one core writes, and where they lie: the work of upstream's BrcToBase."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from kernels_py.core.integers import ceil_div
from kernels_py.kernels.broadcast_to.tiling import SPLIT_B, SPLIT_U, A, B, U


class Share(NamedTuple):
    origins: list[tuple[int, int]]
    """For each of this core's A indices, the element at which input and output start."""
    copies: list[int]
    """For each of its B indices, how far on in the output a tile goes."""
    slices: list[tuple[int, int]]
    """The start and length of each of its tiles along U."""


def share_of(block: int, tiling: Mapping[str, Any]) -> Share:
    part, core = divmod(block, tiling["usedCoreCnt"])
    prefix = "tc" if core == tiling["usedCoreCnt"] - 1 else "ntc"
    lengths = [tiling[f"{prefix}{name}Len"] for name in "ABU"]
    starts = [0, 0, 0]
    starts[tiling["blockAxis"]] = core * tiling[f"ntc{'ABU'[tiling['blockAxis']]}Len"]

    step, parts = tiling["uLpUnit"], tiling["dFactor"]
    whole_tiles, left = divmod(lengths[U], step)
    b_indices, tiles = range(lengths[B]), range(whole_tiles)
    if tiling["doubleMode"] == SPLIT_B:
        b_indices = _part(lengths[B], part, parts)
    elif tiling["doubleMode"] == SPLIT_U:
        tiles = _part(whole_tiles, part, parts)
        left = tiling["tcULen"] % step if part == parts - 1 else 0
    slices = [(starts[U] + index * step, step) for index in tiles]
    if left:
        slices.append((starts[U] + whole_tiles * step, left))

    kept = tiling["aAxesParams"][: 3 * tiling["aAxesNum"]]
    repeated = tiling["bAxesParams"][: 2 * tiling["bAxesNum"]]
    in_stride = kept[-2] if kept else 0
    return Share(
        [
            (index * in_stride, _unravelled(index, kept[::3], kept[2::3]))
            for index in range(starts[A], starts[A] + lengths[A])
        ],
        [_unravelled(starts[B] + index, repeated[::2], repeated[1::2]) for index in b_indices],
        slices,
    )


def _part(count: int, part: int, parts: int) -> range:
    each = ceil_div(count, parts)
    return range(part * each, count if part == parts - 1 else (part + 1) * each)


def _unravelled(index: int, sizes: Sequence[int], strides: Sequence[int]) -> int:
    offset = 0
    for size, stride in zip(reversed(sizes), reversed(strides), strict=True):
        index, digit = divmod(index, size)
        offset += digit * stride
    return offset
