"""(rows, 1) to (rows, width) for 16- and 32-bit values that lie `stride` elements apart."""

from kernels_py import ascendc as ac
from kernels_py.core.chips import BLOCK, BLOCKS_PER_REPEAT
from kernels_py.core.integers import batches, ceil_div, round_up, u16
from kernels_py.kernels.autofuse_broadcast.rows import block_elements, restore_mask, stretch_blocks

BRCB_REPEAT_LIMIT = {2: 254, 4: 255}
"""By element size. An even count keeps the next 16-bit source on a block boundary."""
KEEP_EVERY_ELEMENT = 7


def row_elements(width: int, itemsize: int) -> int:
    """A row needs scratch for its value, its block and, if ragged, a padded copy of itself."""
    block = BLOCK // itemsize
    return 1 + block + (round_up(width, block) if width % block else 0)


def rows_per_pass(scratch_bytes: int, width: int, itemsize: int) -> int:
    return scratch_bytes // BLOCK // row_elements(width, itemsize) * (BLOCK // itemsize)


def spread_strided(
    dst: ac.LocalTensor,
    src: ac.LocalTensor,
    rows: int,
    width: int,
    stride: int,
    scratch: ac.LocalTensor,
) -> None:
    """Mirrors `BroadcastWithStride`, with the mask set-up of its caller."""
    ac.SetMaskCount()
    capacity = rows_per_pass(scratch.size, width, dst.dtype.itemsize)
    ac.check_assert(capacity > 0, "the scratch holds one batch of rows")
    room = scratch.viewed(dst.dtype)
    values, blocks = room.resized(capacity), room[capacity]
    for row, count in batches(rows, capacity):
        _pack(values, src[row * stride], count, stride)
        _fill_blocks(blocks, values, count)
        if width % block_elements(dst):
            _stretch_ragged(dst[row * width], blocks, count, width)
        else:
            stretch_blocks(dst[row * width], blocks, count, width)
        ac.PipeBarrier("PIPE_V")
    restore_mask()


def _pack(values: ac.LocalTensor, src: ac.LocalTensor, count: int, stride: int) -> None:
    to_scalar, to_vector = ac.FetchEventID("V_S"), ac.FetchEventID("S_V")
    ac.pass_flag("V_S", to_scalar)
    for index in range(count):
        ac.SetValue(values, index, ac.GetValue(src, index * stride))
    ac.pass_flag("S_V", to_vector)


def _fill_blocks(blocks: ac.LocalTensor, values: ac.LocalTensor, count: int) -> None:
    dense = ac.BrcbRepeatParams(1, BLOCKS_PER_REPEAT)
    limit = BRCB_REPEAT_LIMIT[values.dtype.itemsize]
    for repeat, repeats in batches(ceil_div(count, BLOCKS_PER_REPEAT), limit):
        first = repeat * BLOCKS_PER_REPEAT
        ac.Brcb(blocks[first * block_elements(blocks)], values[first], repeats, dense)
    ac.PipeBarrier("PIPE_V")


def _stretch_ragged(dst: ac.LocalTensor, blocks: ac.LocalTensor, rows: int, width: int) -> None:
    """Builds padded rows behind the blocks, then squeezes the padding out."""
    block = block_elements(dst)
    row_blocks = ceil_div(width, block)
    padded = blocks[rows * block]
    stretch_blocks(padded, blocks, rows, row_blocks * block)
    ac.PipeBarrier("PIPE_V")
    layout = ac.GatherMaskParams(1, u16(rows), u16(row_blocks), 0)
    ac.GatherMask(dst, padded, KEEP_EVERY_ELEMENT, True, width, layout)
    ac.SetMaskCount()
