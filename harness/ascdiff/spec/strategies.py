"""Strategies that specs share."""

from collections.abc import Sequence

from hypothesis import strategies as st

from kernels_py.core.chips import BLOCK, MAX_REPEATS, REPEAT

_UNITS = {
    nbytes // itemsize
    for nbytes in (BLOCK, REPEAT, MAX_REPEATS * REPEAT, (MAX_REPEATS + 1) * REPEAT)
    for itemsize in (1, 2, 4, 8)
} | {MAX_REPEATS, 1024, 4096}


def sizes(
    min_value: int = 1, max_value: int = 65_536, *, tiles: Sequence[int] = ()
) -> st.SearchStrategy[int]:
    """Element counts that favour the boundaries of blocks, repeats, 255 repeats and tiles.

    Any count in the range can be drawn. `tiles` adds the kernel's own sizes, in elements, to the
    powers of two that are always tried.
    """
    if not 0 <= min_value <= max_value or min(tiles, default=1) < 1:
        raise ValueError(f"no sizes from {min_value} to {max_value} in tiles of {list(tiles)}")
    edges = {min_value, max_value}
    for unit in _UNITS | {1 << power for power in range(max_value.bit_length())}:
        edges.update(unit * times + beside for times in (1, 2, 3) for beside in (-1, 0, 1))
    own = {
        tile * times + beside for tile in tiles for times in range(1, 6) for beside in (-1, 0, 1)
    }
    listed = [
        sorted(size for size in group if min_value <= size <= max_value) for group in (edges, own)
    ]
    # The whole range comes first, so that shrinking can reach any size.
    return st.one_of(
        st.integers(min_value, max_value),
        st.integers(min_value, min(max_value, min_value + REPEAT)),
        *(st.sampled_from(group) for group in listed if group),
    )
