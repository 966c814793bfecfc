"""The values that a register chip's vector scope works on, and the scope's log of accesses."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import repeat
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from kernels_py.core.chips import REPEAT
from kernels_py.core.dtypes import Array
from kernels_py.core.held_stores import Held
from kernels_py.core.regions import Region
from kernels_py.core.rows import Numbers, everywhere
from kernels_py.core.unified_buffer import LocalBuffer
from kernels_py.core.validity import Bytes


class Value:
    """What a call put in a register of any kind. Its contents never change."""

    __slots__ = ("holder", "label", "parents", "step")

    step: int
    parents: Iterable[Value]
    holder: int | None
    """Names the kernel's variable that holds it, if the kernel says. Uses of one are in order."""
    label: str
    """Its name in a recorded launch."""


class Register(Value):
    """A vector register. A mask register is a subclass."""

    __slots__ = ("data", "live", "row", "tainted_at", "undefined_bits", "valid")

    row: Callable[[int], Register]
    """Only if it has many rows: the value that one of them stands for."""

    def __init__(
        self,
        data: Bytes,
        valid: Bytes | None,
        step: int,
        parents: Iterable[Value] = (),
        tainted_at: int | None = None,
    ) -> None:
        self.data = data
        self.valid = valid
        """DEFINED or UNDEFINED for each byte, or None if every one is defined."""
        self.undefined_bits: bytes | None = None
        """A one for each, only if some byte has both kinds. It then has one row."""
        self.step = step
        self.parents = parents
        self.tainted_at = tainted_at
        """The step at which its undefined lanes entered the registers."""
        self.holder = None
        self.live: Numbers = 0
        """How many leading bytes have been used. The checks ignore the rest of a load."""

    @property
    def computed_at(self) -> int | None:
        """Its step, if it was made under a mask. Calls that only move lanes take none."""
        return self.step if any(type(each) is not Register for each in self.parents) else None


Transfer = tuple[int, int, int, Register, LocalBuffer]
"""Start, end and step of a load or store, with its register and buffer."""


class Transfers(NamedTuple):
    """A load or store that was made once for some `rows` of its register."""

    starts: Array
    ends: Array
    steps: Array
    register: Register
    buffer: LocalBuffer
    rows: Array | slice


class Scope:
    """What a vector scope has done so far."""

    __slots__ = ("barriers", "batched", "depth", "held", "loads", "rows", "stores", "unsettled")

    def __init__(self) -> None:
        self.depth = 1
        self.stores: list[Transfer] = []
        self.loads: list[Transfer] = []
        """Of each, only as many leading bytes count as its register has live."""
        self.barriers: dict[tuple[bool, bool], list[int]] = {}
        """Steps of the LocalMemBars, by whether the earlier and the later access are stores."""
        self.unsettled: list[Callable[[], None]] = []
        """Run last to first at the end, each passes on which of a result's lanes were stored."""
        self.rows = 1
        """How many iterations the current call stands for."""
        self.held: Held | None = None
        self.batched: tuple[list[Transfers], list[Transfers]] | None = None
        """More loads and stores, once it has run a batch. No list is in the order of steps then."""


class Batch:
    """The accesses of a scope that has ended, with each load cut to the bytes that were used."""

    __slots__ = ("barriers", "loads", "read", "rewrites", "stores", "written")

    loads: Iterable[Transfer]
    stores: Iterable[Transfer]

    def __init__(self, scope: Scope, gathers: list[Transfer]) -> None:
        """`gathers` are the loads that were listed only at the scope's end."""
        self.barriers = scope.barriers
        loads, stores = _used(scope.loads), scope.stores
        if gathers:
            gathers = _used(gathers)
        if scope.batched is None:
            self.loads, self.stores = (loads := loads + gathers), stores
            self.read, _ = _merged(loads)
            self.written, self.rewrites = _merged(stores)
            return
        many_loads, many_stores = scope.batched
        many_loads = [used for each in many_loads if (used := _used_rows(each))]
        gathers.sort(key=_STEP, reverse=True)
        self.loads = _InOrder(loads, many_loads, gathers)
        self.stores = _InOrder(stores, many_stores, [])
        self.read, _ = _merged_rows(loads + gathers, many_loads)
        self.written, self.rewrites = _merged_rows(stores, many_stores)

    def contested(self) -> tuple[Iterable[Transfer], Iterable[Transfer]]:
        """The loads and the stores, perhaps without some that conflict with no other."""
        loads, stores = self.loads, self.stores
        if isinstance(loads, _InOrder) and isinstance(stores, _InOrder):
            return loads.near(self.written), stores if self.rewrites else stores.near(self.read)
        return loads, stores


