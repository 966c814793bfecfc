"""Scatter: each lane goes to the element that an index register names."""

import numpy as np

from kernels_py.ascendc import registry
from kernels_py.ascendc.reg import indexed, transfers
from kernels_py.ascendc.reg.gates import Mask, gate_of
from kernels_py.ascendc.reg.lanes import Operand, lanes_of
from kernels_py.ascendc.reg.values import never_written
from kernels_py.ascendc.registry import register_call
from kernels_py.core import register_access
from kernels_py.core.aicore import Core
from kernels_py.core.chips import BLOCK, REPEAT
from kernels_py.core.dtypes import U8, UNSIGNED_OF_SIZE, DType
from kernels_py.core.registers import Register
from kernels_py.core.unified_buffer import LocalBuffer

_COUNTING_UP = {
    size: np.arange(REPEAT // size, dtype=dtype).tobytes()
    for size, dtype in UNSIGNED_OF_SIZE.items()
}


@register_call
def Scatter(
    core: Core,
    dtype: DType,
    address: int,
    register: Register | None,
    index: Register | None,
    mask: Mask | None,
) -> None:
    """Indices have at least 16 bits, so a byte is taken from the low half of such a lane."""
    size = dtype.itemsize
    lane = max(size, 2)
    buffer = core.ub.nearest(address)
    if address % BLOCK:
        indexed.bend_alignment(core, "Scatter", buffer, address, size)
    register = register or never_written(core, Register)
    index = index or never_written(core, Register)
    nbytes = mask.leading[lane] if mask else -1
    if nbytes > 0 and index.valid is None and _COUNTING_UP[lane].startswith(index.data[:nbytes]):
        register.live, index.live = max(register.live, nbytes), max(index.live, nbytes)
        taken, valid = slice(0, nbytes, lane // size), register.valid
        register_access.store(
            core, buffer, address, register.data[taken], valid and valid[taken], register
        )
        return
    _scatter(core, buffer, address, dtype, register, index, UNSIGNED_OF_SIZE[lane], mask)


def _scatter_64_bits(
    core: Core,
    dtype: DType,
    address: int,
    source: Operand,
    index_type: DType,
    index: Operand,
    mask: Mask | None,
) -> None:
    buffer = core.ub.nearest(address)
    if address % BLOCK:
        indexed.bend_alignment(core, "Scatter", buffer, address, dtype.itemsize)
    _scatter(core, buffer, address, dtype, source, index, index_type, mask)


Scatter_b64 = registry.register("Reg::Scatter<b64>", _scatter_64_bits)


def _scatter(
    core: Core,
    buffer: LocalBuffer,
    address: int,
    dtype: DType,
    source: Operand,
    index: Operand,
    index_type: DType,
    mask: Mask | None,
) -> None:
    size = dtype.itemsize
    lanes = lanes_of(core, UNSIGNED_OF_SIZE[max(size, 2)], source)
    gate = gate_of(core, mask, lanes.pitch)
    starts, indices = indexed.lane_addresses(core, address, size, index_type, index, gate)
    for each in lanes.registers:
        each.live = max(each.live, gate.reach)
    data = lanes.values.view(U8).reshape(len(starts), -1)[:, :size]
    valid = (lanes.undefined_or_zeros.view(U8) == 0).view(U8).reshape(len(starts), -1)[:, :size]
    stored = transfers.joined(core, lanes.registers + indices)
    transfers.store_rows(core, buffer, starts, data, valid, stored, mask)
