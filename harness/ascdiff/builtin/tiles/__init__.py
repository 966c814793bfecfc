"""What the two built-in kernels that broadcast one tile inside the Unified Buffer share."""

from typing import Annotated, TypeAlias

from pydantic import Field

import ascdiff
from kernels_py.core.chips import ASCEND_910B, BLOCK
from kernels_py.core.integers import round_up

Size: TypeAlias = Annotated[int, Field(ge=1, lt=2**32)]
Offset: TypeAlias = Annotated[int, Field(ge=0, lt=2**32)]


def ub_bytes(*buffers: int) -> int:
    return sum([round_up(nbytes, BLOCK) for nbytes in buffers])


def check_fits(nbytes: int) -> None:
    if nbytes > ASCEND_910B.ub_bytes:
        raise ascdiff.InvalidCase(
            f"the tile's buffers need {nbytes:,} bytes; "
            f"the Unified Buffer has {ASCEND_910B.ub_bytes:,}"
        )
