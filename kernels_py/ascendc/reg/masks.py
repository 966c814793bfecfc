"""Making mask registers and address registers."""

from functools import cache

from kernels_py.ascendc.reg.gates import Mask
from kernels_py.ascendc.registry import register_call
from kernels_py.checks import ranges
from kernels_py.core.aicore import Core
from kernels_py.core.chips import REPEAT
from kernels_py.core.dtypes import DType


@register_call
def CreateMask(core: Core, dtype: DType, pattern: str = "ALL") -> Mask:
    size = dtype.itemsize
    lanes = REPEAT // size
    if pattern in ("M3", "M4"):
        return _mask(size, lanes, int(pattern[1]))
    shares = {"ALL": lanes, "ALLF": 0, "H": lanes // 2, "Q": lanes // 4}
    return _mask(size, shares[pattern] if pattern in shares else min(int(pattern[2:]), lanes), 1)


@register_call
def UpdateMask(core: Core, dtype: DType, remaining: int) -> Mask:
    """The caller then takes the lanes off its own count."""
    size = dtype.itemsize
    return _mask(size, min(remaining & ranges.UINT32, REPEAT // size), 1)


@register_call
def CreateAddrReg(core: Core, dtype: DType, *indices_and_strides: int) -> int:
    """An offset in bytes."""
    # assumptions.ADDRESS_REGISTER_INDICES
    offset = 0
    terms = iter(indices_and_strides)
    for index in terms:
        stride = next(terms)
        if index >> 16 or stride >> 32:
            ranges.require("a loop index", index, ranges.UINT16)
            ranges.require("a stride", stride, ranges.UINT32)
        offset += index * stride
    return offset * dtype.itemsize


@cache
def _mask(size: int, lanes: int, every: int) -> Mask:
    # assumptions.INTEGER_DIVISION: the bits between lanes are zero
    bits = bytearray(REPEAT)
    for lane in range(0, lanes, every):
        bits[lane * size] = 1
    mask = Mask(bytes(bits), None, 0)
    mask.label = f"{lanes} lanes of {8 * size} bits" + (f", one in {every}" if every > 1 else "")
    return mask
