"""What the register loads and stores have in common: masks, alignment and pairs of registers."""

from typing import Any

import numpy as np

from kernels_py.ascendc.reg.gates import Mask, gate_of
from kernels_py.checks import alignment, undefined
from kernels_py.core import register_access, row_access
from kernels_py.core.aicore import Core
from kernels_py.core.chips import REPEAT
from kernels_py.core.dtypes import Array
from kernels_py.core.registers import Register
from kernels_py.core.rows import Numbers, is_unusual
from kernels_py.core.unified_buffer import LocalBuffer
from kernels_py.core.validity import Bytes


def buffer_at(core: Core, address: Numbers) -> Any:
    """The LocalBuffer; or for many rows, the `row_access.Buffers`."""
    if type(address) is np.ndarray:
        return row_access.buffers_at(core.ub, address)
    return core.ub.nearest(address)


def load(core: Core, buffer: Any, start: Numbers, nbytes: int) -> Register:
    access = row_access if type(start) is np.ndarray else register_access
    register: Register = access.load(core, buffer, start, nbytes)
    return register


def store_leading(
    core: Core,
    buffer: Any,
    start: Numbers,
    data: Bytes,
    valid: Bytes | None,
    nbytes: Numbers,
    of: Register,
) -> None:
    """Write the first `nbytes` of `data`, or of each of its rows."""
    if type(start) is np.ndarray:
        row_access.store(core, buffer, start, data, valid, nbytes, of)
    elif nbytes:
        register_access.store(core, buffer, start, data[:nbytes], valid and valid[:nbytes], of)


def store_rows(
    core: Core,
    buffer: LocalBuffer,
    starts: Array,
    data: Array,
    valid: Array,
    of: Register,
    mask: Mask | None,
) -> None:
    """A row of `data` for each lane. Under an undefined bit, the place itself becomes undefined."""
    gate = gate_of(core, mask, REPEAT // len(data))
    assert mask is not None
    of.live, mask.live = max(of.live, gate.reach), REPEAT
    if gate.unsure is not None:
        doubtful = starts[gate.unsure]
        if doubtful.min() < buffer.start or doubtful.max() + data.shape[1] > buffer.end:
            raise undefined.in_register(core, mask.tainted_at, "the mask")
        valid = valid * ~gate.unsure[:, None]
        holder, of = of.holder, Register(of.data, of.valid, of.step, (of, mask), mask.tainted_at)
        of.holder = holder
    register_access.store_rows(core, buffer, starts[gate.on], data[gate.on], valid[gate.on], of)


def joined(core: Core, registers: tuple[Register, ...]) -> Register:
    """A value that stands for a store of several registers, in the order of a scope's accesses."""
    if len(registers) == 1:
        return registers[0]
    tainted_at = next((each.tainted_at for each in registers if each.valid is not None), None)
    both = Register(b"", None, core.run.step, registers, tainted_at)
    both.holder = registers[0].holder
    return both


def require_aligned(buffer: LocalBuffer, start: Numbers, multiple: int) -> None:
    if is_unusual(start % multiple):
        raise alignment.misaligned(buffer, start, multiple)