class _InOrder:
    """The transfers, as a scope without batches lists them. Few checks ever ask."""

    def __init__(self, single: list[Transfer], many: list[Transfers], last: list[Transfer]) -> None:
        self._single, self._many, self._last = single, many, last

    def __iter__(self) -> Iterator[Transfer]:
        return iter(self._listed)

    def near(self, regions: list[Region]) -> _InOrder:
        """Without the calls of many rows that keep well away from the regions."""
        spans = [(each.starts.min().item(), each.ends.max().item()) for each in self._many]
        many = [
            each
            for each, (low, high) in zip(self._many, spans, strict=True)
            if any(region.start < high and low < region.end for region in regions)
        ]
        return _InOrder(self._single, many, self._last)

    @cached_property
    def _listed(self) -> list[Transfer]:
        listed = self._single.copy()
        for starts, ends, steps, register, buffer, rows in self._many:
            registers = map(register.row, _numbers(register, rows).tolist())
            listed += zip(starts.tolist(), ends.tolist(), steps.tolist(), registers, repeat(buffer))
        return sorted(listed, key=_STEP) + self._last


_STEP = itemgetter(2)


def _used(loads: list[Transfer]) -> list[Transfer]:
    return [
        load if load[3].live >= load[1] - load[0] else _cut(load) for load in loads if load[3].live
    ]


def _used_rows(loads: Transfers) -> Transfers | None:
    starts, ends, steps, register, buffer, rows = loads
    live = register.live[rows] if isinstance(register.live, np.ndarray) else register.live
    ends = np.minimum(ends, starts + live)
    if everywhere(live):
        return Transfers(starts, ends, steps, register, buffer, rows)
    used = np.flatnonzero(live)
    rows = _numbers(register, rows)[used]
    return (
        Transfers(starts[used], ends[used], steps[used], register, buffer, rows)
        if len(used)
        else None
    )


def _numbers(register: Register, rows: Array | slice) -> Array:
    return np.arange(len(register.data) // REPEAT)[rows]


def _merged_rows(single: list[Transfer], many: list[Transfers]) -> tuple[list[Region], bool]:
    """As `_merged`, to which each call's rows go as a few long transfers."""
    runs, twice = single.copy(), False
    for starts, ends, _, register, buffer, _ in many:
        if np.count_nonzero(starts[1:] != ends[:-1]):
            order = starts.argsort()
            starts, ends = starts[order], np.maximum.accumulate(ends[order])
            gaps = starts[1:] - ends[:-1]
            twice = twice or bool(gaps.min() < 0)
            breaks = np.flatnonzero(gaps > 0)
            inner_starts, inner_ends = starts[breaks + 1].tolist(), ends[breaks].tolist()
        else:
            inner_starts = inner_ends = []
        edges = zip([int(starts[0]), *inner_starts], [*inner_ends, int(ends[-1])], strict=True)
        runs += [(start, end, 0, register, buffer) for start, end in edges]
    regions, across = _merged(runs)
    return regions, twice or across


def _cut(load: Transfer) -> Transfer:
    start, _, step, register, buffer = load
    return start, start + register.live, step, register, buffer


def _merged(transfers: list[Transfer]) -> tuple[list[Region], bool]:
    """The stretches of bytes that the transfers touch, and whether they touch any twice."""
    regions: list[Region] = []
    twice = False
    reach, current = -1, None
    for start, end, _, _, buffer in sorted(transfers, key=itemgetter(0)):
        if start < reach:
            twice = True
        if start > reach or buffer is not current:
            if regions:
                regions[-1].end = reach
            regions.append(Region(buffer, start, end))
            reach, current = end, buffer
        elif end > reach:
            reach = end
    if regions:
        regions[-1].end = reach
    return regions, twice
