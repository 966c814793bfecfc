"""What the two built-in kernels that broadcast one tile inside the Unified Buffer share."""

from collections.abc import Iterable, Sequence

from hypothesis import strategies as st

import ascdiff
from kernels_py.core.chips import ASCEND_910B, BLOCK
from kernels_py.core.dtypes import DTYPES, DType
from kernels_py.core.integers import round_up

MAX_BLOCKS = ASCEND_910B.ub_bytes // BLOCK


def element_type(name: str, supported: Sequence[DType]) -> DType:
    dtype = DTYPES.get(name.strip().lower())
    if dtype is None or dtype not in supported:
        names = ", ".join(each.name for each in supported)
        raise ascdiff.InvalidCase(f"dtype {name!r} is not one of this kernel's: {names}")
    return dtype


def ub_bytes(*buffers: int) -> int:
    return sum(round_up(nbytes, BLOCK) for nbytes in buffers)


def check_fits(nbytes: int) -> None:
    if nbytes > ASCEND_910B.ub_bytes:
        raise ascdiff.InvalidCase(
            f"the tile's buffers need {nbytes:,} bytes; "
            f"the Unified Buffer has {ASCEND_910B.ub_bytes:,}"
        )


def axis_sizes(periods: Iterable[int]) -> st.SearchStrategy[int]:
    """Any count of rows or blocks that a tile can have: mostly small, or beside a period's end.

    It is one draw from a sorted table, weighted by repetition, so it shrinks by bisection.
    """
    table = [size for size in range(1, MAX_BLOCKS + 1) for _ in range(1 + int(9000 / size**1.3))]
    for period in periods:
        for end, weight in ((period, 150), (2 * period, 60), (3 * period, 15)):
            table += [end - 1, end, end, end + 1] * weight
    return st.sampled_from(sorted(size for size in table if size <= MAX_BLOCKS))
