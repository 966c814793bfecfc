"""Filling a register, and arithmetic on its lanes."""

import numpy as np

from kernels_py.ascendc.reg.values import Mask, derive, lanewise
from kernels_py.ascendc.registry import register_call
from kernels_py.core.aicore import Core
from kernels_py.core.checks import ranges
from kernels_py.core.chips import REPEAT
from kernels_py.core.dtypes import (
    F16,
    F32,
    FLOATS,
    I8,
    I16,
    I32,
    I64,
    Array,
    DType,
    Scalar,
    as_element,
)
from kernels_py.core.registers import Register


@register_call
def Duplicate(core: Core, dtype: DType, value: Scalar) -> Register:
    return derive(core, as_element(value, dtype).repeat(REPEAT // dtype.itemsize), None, ())


@register_call
def Arange(core: Core, dtype: DType, start: Scalar) -> Register:
    ranges.require_dtype(core, dtype, (), (I8, I16, I32, I64, F16, F32))
    steps = np.arange(REPEAT // dtype.itemsize).astype(dtype)
    return derive(core, as_element(start, dtype) + steps, None, ())


@register_call
def Sub(
    core: Core, dtype: DType, a: Register | None, b: Register | None, mask: Mask | None
) -> Register:
    return lanewise(core, dtype, np.subtract, (a, b), mask)


@register_call
def Mul(
    core: Core, dtype: DType, a: Register | None, b: Register | None, mask: Mask | None
) -> Register:
    return lanewise(core, dtype, np.multiply, (a, b), mask)


@register_call
def Div(
    core: Core, dtype: DType, a: Register | None, b: Register | None, mask: Mask | None
) -> Register:
    if dtype in FLOATS:
        return lanewise(core, dtype, np.divide, (a, b), mask)
    # assumptions.INTEGER_DIVISION
    return lanewise(core, dtype, _towards_zero, (a, b), mask, lambda _, divisors: divisors != 0)


def _towards_zero(dividends: Array, divisors: Array) -> Array:
    quotients: Array = (dividends - np.fmod(dividends, divisors)) // divisors
    return quotients
