"""Spreading 64-bit values, which no vector call takes, as narrower words."""

from kernels_py import ascendc as ac
from kernels_py.core.chips import BLOCK, BLOCKS_PER_REPEAT, MAX_REPEATS, REPEAT
from kernels_py.core.dtypes import I32, U16
from kernels_py.core.integers import batches, round_up, u16
from kernels_py.kernels.autofuse_broadcast.rows import block_elements, restore_mask, stretch_blocks

LANES_OF_WORD = (0b0101_0101, 0b1010_1010)
"""Where the low and the high word go in a block."""


def spread_pairs(
    dst: ac.LocalTensor, src: ac.LocalTensor, rows: int, width: int, scratch: ac.LocalTensor
) -> None:
    """(rows, 1) to (rows, width) of 64-bit values. Mirrors `BroadcastInt64LastDim` and its loop."""
    dst, src, blocks = dst.viewed(I32), src.viewed(I32), scratch.viewed(I32)
    for row, count in batches(rows, scratch.size // BLOCK):
        _fill_blocks(blocks, src[2 * row], count)
        ac.SetMaskCount()
        stretch_blocks(dst[2 * row * width], blocks, count, 2 * width)
    restore_mask()


def _fill_blocks(blocks: ac.LocalTensor, words: ac.LocalTensor, count: int) -> None:
    to_scalar, to_vector = ac.FetchEventID("V_S"), ac.FetchEventID("S_V")
    ac.SetMaskNorm()
    ac.pass_flag("V_S", to_scalar)
    for row in range(count):
        block = blocks[row * block_elements(blocks)]
        for half, lanes in enumerate(LANES_OF_WORD):
            word = ac.GetValue(words, 2 * row + half)
            ac.pass_flag("S_V", to_vector)
            ac.SetVectorMask(I32, "NORMAL", 0, lanes)
            ac.Duplicate(block, word, None, 1, 1, 0)
    ac.PipeBarrier("PIPE_V")


def fill(dst: ac.LocalTensor, src: ac.LocalTensor, count: int, scratch: ac.LocalTensor) -> None:
    """Fills `dst` with the one 64-bit value of `src`, through the companion `duplicate.h`."""
    # Faithful to a defect: no V_S flag comes before this read.
    value = int(ac.GetValue(src, 0))
    ac.pass_flag("S_V")

    # Row i of a square holds quarter i % 4, so each row of its transpose is the value four times.
    square = scratch.viewed(U16)
    side = block_elements(square)
    for row in range(side):
        ac.Duplicate(square[row * side], u16(value >> 16 * (row % 4)), side)
    ac.PipeBarrier("PIPE_V")
    ac.Transpose(square, square)
    ac.PipeBarrier("PIPE_V")

    quarters, lanes = dst.viewed(U16), REPEAT // U16.itemsize
    whole_repeats, rest = divmod(4 * count, lanes)
    pieces = [(start, lanes, repeats) for start, repeats in batches(whole_repeats, MAX_REPEATS)]
    if rest:
        pieces.append((whole_repeats, round_up(rest, side), 1))
    same_block = ac.CopyRepeatParams(1, 0, BLOCKS_PER_REPEAT, 0)
    for start, mask, repeats in pieces:
        ac.Copy(quarters[start * lanes], square, mask, repeats, same_block)
        ac.PipeBarrier("PIPE_V")
