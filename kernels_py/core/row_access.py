"""`register_access` for a batch: many rows in one load or store, and stores that wait for its end.

No access here reports a fault. One that would is left for the calls to make one at a time.
"""

from collections.abc import Iterator
from functools import partial
from operator import itemgetter

import numpy as np

from kernels_py.core import register_access
from kernels_py.core.aicore import Core
from kernels_py.core.dtypes import U8, Array
from kernels_py.core.registers import Held, Register, Scope, Transfers, Write, Writes
from kernels_py.core.rows import NotInBatch, Numbers
from kernels_py.core.unified_buffer import LocalBuffer, UnifiedBuffer
from kernels_py.core.validity import DEFINED, Bytes

Buffers = list[tuple[LocalBuffer, Array]]
"""Each buffer that a call's addresses are in, with the rows that are in it."""

_NEVER = np.iinfo(np.int64).max


def buffers_at(ub: UnifiedBuffer, addresses: Array) -> Buffers:
    low, high = _span(addresses)
    if (buffer := ub.nearest(low)) is ub.nearest(high):
        return [(buffer, np.arange(len(addresses)))]
    rows: dict[LocalBuffer, list[int]] = {}
    for row, buffer in enumerate(map(ub.nearest, addresses.tolist())):
        rows.setdefault(buffer, []).append(row)
    return [(buffer, np.array(own)) for buffer, own in rows.items()]


def load(core: Core, buffers: Buffers, starts: Array, nbytes: int) -> Register:
    """A row of `nbytes` from each start. The bytes outside a row's buffer are undefined."""
    ub, steps = core.ub, core.run.step
    held, (listed, _) = _logs(core)
    low, high = _span(starts)
    if low < 0 or high + nbytes > ub.size:
        raise NotInBatch
    register = Register(_windows(ub.data, nbytes)[starts].tobytes(), None, steps)
    valid = None
    if ub.validity.get(low, high + nbytes) is not None:
        valid = _windows(ub.validity.per_byte(), nbytes)[starts]
    ends = starts + nbytes
    held.reads.append((starts, ends, np.asarray(steps)))
    for buffer, rows in buffers:
        first, last = starts[rows], ends[rows]
        if low < buffer.start or high + nbytes > buffer.end:
            strays = rows[(first < buffer.start) | (last > buffer.end)]
            if len(strays):
                valid = np.ones((len(starts), nbytes), U8) if valid is None else valid
                places = starts[strays, None] + np.arange(nbytes)
                valid[strays] &= (places >= buffer.start) & (places < buffer.end)
                first = np.minimum(np.maximum(first, buffer.start), buffer.end)
                last = np.maximum(np.minimum(last, buffer.end), first)
        listed.append(Transfers(first, last, np.asarray(steps)[rows], register, buffer, rows))
    if valid is not None and not valid.all():
        register.valid, register.tainted_at = valid.tobytes(), steps
    return register


def store(
    core: Core,
    buffers: Buffers,
    starts: Array,
    data: Bytes,
    valid: Bytes | None,
    nbytes: Numbers,
    of: Register,
) -> None:
    """Write the first `nbytes` of each row of `data`, which comes from the register `of`."""
    held, (_, listed) = _logs(core)
    ends, steps = starts + nbytes, np.asarray(core.run.step)
    for buffer, rows in buffers:
        if not np.all(nbytes):
            rows = rows[ends[rows] > starts[rows]]
        if len(rows):
            first, last = starts[rows], ends[rows]
            low, high = _span(first)
            if low < buffer.start or high > buffer.end or last.max() > buffer.end:
                raise NotInBatch
            listed.append(Transfers(first, last, steps[rows], of, buffer, rows))
    states = None if valid is None else np.frombuffer(valid, U8).reshape(len(starts), -1)
    writes = Writes(starts, ends, steps, np.frombuffer(data, U8).reshape(len(starts), -1), states)
    if not np.all(nbytes):
        writes = _some(writes, ends > starts)
    if len(writes.starts):
        held.writes.append(writes)


