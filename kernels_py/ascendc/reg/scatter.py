"""Scatter: each lane goes to the element that an index register names."""

import numpy as np

from kernels_py.ascendc.lanewise import whole_elements
from kernels_py.ascendc.reg import transfers
from kernels_py.ascendc.reg.values import Mask, enabled_lanes, validity, written
from kernels_py.ascendc.registry import register_call
from kernels_py.core.aicore import Core
from kernels_py.core.checks import alignment, undefined
from kernels_py.core.chips import BLOCK, REPEAT
from kernels_py.core.dtypes import I64, U8, UNSIGNED_OF_SIZE, DType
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
        # assumptions.SCATTER_BASE
        if address % size:
            raise alignment.misaligned(buffer, address, size)
        core.run.note("a Scatter's base is aligned to an element, and its page asks for 32 bytes")
    register, index = written(core, register), written(core, index)
    nbytes = mask.leading[lane] if mask else -1
    used = REPEAT if nbytes < 0 else nbytes
    register.live, index.live = max(register.live, used), max(index.live, used)
    if nbytes > 0 and index.valid is None and _COUNTING_UP[lane].startswith(index.data[:nbytes]):
        taken, valid = slice(0, nbytes, lane // size), register.valid
        transfers.store(
            core, buffer, address, register.data[taken], valid and valid[taken], register
        )
        return
    on = enabled_lanes(core, mask, lane)
    if not whole_elements(validity(index), lane)[on].all():
        raise undefined.in_register(core, index.tainted_at, "an index")
    starts = address + np.frombuffer(index.data, UNSIGNED_OF_SIZE[lane])[on].astype(I64) * size
    data = np.frombuffer(register.data, U8).reshape(-1, lane)[on, :size]
    defined = validity(register).reshape(-1, lane)[on, :size]
    transfers.store_apart(core, buffer, starts, data, defined, register)
