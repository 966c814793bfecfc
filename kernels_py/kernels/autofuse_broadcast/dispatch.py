"""Chooses a routine by which axes grow and by the element's width."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from kernels_py import ascendc as ac
from kernels_py.core.dtypes import I32, U16
from kernels_py.kernels.autofuse_broadcast.rows import (
    block_elements,
    repeat_each_block,
    repeat_row,
    repeat_row_by_or,
)
from kernels_py.kernels.autofuse_broadcast.strided import spread_strided
from kernels_py.kernels.autofuse_broadcast.word_pairs import fill, spread_pairs


class Axes(NamedTuple):
    m: int
    k: int
    z: int = 0
    """Zero for a shape of rank 2."""


class Growth(Enum):
    FIRST = auto()
    MIDDLE = auto()
    LAST = auto()
    SCALAR = auto()
    UNSUPPORTED = auto()


def growth(before: Axes, after: Axes) -> Growth:
    """The branch that a pair of shapes takes. The order of the tests settles sizes of 1."""
    if before == after._replace(m=1):
        return Growth.FIRST
    if before == after._replace(k=1):
        return Growth.MIDDLE if after.z else Growth.LAST
    if before == Axes(1, 1) and not after.z:
        return Growth.SCALAR
    return Growth.UNSUPPORTED


def three_axes(
    dst: ac.LocalTensor,
    src: ac.LocalTensor,
    before: Axes,
    after: Axes,
    scratch: ac.LocalTensor,
    stride: int = 1,
) -> None:
    """Mirrors `BroadcastCommon`, `BroadcastWithCast` and `BroadcastInt64` together."""
    branch, itemsize = growth(before, after), dst.dtype.itemsize
    ac.check_assert(branch is not Growth.UNSUPPORTED, "the pair of shapes is supported")
    if branch is Growth.FIRST:
        word = {1: U16, 8: I32}.get(itemsize, dst.dtype)
        width = after.k * (after.z or 1) * itemsize // word.itemsize
        repeat_row(dst.viewed(word), src.viewed(word), after.m, width)
    elif branch is Growth.MIDDLE:
        _middle_axis(dst, src, after, scratch)
    elif itemsize == 8 and branch is Growth.SCALAR:
        fill(dst, src, after.m * after.k, scratch)
    elif itemsize == 8:
        # Faithful to a defect: the stride is dropped here, and for 8-bit types below.
        spread_pairs(dst, src, after.m, after.k, scratch)
    elif itemsize > 1 and branch is Growth.LAST and stride > 1:
        spread_strided(dst, src, after.m, after.k, stride, scratch)
    else:
        ac.Broadcast(dst, src, after[:2], before[:2], 1, scratch)


def _middle_axis(
    dst: ac.LocalTensor, src: ac.LocalTensor, after: Axes, scratch: ac.LocalTensor
) -> None:
    planes, rows, width = after
    by_library = dst.dtype.itemsize in (1, 8)
    if not by_library and width <= block_elements(dst):
        repeat_each_block(dst, src, planes, rows * width)
        return
    if dst.dtype.itemsize == 8:
        dst, src, width = dst.viewed(I32), src.viewed(I32), 2 * width
    for index in range(planes):
        plane, row = dst[index * rows * width], src[index * width]
        if by_library:
            ac.Broadcast(plane, row, (rows, width), (1, width), 0, scratch)
        else:
            repeat_row_by_or(plane, row, rows, width, scratch)


def grows_first_and_third(before: Sequence[int], after: Sequence[int]) -> bool:
    return tuple(before) == (1, after[1], 1, after[3])


def four_axes(
    dst: ac.LocalTensor,
    src: ac.LocalTensor,
    before: Sequence[int],
    after: Sequence[int],
    scratch: ac.LocalTensor,
    stride: int,
) -> None:
    """Two broadcasts in a row, the inner axis first. Mirrors the overload with eight sizes."""
    m, n, k, z = after
    if grows_first_and_third(before, after):
        three_axes(dst, src, Axes(n, 1, z), Axes(n, k, z), scratch)
        ac.PipeBarrier("PIPE_V")
        volume = n * k * z
        three_axes(dst[volume], dst, Axes(1, volume), Axes(m - 1, volume), scratch)
        return

    ac.check_assert(before[1] == before[3] == 1, "the pair of shapes is supported")
    halfway_bytes = m * k * z * dst.dtype.itemsize
    ac.check_assert(
        scratch.size > halfway_bytes + m * n * dst.dtype.itemsize,
        "the scratch holds the first step's result and m * n more elements",
    )
    halfway, spare = scratch.viewed(dst.dtype).resized(m * k * z), scratch[halfway_bytes]
    three_axes(halfway, src, Axes(m * k, 1), Axes(m * k, z), spare, stride)
    ac.PipeBarrier("PIPE_V")
    three_axes(dst, halfway, Axes(before[0], 1, k * z), Axes(m, n, k * z), spare)