def commit(ub: UnifiedBuffer, scope: Scope) -> int | None:
    """Carry out a batch's stores, unless a load should have seen one: then give its step."""
    held = scope.held
    assert held is not None
    if not (held.write or held.writes):
        return None
    stores = _table([each[:3] for each in held.write], [each[:3] for each in held.writes])
    loads = _table([each[:3] for each in scope.loads] + held.read, held.reads)
    stores = stores[:, stores[0].argsort()]
    if (stale := _first_stale(loads, stores)) is not None:
        return stale
    singly = held.write
    if np.count_nonzero(stores[0, 1:] < stores[1, :-1]):
        singly += [each for writes in held.writes for each in _one_by_one(ub, writes)]
        singly.sort(key=itemgetter(2))
    else:
        for writes in held.writes:
            _write(ub, writes)
    for *_, carry_out in singly:
        carry_out()
    return None


def _logs(core: Core) -> tuple[Held, tuple[list[Transfers], list[Transfers]]]:
    assert core.scope and core.scope.held and core.scope.batched
    return core.scope.held, core.scope.batched


def _span(numbers: Array) -> tuple[int, int]:
    return int(numbers[numbers.argmin()]), int(numbers[numbers.argmax()])


def _windows(memory: Array, nbytes: int) -> Array:
    """Row `i` is the `nbytes` at address `i`."""
    return np.ndarray((len(memory) - nbytes + 1, nbytes), U8, memory, 0, (1, 1))


def _some(writes: Writes, chosen: Array) -> Writes:
    starts, ends, steps, data, valid = writes
    valid = None if valid is None else valid[chosen]
    return Writes(starts[chosen], ends[chosen], steps[chosen], data[chosen], valid)


def _write(ub: UnifiedBuffer, writes: Writes) -> None:
    """No two of them may overlap."""
    lengths = writes.ends - writes.starts
    distinct = set(lengths.tolist())
    for nbytes in distinct:
        starts, _, _, data, valid = (
            _some(writes, lengths == nbytes) if len(distinct) > 1 else writes
        )
        _windows(ub.data, nbytes)[starts] = data[:, :nbytes]
        states = DEFINED if valid is None else valid[:, :nbytes]
        _windows(ub.validity.per_byte(), nbytes)[starts] = states


def _one_by_one(ub: UnifiedBuffer, writes: Writes) -> Iterator[Write]:
    places = zip(writes.starts.tolist(), writes.ends.tolist(), writes.steps.tolist(), strict=True)
    for row, (start, end, step) in enumerate(places):
        data = writes.data[row, : end - start].tobytes()
        valid = None if writes.valid is None else writes.valid[row, : end - start].tobytes()
        yield start, end, step, partial(register_access.put, ub, start, data, valid)


def _table(single: list[tuple[int, int, int]], many: list[tuple[Array, Array, Array]]) -> Array:
    """A row of starts, one of ends and one of steps."""
    return np.concatenate([np.array(single, np.int64).reshape(-1, 3).T, *many], axis=1)


def _first_stale(loads: Array, stores: Array) -> int | None:
    """The first load of a byte that an earlier step stores. `stores` are sorted by their starts."""
    loads = loads[:, (loads[1] > stores[0, 0]) & (loads[0] < stores[1].max())]
    if not loads.size:
        return None
    # Piece `i` ends at edge `i`. Every byte of a piece has the same stores.
    edges = np.unique(stores[:2])
    earliest = np.full(len(edges) + 1, _NEVER)
    np.minimum.at(earliest, *_pieces(edges, stores))
    pieces, steps = _pieces(edges, loads)
    stale = steps[earliest[pieces] < steps]
    return int(stale.min()) if len(stale) else None


def _pieces(edges: Array, accesses: Array) -> tuple[Array, Array]:
    """Each piece that each access touches, and beside it the access's step."""
    first = edges.searchsorted(accesses[0], "right")
    counts = np.maximum(edges.searchsorted(accesses[1], "left") + 1 - first, 0)
    skipped = (first - counts.cumsum() + counts).repeat(counts)
    return np.arange(len(skipped)) + skipped, accesses[2].repeat(counts)
