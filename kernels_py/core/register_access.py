"""The accesses of registers to the Unified Buffer.

No pipe can synchronise inside a vector scope, so the scope lists them, and the checks get them as
one batch at its end. Only an overrun is announced at once, as for any other access.
"""

from collections.abc import Iterable
from functools import partial

import numpy as np

from kernels_py.core.aicore import Core
from kernels_py.core.dtypes import U8, Array
from kernels_py.core.pipes import V
from kernels_py.core.regions import Region, Scattered
from kernels_py.core.registers import Batch, Register, Scope
from kernels_py.core.unified_buffer import LocalBuffer, UnifiedBuffer
from kernels_py.core.validity import Bytes


def load(core: Core, buffer: LocalBuffer, start: int, nbytes: int) -> Register:
    """A value with the bytes as they lie. Those outside `buffer` are undefined, and zero."""
    ub, step, end = core.ub, core.run.step, start + nbytes
    if start < buffer.start or end > buffer.end:
        register, start, end = _over_read(core, buffer, start, end)
    elif (valid := ub.validity.get(start, end)) is None:
        register = Register(ub.bytes[start:end], None, step)
    else:
        register = Register(ub.bytes[start:end], valid, step, (), step)
    (core.scope or core.outside_scope()).loads.append((start, end, step, register, buffer))
    if core.events.register_transfer:
        _announce(core, Region(buffer, start, end), None)
    return register


def store(
    core: Core, buffer: LocalBuffer, start: int, data: Bytes, valid: Bytes | None, of: Register
) -> None:
    """Write contiguous bytes that come from the register `of`."""
    ub, end = core.ub, start + len(data)
    if start < buffer.start or end > buffer.end:
        core.overrun(V, Region(buffer, start, end), True)
    scope = core.scope or core.outside_scope()
    scope.stores.append((start, end, core.run.step, of, buffer))
    if core.events.register_transfer:
        _announce(core, Region(buffer, start, end), of)
    if scope.held is None:
        ub.bytes[start:end] = data
        ub.validity.put(start, end, valid)
    else:
        scope.held.write.append((start, end, core.run.step, partial(put, ub, start, data, valid)))


def put(ub: UnifiedBuffer, start: int, data: Bytes, valid: Bytes | None) -> None:
    ub.bytes[start : start + len(data)] = data
    ub.validity.put(start, start + len(data), valid)


def load_rows(core: Core, buffer: LocalBuffer, starts: Array, size: int) -> tuple[Array, Array]:
    """A row of `size` bytes from each start, and their validity. Then call `list_rows`."""
    if not len(starts):
        return np.zeros((0, size), U8), np.zeros((0, size), U8)
    low, high = int(starts.min()), int(starts.max()) + size
    require_in_ub(core, low, high)
    if core.scope and core.scope.held:
        core.scope.held.gathers.append(
            (max(low, buffer.start), min(high, buffer.end), core.run.step)
        )
    places = starts[:, None] + np.arange(size)
    inside = (places >= buffer.start) & (places < buffer.end)
    if core.events.register_transfer and (own := starts[inside.all(axis=1)]).size:
        _announce(core, Scattered(buffer, own, size), None)
    return core.ub.data[places] * inside, core.ub.validity.per_byte()[places] & inside


def list_rows(core: Core, buffer: LocalBuffer, starts: Array, size: int, of: Register) -> None:
    """List the loaded rows that were used, which is known only at the scope's end."""
    runs = _runs(np.unique(starts), size)
    (core.scope or core.outside_scope()).loads.extend(
        (start, end, of.step, of, buffer) for start, end in runs
    )


def store_rows(
    core: Core, buffer: LocalBuffer, starts: Array, data: Array, valid: Array, of: Register
) -> None:
    """Write row `i` of `data` at `starts[i]`. A place that gets two different rows is undefined."""
    if not len(starts):
        return
    size = data.shape[1]
    write = Scattered(buffer, starts, size)
    if write.start < buffer.start or write.end > buffer.end:
        core.overrun(V, write, True)
    places = np.unique(starts)
    scope, step = core.scope or core.outside_scope(), core.run.step
    scope.stores.extend((start, end, step, of, buffer) for start, end in _runs(places, size))
    _announce(core, write, of)

    def carry_out() -> None:
        write.write(data.reshape(-1), valid.reshape(-1))
        if len(places) < len(starts):
            lost = (write.read().reshape(-1, size) != data).any(axis=1) | ~valid.all(axis=1)
            if lost.any():
                blank = np.zeros(int(lost.sum()) * size, U8)
                Scattered(buffer, starts[lost], size).write(blank, blank)

    if scope.held is None:
        carry_out()
    else:
        scope.held.write.append((write.start, write.end, step, carry_out))


def begin_scope(core: Core) -> None:
    core.scope = Scope()
    core.ub.validity.per_byte()


def end_scope(core: Core) -> None:
    scope = core.scope or core.outside_scope()
    loads, scope.loads = scope.loads, []
    while scope.unsettled:
        scope.unsettled.pop()()
    gathers, scope.loads = scope.loads, loads
    core.scope = None
    batch = Batch(scope, gathers)
    for handler in core.events.scope_end:
        handler(core, batch)


def require_in_ub(core: Core, start: int, end: int) -> None:
    """A load may leave its buffer, but not the Unified Buffer."""
    # assumptions.REGISTER_OVERRUN
    if start < 0 or end > core.ub.size:
        core.overrun(V, Region(core.ub.whole, start, end), False)


def _over_read(core: Core, buffer: LocalBuffer, start: int, end: int) -> tuple[Register, int, int]:
    """The value, and the part of the buffer that it came from.

    It takes nothing from the next buffer, or a batch could not hold back its stores to that one.
    """
    require_in_ub(core, start, end)
    first = min(max(start, buffer.start), buffer.end)
    last = max(min(end, buffer.end), first)
    data, valid = bytearray(end - start), bytearray(end - start)
    if first < last:
        data[first - start : last - start] = core.ub.bytes[first:last]
        valid[first - start : last - start] = core.ub.validity.per_byte()[first:last].data
    step = core.run.step
    return Register(bytes(data), valid, step, (), step), first, last


def _announce(core: Core, region: Region, stored: Register | None) -> None:
    for handler in core.events.register_transfer:
        handler(core, region, stored)


def _runs(places: Array, size: int) -> Iterable[tuple[int, int]]:
    """The start and end of each stretch that rows of `size` bytes at sorted `places` make."""
    if not len(places):
        return ()
    breaks = np.flatnonzero(np.diff(places) != size)
    firsts, lasts = places[np.append(0, breaks + 1)], places[np.append(breaks, -1)]
    return zip(firsts.tolist(), (lasts + size).tolist(), strict=True)
