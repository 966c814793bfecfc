"""Real tiles come from the host tiling of a whole tensor; wide ones are drawn directly."""

from hypothesis import strategies as st

from ascdiff.builtin.atvc_broadcast.tile import ACCEPTED_TYPES, DOCUMENTED_TYPES, Tile
from ascdiff.builtin.tiles import axis_sizes
from kernels_py.core.chips import ASCEND_910B, BLOCK, MAX_REPEATS
from kernels_py.core.dtypes import DType
from kernels_py.core.integers import round_down
from kernels_py.kernels.atvc_broadcast.tiling import Pattern, plan

# Both routines double what they have, so their last copy changes at powers of two.
BLOCKS = axis_sizes([MAX_REPEATS, *(2**power for power in range(2, 9))])
PATTERNS = st.sampled_from(Pattern)
BUFFERS = st.sampled_from([4, 3, 2])
"""An operator's tensors times `nBufferNum`. These give the three buffer sizes that are usual."""


def _tiled(
    dtype: DType, pattern: Pattern, a_blocks: int, b_blocks: int, buffers: int, group: int
) -> dict[str, object]:
    """The tile of a whole tensor, reading any part of a source buffer that holds several."""
    block = BLOCK // dtype.itemsize
    before, after = pattern.shapes(a_blocks * block, b_blocks * block)
    tiling = plan(before, after, dtype.itemsize, buffers=buffers)
    groups = tiling.buffer_bytes // (tiling.tile_a * dtype.itemsize)
    offset = (min(group, groups) - 1) * tiling.tile_a
    return Tile(dtype, pattern, tiling.tile_a, tiling.tile_b, offset).case()


def _free(
    dtype: DType, pattern: Pattern, blocks: tuple[int, int, int], trims: tuple[int, int, int]
) -> dict[str, object]:
    """Both sizes and the offset are each some blocks less some elements, cut down to fit."""
    block = BLOCK // dtype.itemsize
    room = ASCEND_910B.ub_bytes // dtype.itemsize - 2 * block

    def size(index: int, limit: int) -> int:
        whole = min(blocks[index] * block, round_down(limit, block)) - trims[index] % block
        return whole if whole > 0 else limit

    kept = size(0, room // 2 - block)
    copies = size(1, (room - block) // kept - 1)
    offset = max(size(2, room - kept * (copies + 1)) - block, 0)
    return Tile(dtype, pattern, kept, copies, offset).case()


_TRIMS = st.sampled_from([0] * 64 + [*range(1, BLOCK)])
TILED = st.builds(
    _tiled, st.sampled_from(DOCUMENTED_TYPES), PATTERNS, BLOCKS, BLOCKS, BUFFERS, BLOCKS
)
ACCEPTED = st.builds(
    _free,
    st.sampled_from([*DOCUMENTED_TYPES * 3, *ACCEPTED_TYPES]),
    PATTERNS,
    st.tuples(BLOCKS, BLOCKS, BLOCKS),
    st.tuples(_TRIMS, _TRIMS, _TRIMS),
)
