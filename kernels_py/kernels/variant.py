"""What the vendor's build fixes at compile time, as a port sees it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from kernels_py.core.chips import Chip
from kernels_py.core.dtypes import DType, dtype_named


class Variant(NamedTuple):
    defines: Mapping[str, object]
    tiling_key: int
    chip: Chip

    def dtype(self, macro: str) -> DType:
        value = self.defines[macro]
        return value if isinstance(value, np.dtype) else dtype_named(str(value))
