"""What every register load and store does to the Unified Buffer, and to its scope's log."""

from collections.abc import Iterable

import numpy as np

from kernels_py.ascendc.reg.gates import Mask, gate_of
from kernels_py.ascendc.reg.scopes import outside_scope
from kernels_py.core.aicore import Core
from kernels_py.core.checks import alignment, bounds, undefined
from kernels_py.core.chips import REPEAT
from kernels_py.core.dtypes import U8, Array
from kernels_py.core.faults import Fault
from kernels_py.core.memory import DEFINED, UNDEFINED
from kernels_py.core.pipes import V
from kernels_py.core.regions import Region, Scattered
from kernels_py.core.registers import Bytes, Register
from kernels_py.core.unified_buffer import LocalBuffer

_DEFINED_BYTES = [bytes([DEFINED]) * count for count in range(2 * REPEAT + 1)]
"""Ready made, since slicing `memory.ALL_DEFINED` would slow every store."""


def load(core: Core, buffer: LocalBuffer, start: int, nbytes: int = REPEAT) -> Register:
    """A value with the bytes as they lie. Those outside `buffer` are undefined."""
    ub, run = core.ub, core.run
    end = start + nbytes
    if start < buffer.start or end > buffer.end:
        register, start, end = _over_read(core, buffer, start, end)
    elif ub.valid.find(UNDEFINED, start, end) < 0:
        register = Register(ub.bytes[start:end], None, run.step)
    else:
        register = Register(ub.bytes[start:end], ub.valid[start:end], run.step, (), run.step)
    (core.scope or outside_scope()).loads.append((start, end, run.step, register, buffer))
    if run.recorded:
        core.record(V, (Region(buffer, start, end),), None)
    return register


def store(
    core: Core, buffer: LocalBuffer, start: int, data: Bytes, valid: Bytes | None, of: Register
) -> None:
    """Write contiguous bytes that come from the register `of`."""
    ub, run = core.ub, core.run
    end = start + len(data)
    if start < buffer.start or end > buffer.end:
        raise bounds.left_buffer(Region(buffer, start, end), V, writes=True)
    (core.scope or outside_scope()).stores.append((start, end, run.step, of, buffer))
    if run.recorded:
        core.record(V, (), Region(buffer, start, end), of)
    ub.bytes[start:end] = data
    ub.valid_view[start:end] = _DEFINED_BYTES[end - start] if valid is None else valid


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
    _store_apart(core, buffer, starts[gate.on], data[gate.on], valid[gate.on], of)


def _store_apart(
    core: Core, buffer: LocalBuffer, starts: Array, data: Array, valid: Array, of: Register
) -> None:
    """Write row `i` of `data` at `starts[i]`. A place that gets two different rows is undefined."""
    if not len(starts):
        return
    size = data.shape[1]
    write = Scattered(buffer, starts, size)
    if write.start < buffer.start or write.end > buffer.end:
        raise bounds.left_buffer(write, V, writes=True)
    places = np.unique(starts)
    (core.scope or outside_scope()).stores.extend(
        (start, end, core.run.step, of, buffer) for start, end in runs_of(places, size)
    )
    if core.run.recorded:
        core.record(V, (), write, of)
    write.write(data.reshape(-1), valid.reshape(-1))
    if len(places) < len(starts):
        lost = (write.read().reshape(-1, size) != data).any(axis=1) | ~valid.all(axis=1)
        if lost.any():
            blank = np.zeros(int(lost.sum()) * size, U8)
            Scattered(buffer, starts[lost], size).write(blank, blank)


def runs_of(places: Array, size: int) -> Iterable[tuple[int, int]]:
    """The start and end of each stretch that rows of `size` bytes at sorted `places` make."""
    if not len(places):
        return ()
    breaks = np.flatnonzero(np.diff(places) != size)
    firsts, lasts = places[np.append(0, breaks + 1)], places[np.append(breaks, -1)]
    return zip(firsts.tolist(), (lasts + size).tolist(), strict=True)


def joined(core: Core, registers: tuple[Register, ...]) -> Register:
    """A value that stands for a store of several registers, in the order of a scope's accesses."""
    if len(registers) == 1:
        return registers[0]
    tainted_at = next((each.tainted_at for each in registers if each.valid is not None), None)
    both = Register(b"", None, core.run.step, registers, tainted_at)
    both.holder = registers[0].holder
    return both


def require_aligned(buffer: LocalBuffer, start: int, multiple: int) -> None:
    if start % multiple:
        raise alignment.misaligned(buffer, start, multiple)


def require_in_ub(core: Core, start: int, end: int) -> None:
    # assumptions.REGISTER_OVERRUN
    if start < 0 or end > core.ub.size:
        message = f"reads bytes {start} to {end - 1} of a Unified Buffer that has {core.ub.size}"
        raise Fault("bounds", message, pipe="V")


def _over_read(core: Core, buffer: LocalBuffer, start: int, end: int) -> tuple[Register, int, int]:
    """The value, and the part of the buffer that it came from."""
    require_in_ub(core, start, end)
    first = min(max(start, buffer.start), buffer.end)
    last = max(min(end, buffer.end), first)
    valid = bytearray(end - start)
    if first < last:
        valid[first - start : last - start] = core.ub.valid[first:last]
    step = core.run.step
    return Register(core.ub.bytes[start:end], valid, step, (), step), first, last
