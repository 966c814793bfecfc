"""Real tiles come from the host tiling of a whole tensor; wide ones are drawn directly."""

from ascdiff.builtin.atvc_broadcast.tile import DOCUMENTED_TYPES, Tile
from ascdiff.builtin.byte_choices import ByteChoices, from_bytes
from ascdiff.builtin.tiles.sizes import DRAW_SIZE_BYTES, draw_size, size_table
from ascdiff.spec.launch import Case
from kernels_py.core.chips import ASCEND_910B, BLOCK, MAX_REPEATS
from kernels_py.core.integers import round_down
from kernels_py.kernels.atvc_broadcast import ELEMENT_TYPES
from kernels_py.kernels.atvc_broadcast.tiling import Pattern, plan

# Both routines double the filled part at each step, so their last copy changes at powers of two.
_BLOCKS = size_table(
    [MAX_REPEATS, *(2**power + past for power in range(5, 9) for past in (0, 1))], weight=3
)
_PATTERNS = list(Pattern)
_BUFFERS = (4, 3, 2)
"""An operator's tensors times `nBufferNum`. Larger counts give no new tiles."""


def _tiled(choices: ByteChoices) -> Case:
    """The tile of a whole tensor, reading any part of a source buffer that holds several."""
    dtype, pattern, buffers = (
        choices.pick(DOCUMENTED_TYPES),
        choices.pick(_PATTERNS),
        choices.pick(_BUFFERS),
    )
    a_blocks, b_blocks, group = (draw_size(choices, _BLOCKS) for _ in range(3))
    block = BLOCK // dtype.itemsize
    before, after = pattern.shapes(a_blocks * block, b_blocks * block)
    tiling = plan(before, after, dtype.itemsize, buffers=buffers)
    groups = tiling.buffer_bytes // (tiling.tile_a * dtype.itemsize)
    offset = (min(group, groups) - 1) * tiling.tile_a
    return Tile(dtype, pattern, tiling.tile_a, tiling.tile_b, offset).case()


def _free(choices: ByteChoices) -> Case:
    """At most one of the two sizes and the offset is not whole blocks. All are reduced to fit."""
    dtype, pattern = choices.pick([*DOCUMENTED_TYPES * 3, *ELEMENT_TYPES]), choices.pick(_PATTERNS)
    ragged = choices.pick([*["none"] * 4, *["copies"] * 3, "kept", "offset"])
    block = BLOCK // dtype.itemsize
    trim = choices.pick(range(1, block))
    room = ASCEND_910B.ub_bytes // dtype.itemsize - 2 * block

    def size(name: str, limit: int) -> int:
        whole = min(draw_size(choices, _BLOCKS) * block, round_down(limit, block))
        return whole - trim * (name == ragged) if whole else limit

    kept = size("kept", room // 2 - block)
    copies = size("copies", (room - block) // kept - 1)
    offset = max(size("offset", room - kept * (copies + 1)) - block, 0)
    return Tile(dtype, pattern, kept, copies, offset).case()


TILED = from_bytes(_tiled, 3 + 3 * DRAW_SIZE_BYTES)
ACCEPTED = from_bytes(_free, 4 + 3 * DRAW_SIZE_BYTES)
