"""What arithmetic gives on overflow once the kernel has asked for saturation."""

from collections.abc import Collection

from kernels_py.ascendc import control
from kernels_py.ascendc.lanewise import Compute
from kernels_py.core.aicore import CONTROL_AT_ENTRY, Core
from kernels_py.core.dtypes import F16, F64, I64, INTEGERS, U64, DType
from kernels_py.core.rounding import convert

HALF = frozenset({F16})
"""The one float that saturates in arithmetic. On the 910B bfloat16 would, but it has none."""
HALF_AND_INTEGERS = HALF | INTEGERS - {I64, U64}
"""What saturates in a call whose integer result can overflow, except Abs."""


def saturating(core: Core, compute: Compute, dtype: DType, among: Collection[DType]) -> Compute:
    """`compute`, whose result is a `dtype`, as the core's mode has it for the types `among`."""
    if core.control == CONTROL_AT_ENTRY or dtype not in among:
        return compute
    if dtype == F16:
        floats = control.saturates_floats(core.control)
        return (lambda *operands: control.saturated(compute(*operands))) if floats else compute
    # assumptions.INTEGER_SATURATION
    if not core.control & control.SATURATES_INTEGERS:
        return compute
    # A double holds every result that fits, and unlike int64 it does not wrap on the others.
    return lambda *operands: convert(
        compute(*[each.astype(F64) for each in operands]), dtype, "CAST_TRUNC"
    )
