"""What the two built-in kernels that broadcast one tile inside the Unified Buffer share."""

from collections.abc import Sequence
from typing import Annotated, TypeAlias

from pydantic import Field

import ascdiff
from kernels_py.core.chips import ASCEND_910B, BLOCK
from kernels_py.core.dtypes import DTYPES, DType
from kernels_py.core.integers import round_up

Size: TypeAlias = Annotated[int, Field(ge=1, lt=2**32)]
Offset: TypeAlias = Annotated[int, Field(ge=0, lt=2**32)]


def element_type(name: str, supported: Sequence[DType]) -> DType:
    dtype = DTYPES.get(name.strip().lower())
    if dtype is None or dtype not in supported:
        names = ", ".join(each.name for each in supported)
        raise ascdiff.InvalidCase(f"dtype {name!r} is not one of this kernel's: {names}")
    return dtype


def ub_bytes(*buffers: int) -> int:
    return sum([round_up(nbytes, BLOCK) for nbytes in buffers])


def check_fits(nbytes: int) -> None:
    if nbytes > ASCEND_910B.ub_bytes:
        raise ascdiff.InvalidCase(
            f"the tile's buffers need {nbytes:,} bytes; "
            f"the Unified Buffer has {ASCEND_910B.ub_bytes:,}"
        )
