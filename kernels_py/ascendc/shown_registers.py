"""Looking at a register. Unlike a call's use of it, this makes none of its lanes count as read."""

import numpy as np

from kernels_py.core.chips import REPEAT
from kernels_py.core.dtypes import U32
from kernels_py.core.registers import Register
from kernels_py.core.snapshots import Snapshot
from kernels_py.core.validity import DEFINED

_NEVER_WRITTEN = Snapshot(bytes(REPEAT), bytes(REPEAT))
_ALL_DEFINED = bytes([DEFINED]) * REPEAT


def snapshot_of(operand: Register | tuple[Register | None, Register | None] | None) -> Snapshot:
    """A pair has the low and the high words of 64-bit elements."""
    if not isinstance(operand, tuple):
        return _NEVER_WRITTEN if operand is None else Snapshot.held(operand.data, operand.valid)
    low, high = map(snapshot_of, operand)
    valid = _woven(low.valid or _ALL_DEFINED, high.valid or _ALL_DEFINED)
    return Snapshot(_woven(low.data, high.data), valid)


def _woven(low: bytes, high: bytes) -> bytes:
    return np.stack([np.frombuffer(low, U32), np.frombuffer(high, U32)], axis=1).tobytes()
