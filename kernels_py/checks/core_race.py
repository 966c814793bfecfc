"""`core-race`: two cores touch the same global bytes between rendezvous, and one writes.

Two pipes of one core that do so are a `race`. Nearly every kernel writes each byte once and never
reads it, so accesses are only listed, and one sort at each rendezvous usually clears them all.

Two cores' writes are only noted if no order of the cores can change a result: they are short and
equal, or they are replaced after a SyncAll before anything reads them.
"""

from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from kernels_py.checks import race
from kernels_py.checks.base import Subscriber
from kernels_py.checks.drafts import Drafts
from kernels_py.core.aicore import Core
from kernels_py.core.chips import CACHE_LINE
from kernels_py.core.dtypes import Array
from kernels_py.core.faults import Check, Fault, Related
from kernels_py.core.memory import Buffer
from kernels_py.core.pipes import MTE3, PIPE_NAMES, Clock, Epoch, S
from kernels_py.core.recording import Site
from kernels_py.core.regions import Region
from kernels_py.core.run import Run

_READ, _WRITE, _ATOMIC = _KINDS = range(3)
_START = attrgetter("start")

_SAME_VALUE = "several cores store the same value at one address, with no SyncAll between them"
_REPLACED = (
    "several cores store to the same bytes with no SyncAll between them, and a later store "
    "replaces those bytes before anything reads them"
)

_Listed = tuple[Region, int, int, int, Epoch, Clock | None, int, bytes | None]
"""The fields of `_Access`. A plain tuple is cheaper to make, and most are never looked at."""


class _Access(NamedTuple):
    region: Region
    kind: int
    core: int
    pipe: int
    epoch: Epoch
    known: Clock | None
    """None if the compiler orders it against the core's other pipes."""
    step: int
    replaced: bytes | None
    """For a write of at most a cache line: what it overwrote, if that was defined."""


class CoreRace(Subscriber):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._accesses: defaultdict[Buffer, list[_Listed]] = defaultdict(list)
        self._written: set[Buffer] = set()
        self._last_copy: dict[Buffer, tuple[int, Epoch]] = {}
        """The core and the epoch of the latest copy to each buffer."""
        self._drafts: dict[Buffer, Drafts[tuple[_Access, _Access]]] = {}
        self._is_last_interval = False
        self._first_writers: dict[tuple[Buffer, int], int] = {}
        """The core that made the first short write at each address."""
        self._sites: dict[int, Site] = {}
        """By step, the lines of other cores' short writes there. A note may need one later."""

    def on_global_access(
        self,
        core: Core,
        pipe: int,
        region: Region,
        writes: bool,
        by_compiler: bool,
        sources: tuple[Region, ...],
    ) -> None:
        buffer, pipes, kind, replaced = region.buffer, core.pipes, _READ, None
        if writes:
            self._written.add(buffer)
            kind = _ATOMIC if core.atomic and pipe == MTE3 else _WRITE
            if pipe == MTE3:
                self._last_copy[buffer] = core.index, pipes.epoch
            start, end, storage = region.start, region.end, buffer.storage
            if end - start <= CACHE_LINE:
                if storage.validity.all_defined(0, start, end):
                    replaced = storage.view[start:end].tobytes()
                if self._first_writers.setdefault((buffer, start), core.index) != core.index:
                    self._sites[self.run.step] = self.run.locate()
        if by_compiler:
            # assumptions.AUTO_SYNC_IS_COMPLETE
            copier, epoch = self._last_copy.get(buffer, (None, 0))
            if copier == core.index and epoch > pipes.known[S][MTE3]:
                pipes.wait(S, pipes.signal(MTE3))
        if self._drafts and buffer in self._drafts:
            self._settle(self._drafts[buffer].take(region), are_replaced=kind == _WRITE)
        known = None if by_compiler else pipes.known[pipe]
        self._accesses[buffer].append(
            (region, kind, core.index, pipe, pipes.epoch, known, self.run.step, replaced)
        )

    def on_exit(self, core: Core) -> None:
        self._is_last_interval = True

    def on_rendezvous(self) -> None:
        if self._is_last_interval:
            for drafts in self._drafts.values():
                self._settle(drafts.remaining(), are_replaced=False)
        for buffer, accesses in self._accesses.items():
            may_conflict = len(accesses) > 1 and buffer in self._written
            if may_conflict and not _disjoint([access[0] for access in accesses]):
                for earlier, later in _neighbours([_Access(*access) for access in accesses]):
                    self._compare(buffer, earlier, later)
        self._accesses.clear()
        self._written.clear()
        self._last_copy.clear()
        self._first_writers.clear()

    def _compare(self, buffer: Buffer, earlier: _Access, later: _Access) -> None:
        both_write = earlier.core != later.core and earlier.kind == later.kind == _WRITE
        if both_write and _stores_same_value(earlier, later):
            self.run.note(_SAME_VALUE, self._sites.get(later.step))
        elif both_write and not self._is_last_interval:
            if buffer not in self._drafts:
                self._drafts[buffer] = Drafts(buffer)
            self._drafts[buffer].add(earlier.region, later.region, (earlier, later))
        else:
            _judge(self.run, earlier, later)

    def _settle(self, races: list[tuple[_Access, _Access]], are_replaced: bool) -> None:
        for earlier, later in races:
            if are_replaced:
                self.run.note(_REPLACED)
            else:
                _judge(self.run, earlier, later)


