"""Making mask registers and address registers."""

import numpy as np

from kernels_py.ascendc.reg.gates import Mask
from kernels_py.ascendc.reg.patterns import pattern_of, patterned
from kernels_py.ascendc.reg.values import derive, never_written, row_count, validity
from kernels_py.ascendc.registry import register_call
from kernels_py.checks import ranges, state
from kernels_py.core.aicore import FULL_MASK, UNSET, Core
from kernels_py.core.chips import BLOCK, REPEAT
from kernels_py.core.dtypes import U8, Array, DType
from kernels_py.core.registers import Register
from kernels_py.core.rows import Numbers, is_unusual, least
from kernels_py.core.validity import Bytes


@register_call
def CreateMask(core: Core, dtype: DType, pattern: str = "ALL") -> Mask:
    size = dtype.itemsize
    lanes = REPEAT // size
    if pattern in ("M3", "M4"):
        code = pattern_of(size, lanes, int(pattern[1]))
    else:
        shares = {"ALL": lanes, "ALLF": 0, "H": lanes // 2, "Q": lanes // 4}
        lanes = shares[pattern] if pattern in shares else min(int(pattern[2:]), lanes)
        code = pattern_of(size, lanes, 1)
    return patterned(code if (rows := row_count(core)) == 1 else np.full(rows, code))


@register_call
def UpdateMask(core: Core, dtype: DType, remaining: Numbers) -> Mask:
    """The caller then takes the lanes off its own count."""
    size = dtype.itemsize
    return patterned(pattern_of(size, least(remaining & ranges.UINT32, REPEAT // size), 1))


@register_call
def MoveMask(core: Core, dtype: DType) -> Mask:
    """The bits of SetVectorMask's register, whatever the mask mode. Each fills its lane."""
    size = _lane_size(dtype)
    if core.mask == UNSET:
        state.report_unset(core, "the vector mask", "SetVectorMask")
        core.mask = FULL_MASK
    octets = core.mask.to_bytes(BLOCK // 2, "little")[: BLOCK // size]
    return derive(core, Mask, _filling_lanes(octets, size), None, (), None)


@register_call
def MaskGenWithRegTensor(core: Core, dtype: DType, offset: int, source: Register | None) -> Mask:
    """As MoveMask, from a register that is cut into pieces of a bit for each lane."""
    size = _lane_size(dtype)
    nbytes = BLOCK // size
    ranges.require("offset", offset, REPEAT // nbytes - 1)
    source, start = source or never_written(core, Register), offset * nbytes
    bits = _filling_lanes(source.data[start : start + nbytes], size)
    defined = validity(source)[start : start + nbytes].repeat(8 * size)
    return derive(core, Mask, bits, defined, (source,), lambda live: start - (-live // (8 * size)))


@register_call
def CreateAddrReg(core: Core, dtype: DType, *indices_and_strides: Numbers) -> Numbers:
    """An offset in bytes."""
    # assumptions.ADDRESS_REGISTER_INDICES
    offset = 0
    terms = iter(indices_and_strides)
    for index in terms:
        stride = next(terms)
        if is_unusual(index >> 16 | stride >> 32):
            ranges.require("a loop index", index, ranges.UINT16)
            ranges.require("a stride", stride, ranges.UINT32)
        offset = offset + index * stride
    return offset * dtype.itemsize


def _lane_size(dtype: DType) -> int:
    ranges.require("the element's size", dtype.itemsize, 4, 2)
    return dtype.itemsize


def _filling_lanes(octets: Bytes, size: int) -> Array:
    return np.unpackbits(np.frombuffer(octets, U8), bitorder="little").repeat(size)
