"""Broadcasts that copy whole rows or blocks."""

from kernels_py import ascendc as ac
from kernels_py.core.chips import BLOCK, BLOCKS_PER_REPEAT, MAX_REPEATS
from kernels_py.core.dtypes import U16
from kernels_py.core.integers import batches, u8, u16


def block_elements(tensor: ac.LocalTensor) -> int:
    return BLOCK // tensor.dtype.itemsize


def restore_mask() -> None:
    ac.SetMaskNorm()
    ac.ResetMask()


def copy_rows(
    dst: ac.LocalTensor,
    src: ac.LocalTensor,
    rows: int,
    width: int,
    *,
    from_blocks: bool,
    src_step: int = 0,
) -> None:
    """Fills rows of `width` elements under a counter mask, one repeat to a row.

    Each row is the source's first row or, with `from_blocks`, the next source block over and
    over. A new batch of repeats finds its source `src_step` elements further on for each row.
    """
    ac.SetVectorMask(dst.dtype, "COUNTER", width)
    pitch = u16(width // block_elements(dst))
    strides = ac.CopyRepeatParams(1, int(not from_blocks), pitch, int(from_blocks))
    for row, repeats in batches(rows, MAX_REPEATS):
        ac.Copy(dst[row * width], src[row * src_step], None, repeats, strides)


def stretch_blocks(dst: ac.LocalTensor, blocks: ac.LocalTensor, rows: int, width: int) -> None:
    """Row `i` of `dst` becomes block `i` over and over."""
    copy_rows(dst, blocks, rows, width, from_blocks=True, src_step=block_elements(dst))


def repeat_row(dst: ac.LocalTensor, src: ac.LocalTensor, rows: int, width: int) -> None:
    """(1, width) to (rows, width). Mirrors `BroadcastFirstDim`."""
    ac.SetMaskCount()
    if width > block_elements(dst):
        copy_rows(dst, src, rows, width, from_blocks=False)
    else:
        ac.SetVectorMask(dst.dtype, "COUNTER", rows * width)
        ac.Copy(dst, src, None, 1, ac.CopyRepeatParams(1, 0, 1, 0))
    restore_mask()


def repeat_each_block(dst: ac.LocalTensor, src: ac.LocalTensor, rows: int, width: int) -> None:
    """(rows, 1, a block) to rows of `width`. Mirrors `BroadcastMiddleDimWithCopy`."""
    ac.SetMaskCount()
    # Faithful to a defect: with no source step, every batch starts again from the first block.
    copy_rows(dst, src, rows, width, from_blocks=True)
    restore_mask()


def repeat_row_by_or(
    dst: ac.LocalTensor, src: ac.LocalTensor, rows: int, width: int, scratch: ac.LocalTensor
) -> None:
    """(1, width) to (rows, width). Mirrors `BroadcastMiddleDim`.

    A repeat spreads one source block over eight rows, as an Or with a block of zeros.
    """
    row_blocks = width // block_elements(dst)
    if row_blocks >= MAX_REPEATS:
        for row in range(rows):
            ac.DataCopy(dst[row * width], src, width)
        ac.PipeBarrier("PIPE_V")
        return

    zeros = scratch.viewed(U16)
    lanes_per_row = block_elements(zeros)
    ac.Duplicate(zeros, 0, lanes_per_row)
    ac.PipeBarrier("PIPE_V")
    ac.SetMaskNorm()
    ac.SetVectorMask(U16, "NORMAL", BLOCKS_PER_REPEAT * lanes_per_row)
    strides = ac.BinaryRepeatParams(u8(row_blocks), 0, 0, 1, 1, 0)
    for row, count in batches(rows, BLOCKS_PER_REPEAT):
        if count < BLOCKS_PER_REPEAT:
            ac.SetMaskNorm()
            ac.SetVectorMask(U16, "NORMAL", count * lanes_per_row)
        ac.Or(dst[row * width].viewed(U16), src.viewed(U16), zeros, None, row_blocks, strides)
    restore_mask()
