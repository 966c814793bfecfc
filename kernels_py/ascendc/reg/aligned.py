"""Loads and stores of a whole register, at an address that is a multiple of what they move."""

from bisect import bisect_right

import numpy as np

from kernels_py.ascendc.reg import transfers
from kernels_py.ascendc.reg.values import Mask, enabled_lanes, validity, written
from kernels_py.ascendc.registry import register_call
from kernels_py.core.aicore import Core
from kernels_py.core.checks import alignment
from kernels_py.core.chips import BLOCK, REPEAT
from kernels_py.core.dtypes import U8, DType
from kernels_py.core.faults import NotEmulated
from kernels_py.core.registers import Register

_REPEATED_BYTES = {"DIST_BRC_B8": 1, "DIST_BRC_B16": 2, "DIST_BRC_B32": 4, "DIST_BLK": BLOCK}
_LANE_BYTES = {"DIST_NORM_B8": 1, "DIST_NORM_B16": 2, "DIST_NORM_B32": 4}


@register_call
def LoadAlign(core: Core, dtype: DType, address: int, offset: int, dist: str) -> Register:
    """`offset` is an address register's bytes. The buffer is the one that `address` is in."""
    ub = core.ub
    buffer = ub.by_start[bisect_right(ub.starts, address)]
    start = address + offset
    if dist == "DIST_NORM":
        if start % BLOCK:
            raise alignment.misaligned(buffer, start, BLOCK)
        return transfers.load(core, buffer, start)
    if dist not in _REPEATED_BYTES:
        raise NotEmulated(f"LoadDist::{dist}")
    nbytes = _REPEATED_BYTES[dist]
    if start % nbytes:
        raise alignment.misaligned(buffer, start, nbytes)
    register = transfers.load(core, buffer, start, nbytes)
    register.data *= REPEAT // nbytes
    register.valid = register.valid and register.valid * (REPEAT // nbytes)
    return register


@register_call
def StoreAlign(
    core: Core,
    dtype: DType,
    address: int,
    register: Register | None,
    offset: int,
    mask: Mask | None,
    dist: str,
) -> None:
    size = dtype.itemsize if dist == "DIST_NORM" else _LANE_BYTES.get(dist)
    if size is None:
        raise NotEmulated(f"StoreDist::{dist}")
    ub = core.ub
    buffer = ub.by_start[bisect_right(ub.starts, address)]
    start = address + offset
    if start % BLOCK:
        raise alignment.misaligned(buffer, start, BLOCK)
    register = register or written(core, None)
    nbytes = mask.leading[size] if mask else -1
    if nbytes > 0:
        if nbytes > register.live:
            register.live = nbytes
        valid = register.valid
        transfers.store(
            core, buffer, start, register.data[:nbytes], valid and valid[:nbytes], register
        )
    elif nbytes < 0:
        lanes = np.flatnonzero(enabled_lanes(core, mask, size))
        register.live = max(register.live, int(lanes.max(initial=-1) + 1) * size)
        data = np.frombuffer(register.data, U8).reshape(-1, size)[lanes]
        defined = validity(register).reshape(-1, size)[lanes]
        transfers.store_apart(core, buffer, start + lanes * size, data, defined, register)
