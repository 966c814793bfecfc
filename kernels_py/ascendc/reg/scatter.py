"""Scatter: each lane goes to the element that an index register names."""

import numpy as np

from kernels_py.ascendc.reg import indexed, transfers
from kernels_py.ascendc.reg.gates import Mask
from kernels_py.ascendc.reg.values import never_written
from kernels_py.ascendc.registry import register_call
from kernels_py.core.aicore import Core
from kernels_py.core.chips import BLOCK, REPEAT
from kernels_py.core.dtypes import UNSIGNED_OF_SIZE, DType
from kernels_py.core.registers import Register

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
    used = REPEAT if nbytes < 0 else nbytes
    register.live, index.live = max(register.live, used), max(index.live, used)
    if nbytes > 0 and index.valid is None and _COUNTING_UP[lane].startswith(index.data[:nbytes]):
        taken, valid = slice(0, nbytes, lane // size), register.valid
        transfers.store(
            core, buffer, address, register.data[taken], valid and valid[taken], register
        )
        return
    indexed.scatter(core, buffer, address, dtype, register, index, UNSIGNED_OF_SIZE[lane], mask)
