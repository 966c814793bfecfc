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
from kernels_py.core.held_stores import Held, Write, Writes
from kernels_py.core.registers import Register, Scope, Transfers
from kernels_py.core.rows import NotInBatch, Numbers, everywhere
from kernels_py.core.unified_buffer import LocalBuffer, UnifiedBuffer
from kernels_py.core.validity import DEFINED, UNDEFINED, Bytes

Buffers = list[tuple[LocalBuffer, Array | slice]]
"""Each buffer that a call's addresses are in, with the rows that are in it."""

_ALL = slice(None)
_MOST_PAIRS = 400
_NEVER = np.iinfo(np.int64).max


def buffers_at(ub: UnifiedBuffer, addresses: Array) -> Buffers:
    low, high = _span(addresses, addresses)
    if (buffer := ub.nearest(low)) is ub.nearest(high):
        return [(buffer, _ALL)]
    rows: dict[LocalBuffer, list[int]] = {}
    for row, buffer in enumerate(map(ub.nearest, addresses.tolist())):
        rows.setdefault(buffer, []).append(row)
    return [(buffer, np.array(own)) for buffer, own in rows.items()]


def load(core: Core, buffers: Buffers, starts: Array, nbytes: int) -> Register:
    """A row of `nbytes` from each start. The bytes outside a row's buffer are undefined."""
    ub, ends = core.ub, starts + nbytes
    steps: Numbers = core.run.step
    held, (listed, _) = _logs(core)
    low, high = _span(starts, starts)
    high += nbytes
    if low < 0 or high > ub.size:
        raise NotInBatch
    register, data, valid = Register(b"", None, steps), _windows(ub.data, nbytes)[starts], None
    if ub.validity.get(low, high) is not None:
        valid = _windows(ub.validity.per_byte(), nbytes)[starts]
    for buffer, rows in buffers:
        first, last = starts[rows], ends[rows]
        low, high = (low, high) if rows is _ALL else _span(first, last)
        held.read_spans.append((max(low, buffer.start), min(high, buffer.end)))
        if low < buffer.start or high > buffer.end:
            strays = np.arange(len(starts))[rows][(first < buffer.start) | (last > buffer.end)]
            valid = np.ones((len(starts), nbytes), U8) if valid is None else valid
            places = starts[strays, None] + np.arange(nbytes)
            inside = (places >= buffer.start) & (places < buffer.end)
            data[strays] *= inside
            valid[strays] &= inside
            first = np.minimum(np.maximum(first, buffer.start), buffer.end)
            last = np.maximum(np.minimum(last, buffer.end), first)
        listed.append(Transfers(first, last, steps[rows], register, buffer, rows))
    register.data = data.tobytes()
    if valid is not None and UNDEFINED in (states := valid.tobytes()):
        register.valid, register.tainted_at = states, steps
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
    steps: Numbers = core.run.step
    count, ends, has_empty = len(starts), starts + nbytes, not everywhere(nbytes)
    table = np.frombuffer(data, U8).reshape(count, -1)
    states = None if valid is None else np.frombuffer(valid, U8).reshape(count, -1)
    for buffer, rows in buffers:
        if has_empty:
            rows = np.arange(count)[rows][ends[rows] > starts[rows]]
        writes = _some(Writes(starts, ends, steps, table, states), rows)
        if len(writes.starts):
            low, high = _span(writes.starts, writes.ends)
            # An end that has wrapped around would hide a wild start.
            if low < buffer.start or high > buffer.end or _span(writes.ends, writes.ends)[0] < low:
                raise NotInBatch
            listed.append(Transfers(*writes[:3], of, buffer, rows))
            held.writes.append(writes)
            held.written_spans.append((low, high))


def commit(ub: UnifiedBuffer, scope: Scope) -> int | None:
    """Carry out a batch's stores, unless a load should have seen one: then give its step."""
    assert scope.held and scope.batched
    held, many_loads = scope.held, [each[:3] for each in scope.batched[0]]
    single_loads = [each[:3] for each in scope.loads] + held.gathers
    single_stores = [each[:3] for each in held.write]
    written = held.written_spans + _hull(single_stores)
    read = held.read_spans + _hull(single_loads)
    may_overlap = len(written) > 1 or len(single_stores) > 1
    may_overlap = may_overlap or any(_any_overlap(*each[:2]) for each in held.writes)
    may_be_stale = _any_meet(read, written)
    if may_overlap or may_be_stale:
        stores = _table(single_stores, [each[:3] for each in held.writes])
        stores = stores[:, stores[0].argsort()]
        may_overlap = _any_overlap(stores[0], stores[1])
        if may_be_stale and (stale := _first_stale(_table(single_loads, many_loads), stores)):
            return stale
    singly = held.write
    if may_overlap:
        singly += [each for writes in held.writes for each in _one_by_one(ub, writes)]
        singly.sort(key=itemgetter(2))
    else:
        for writes in held.writes:
            _write(ub, writes)
    for *_, carry_out in singly:
        carry_out()
    return None


def _hull(accesses: list[tuple[int, int, int]]) -> list[tuple[int, int]]:
    return [(min(accesses)[0], max(map(itemgetter(1), accesses)))] if accesses else []


def _any_meet(these: list[tuple[int, int]], those: list[tuple[int, int]]) -> bool:
    if len(these) * len(those) > _MOST_PAIRS:
        return True
    return any(low < end and start < high for low, high in these for start, end in those)


def _any_overlap(starts: Array, ends: Array) -> bool:
    """True too if they are not in the order of their addresses."""
    return bool(np.count_nonzero(starts[1:] < ends[:-1]))


def _logs(core: Core) -> tuple[Held, tuple[list[Transfers], list[Transfers]]]:
    assert core.scope and core.scope.held and core.scope.batched
    return core.scope.held, core.scope.batched


def _span(starts: Array, ends: Array) -> tuple[int, int]:
    """On short arrays this is several times as fast as `min` and `max`."""
    return starts.item(starts.argmin()), ends.item(ends.argmax())


def _windows(memory: Array, nbytes: int) -> Array:
    """Row `i` is the `nbytes` at address `i`."""
    return np.ndarray((len(memory) - nbytes + 1, nbytes), U8, memory, 0, (1, 1))


def _some(writes: Writes, chosen: Array | slice) -> Writes:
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
    loads = loads[:, np.maximum(loads[0], stores[0, 0]) < np.minimum(loads[1], stores[1].max())]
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
    counts = edges.searchsorted(accesses[1], "left") + 1 - first
    skipped = (first - counts.cumsum() + counts).repeat(counts)
    return np.arange(len(skipped)) + skipped, accesses[2].repeat(counts)
