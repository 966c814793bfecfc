"""Bitwise calls."""

from typing import Any

import numpy as np

from kernels_py.ascendc.lanewise import lanewise
from kernels_py.ascendc.registry import call
from kernels_py.ascendc.tensors import LocalTensor
from kernels_py.core.aicore import Core
from kernels_py.core.checks import ranges
from kernels_py.core.dtypes import I16, I32, INTEGERS, U16, U32


@call
def Or(core: Core, dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, *extent: Any) -> None:
    if dst.dtype in (I32, U32) and len(extent) == 1 and not core.chip.has_registers:
        # The 910B has only the 16-bit instruction, and its count form counts 16-bit units.
        dst, src0, src1 = dst.viewed(U16), src0.viewed(U16), src1.viewed(U16)
    ranges.require_dtype(core, dst.dtype, (I16, U16), INTEGERS)
    lanewise(core, np.bitwise_or, dst, (src0, src1), extent)
