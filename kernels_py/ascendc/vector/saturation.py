"""What arithmetic gives on overflow once the kernel has asked for saturation."""

from kernels_py.ascendc import control
from kernels_py.ascendc.lanewise import Compute
from kernels_py.core.aicore import CONTROL_AT_ENTRY, Core
from kernels_py.core.dtypes import BF16, F16, I16, I32, I64, U16, U32, DType
from kernels_py.core.rounding import convert


def saturating(core: Core, compute: Compute, dtype: DType) -> Compute:
    """`compute`, whose result is a `dtype`, as the core's mode has it. Float never saturates."""
    if core.control == CONTROL_AT_ENTRY:
        return compute
    floats = control.saturates_floats(core.control)
    if dtype in (F16, BF16) and floats:
        return lambda *operands: control.saturated(compute(*operands))
    # The 910B has one flag for both.
    integers = core.control & control.SATURATES_INTEGERS if core.chip.has_registers else floats
    if dtype in (I16, U16, I32, U32) and integers:
        return lambda *operands: convert(
            compute(*[each.astype(I64) for each in operands]), dtype, "CAST_NONE"
        )
    return compute
