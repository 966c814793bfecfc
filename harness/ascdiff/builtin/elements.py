"""From a case's name for a dtype to one that its kernel takes."""

from collections.abc import Sequence

import ascdiff
from kernels_py.core.dtypes import ALIASES, DTYPES, DType


def element_type(name: str, supported: Sequence[DType]) -> DType:
    dtype = (DTYPES | ALIASES).get(name.strip().lower())
    if dtype is None or dtype not in supported:
        names = ", ".join(each.name for each in supported)
        raise ascdiff.InvalidCase(f"dtype {name!r} is not one of this kernel's: {names}")
    return dtype
