"""Arithmetic on tensors, lane by lane."""

from typing import Any

import numpy as np

from kernels_py.ascendc.lanewise import lanewise
from kernels_py.ascendc.registry import call
from kernels_py.ascendc.tensors import LocalTensor
from kernels_py.core.aicore import Core
from kernels_py.core.checks import ranges
from kernels_py.core.dtypes import BF16, F16, F32, I16, I32, INTEGERS


@call
def Add(core: Core, dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, *extent: Any) -> None:
    ranges.require_dtype(core, dst.dtype, (F16, F32, I16, I32), {F16, BF16, F32, *INTEGERS})
    lanewise(core, np.add, dst, (src0, src1), extent)
