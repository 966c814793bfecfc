"""Loads and stores of a whole register, at an address that is a multiple of what they move.

A plain one of a single row is by far the most common call, so it takes a short cut.
"""

from typing import Any

from kernels_py.ascendc.reg import distributions
from kernels_py.ascendc.reg.gates import Mask
from kernels_py.ascendc.reg.values import never_written
from kernels_py.ascendc.registry import register_call
from kernels_py.checks import alignment
from kernels_py.core import register_access
from kernels_py.core.aicore import Core
from kernels_py.core.chips import BLOCK, REPEAT
from kernels_py.core.dtypes import DType
from kernels_py.core.registers import Register
from kernels_py.core.rows import Numbers


@register_call
def LoadAlign(core: Core, dtype: DType, address: Numbers, offset: Numbers, dist: str) -> Any:
    """`offset` is an address register's bytes. The buffer is the one that `address` is in.

    It gives a register, or two for a distribution that deals elements out.
    """
    if dist != "DIST_NORM" or type(address) is not int:
        return distributions.load(core, address, offset, dist)
    buffer, start = core.ub.nearest(address), address + offset
    if start % BLOCK:
        raise alignment.misaligned(buffer, start, BLOCK)
    return register_access.load(core, buffer, start, REPEAT)


@register_call
def StoreAlign(
    core: Core,
    dtype: DType,
    address: Numbers,
    register: Any,
    offset: Numbers,
    mask: Mask | None,
    dist: str,
) -> None:
    if dist != "DIST_NORM" or type(address) is not int:
        distributions.store(core, dtype, address, register, offset, mask, dist)
        return
    size = dtype.itemsize
    buffer, start = core.ub.nearest(address), address + offset
    if start % BLOCK:
        raise alignment.misaligned(buffer, start, BLOCK)
    register = register or never_written(core, Register)
    nbytes = mask.leading[size] if mask else -1
    if nbytes > 0:
        if nbytes > register.live:
            register.live = nbytes
        valid = register.valid
        register_access.store(
            core, buffer, start, register.data[:nbytes], valid and valid[:nbytes], register
        )
    elif nbytes < 0:
        distributions.store_lanes(core, buffer, start, register, mask, size, size)
