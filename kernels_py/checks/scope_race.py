"""`race`, in a vector scope: loads and stores of the same bytes that nothing keeps in order.

The chip orders two of them only if a LocalMemBar stands between them or a register links them.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from math import inf

from kernels_py.checks.base import Subscriber
from kernels_py.core.aicore import Core
from kernels_py.core.faults import Fault, Related
from kernels_py.core.regions import Region
from kernels_py.core.registers import Batch, Register, Transfer, Value
from kernels_py.core.validity import UNDEFINED

_Loaded = Callable[[], set[int]]
"""The ids of the values that came from memory. Few scopes need them."""


class ScopeRace(Subscriber):
    def on_scope_end(self, core: Core, batch: Batch) -> None:
        if batch.rewrites or _any_shared(batch.read, batch.written):
            _judge(core, batch)


def _any_shared(read: list[Region], written: list[Region]) -> bool:
    ends = [region.end for region in written]
    for region in read:
        following = bisect_right(ends, region.start)
        if following < len(ends) and written[following].start < region.end:
            return True
    return False


def _judge(core: Core, batch: Batch) -> None:
    loads, stores = batch.contested()
    accesses = [(load, False) for load in loads] + [(store, True) for store in stores]
    accesses.sort(key=lambda access: access[0][2])
    publishers = batch.barriers.get((True, False), [])
    loaded = cache(lambda: {id(load[3]) for load in batch.loads})
    for (earlier, first_stores), (later, second_stores) in _neighbours(accesses):
        barriers = batch.barriers.get((first_stores, second_stores), [])
        if bisect_right(barriers, earlier[2]) < bisect_right(barriers, later[2]):
            continue
        following = bisect_right(publishers, earlier[2])
        published = publishers[following] if first_stores and following < len(publishers) else inf
        if earlier[2] == later[2] or _linked(earlier[3], later[3], loaded, published):
            continue
        if second_stores and (published < later[2] if first_stores else following > 0):
            # The vendor's normalisation kernels reuse their scratch like this in every row.
            core.run.note(
                "a scope stores again to scratch that it has read back, with only "
                "LocalMemBar<VEC_STORE, VEC_LOAD>; the documents ask for one before the store too"
            )
        elif first_stores and not second_stores and _changes_nothing(earlier, later, accesses):
            core.run.note(
                "a scope loads bytes after storing the same values to them, with no LocalMemBar"
            )
        elif first_stores or not _linked_through_memory(earlier, later, batch, loaded):
            _report(core, earlier, first_stores, later, second_stores)


def _changes_nothing(
    store: Transfer, load: Transfer, accesses: list[tuple[Transfer, bool]]
) -> bool:
    """Whether the last access before the store was a load that saw what this load sees."""
    start, end = max(store[0], load[0]), min(store[1], load[1])
    before = (
        (each, stores)
        for each, stores in reversed(accesses)
        if each[2] < store[2] and each[0] < end and start < each[1]
    )
    earlier, stores = next(before, (store, True))
    if stores or earlier[0] > start or earlier[1] < end:
        return False
    old, new = _seen(earlier, start, end), _seen(load, start, end)
    return old is not None and old == new


def _seen(load: Transfer, start: int, end: int) -> bytes | None:
    """None unless its register has defined bytes as they lay, which a gather's has not."""
    register, first, last = load[3], start - load[0], end - load[0]
    is_defined = register.valid is None or UNDEFINED not in register.valid[:last]
    return bytes(register.data[first:last]) if is_defined and not register.parents else None


def _neighbours(
    accesses: list[tuple[Transfer, bool]],
) -> Iterator[tuple[tuple[Transfer, bool], tuple[Transfer, bool]]]:
    """Each access with the last store of each of its bytes, and a store with the last load too."""
    edges = sorted({edge for transfer, _ in accesses for edge in transfer[:2]})
    piece_at = {edge: piece for piece, edge in enumerate(edges)}
    last_load, last_store = [-1] * len(edges), [-1] * len(edges)
    for index, access in enumerate(accesses):
        (start, end, *_), stores = access
        first, last = piece_at[start], piece_at[end]
        others = set(last_store[first:last])
        if stores:
            others.update(last_load[first:last])
        others.discard(-1)
        for other in sorted(others, reverse=True):
            yield accesses[other], access
        (last_store if stores else last_load)[first:last] = [index] * (last - first)


def _linked(earlier: Register, later: Register, loaded: _Loaded, published: float) -> bool:
    """Whether `later` is, or was computed from, a value in the register that held `earlier`.

    A value that was `loaded` after the step that `published` the earlier store does as well.
    """
    pending: list[Value] = [later]
    seen: set[int] = set()
    while pending:
        value = pending.pop()
        if value is earlier or (value.holder is not None and value.holder == earlier.holder):
            return True
        if value.step > published and id(value) in loaded():
            return True
        if id(value) not in seen:
            seen.add(id(value))
            pending += [parent for parent in value.parents if parent.step >= earlier.step]
    return False


def _linked_through_memory(load: Transfer, later: Transfer, batch: Batch, loaded: _Loaded) -> bool:
    """Whether a store of the load's value, a barrier, and a load behind that lead to `later`."""
    carriers = (
        store[2]
        for store in batch.stores
        if load[2] < store[2] < later[2] and _linked(load[3], store[3], loaded, inf)
    )
    publishers = batch.barriers.get((True, False), [])
    following = bisect_right(publishers, min(carriers, default=inf))
    return following < len(publishers) and _linked(load[3], later[3], loaded, publishers[following])


def _report(
    core: Core, earlier: Transfer, first_stores: bool, later: Transfer, second_stores: bool
) -> None:
    first, second = ("store" if stores else "load" for stores in (first_stores, second_stores))
    start, _, step, _, buffer = later
    fault = Fault(
        "race",
        f"this {second} may overtake an earlier {first} of the same bytes in its scope; "
        f"LocalMemBar<VEC_{first.upper()}, VEC_{second.upper()}> between them would order them",
        buffer=buffer.name,
        offset=max(start, earlier[0]) - buffer.start,
        pipe="V",
        step=step,
    )
    if core.run.report(fault) and (call := core.run.call_at(earlier[2])):
        fault.related.append(Related(f"the earlier {first}, on pipe V", call))