def _stores_same_value(earlier: _Access, later: _Access) -> bool:
    """Whether `later` found what is there in the end. If every write did, they are all equal."""
    first, second = earlier.region, later.region
    if (
        later.replaced is None
        or first.end - first.start > CACHE_LINE
        or second.defined() is not None
    ):
        return False
    start, end = max(first.start, second.start), min(first.end, second.end)
    found = later.replaced[start - second.start : end - second.start]
    return found == second.buffer.storage.view[start:end]


def _disjoint(regions: list[Region]) -> bool:
    reach = 0
    for region in sorted(regions, key=_START):
        if region.start < reach:
            break
        reach = region.end
    else:
        return True
    starts, ends = _all_runs(regions)
    starts.sort()
    ends.sort()
    return bool((ends[:-1] <= starts[1:]).all())


def _all_runs(regions: list[Region]) -> tuple[Array, Array]:
    whole = np.array([(each.start, each.end) for each in regions if type(each) is Region], np.int64)
    runs = [region.runs() for region in regions if type(region) is not Region]
    return (
        np.concatenate([whole.reshape(-1, 2)[:, 0], *[starts for starts, _ in runs]]),
        np.concatenate([whole.reshape(-1, 2)[:, 1], *[starts + size for starts, size in runs]]),
    )


def _neighbours(accesses: list[_Access]) -> Iterator[tuple[_Access, _Access]]:
    """Conflicting pairs that share a byte: enough of them to hold a race if there is one.

    Cores run in turn, so a byte's first access of a kind shows whether another core made one,
    and its last is the one that this core's own pipes are least likely to have waited for.
    """
    edges = np.unique(np.concatenate(_all_runs([access.region for access in accesses])))
    first = np.full((len(_KINDS), len(edges)), -1, np.int32)
    last = first.copy()
    seen: set[int] = set()
    for index, later in enumerate(accesses):
        pieces = _pieces(later.region, edges)
        others = {
            other
            for kind in seen
            if kind == _WRITE or kind != later.kind
            for other in (*first[kind, pieces].tolist(), *last[kind, pieces].tolist())
        }
        # The latest comes first: what orders it may order the earlier ones too.
        for other in sorted(others - {-1}, reverse=True):
            yield accesses[other], later
        earliest = first[later.kind, pieces]
        first[later.kind, pieces] = np.where(earliest < 0, index, earliest)
        last[later.kind, pieces] = index
        seen.add(later.kind)


def _pieces(region: Region, edges: Array) -> slice | Array:
    """Which of the stretches between `edges` make up the region."""
    if type(region) is Region:
        return slice(*edges.searchsorted((region.start, region.end)))
    starts, length = region.runs()
    lowest = edges.searchsorted(starts)
    counts = edges.searchsorted(starts + length) - lowest
    pieces: Array = np.repeat(lowest - counts.cumsum() + counts, counts) + np.arange(counts.sum())
    return pieces


def _judge(run: Run, earlier: _Access, later: _Access) -> None:
    earlier_verb, later_verb = ("reads" if a.kind == _READ else "writes" for a in (earlier, later))
    if earlier.core != later.core:
        check: Check = "core-race"
        message = (
            f"core {later.core} {later_verb} bytes that core {earlier.core} {earlier_verb}, "
            "with no SyncAll between them"
        )
    elif earlier.known is None or later.known is None or earlier.epoch <= later.known[earlier.pipe]:
        return
    else:
        check = "race"
        message = race.describe(
            later.pipe, later.kind != _READ, earlier.pipe, earlier.kind != _READ
        )
    buffer = later.region.buffer
    fault = Fault(check, message, buffer=buffer.name, pipe=PIPE_NAMES[later.pipe], step=later.step)
    if run.report(fault) and (call := run.call_at(earlier.step)):
        fault.offset = later.region.first_shared(earlier.region)
        label = f"core {earlier.core} {earlier_verb} them, on pipe {PIPE_NAMES[earlier.pipe]}"
        fault.related.append(Related(label, call))
