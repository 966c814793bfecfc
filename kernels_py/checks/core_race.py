"""`core-race`: two cores touch the same global bytes between rendezvous, and one writes.

Two pipes of one core that do so are a `race`. Nearly every kernel writes each byte once and never
reads it, so accesses are only listed, and one sort at each rendezvous usually clears them all.
"""

from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from kernels_py.checks import race
from kernels_py.checks.base import Subscriber
from kernels_py.core.aicore import Core
from kernels_py.core.dtypes import Array
from kernels_py.core.faults import Check, Fault, Related
from kernels_py.core.memory import Buffer
from kernels_py.core.pipes import MTE3, PIPE_NAMES, Clock, Epoch
from kernels_py.core.regions import Region
from kernels_py.core.run import Run

_READ, _WRITE, _ATOMIC = _KINDS = range(3)
_START = attrgetter("start")

_Listed = tuple[Region, int, int, int, Epoch, Clock | None, int]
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


class CoreRace(Subscriber):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._accesses: defaultdict[Buffer, list[_Listed]] = defaultdict(list)
        self._written: set[Buffer] = set()

    def on_global_access(
        self,
        core: Core,
        pipe: int,
        region: Region,
        writes: bool,
        by_compiler: bool,
        sources: tuple[Region, ...],
    ) -> None:
        kind = _READ
        if writes:
            self._written.add(region.buffer)
            kind = _ATOMIC if core.atomic and pipe == MTE3 else _WRITE
        pipes = core.pipes
        known = None if by_compiler else pipes.known[pipe]
        self._accesses[region.buffer].append(
            (region, kind, core.index, pipe, pipes.epoch, known, self.run.step)
        )

    def on_rendezvous(self) -> None:
        for buffer, accesses in self._accesses.items():
            may_conflict = len(accesses) > 1 and buffer in self._written
            if may_conflict and not _disjoint([access[0] for access in accesses]):
                for earlier, later in _neighbours([_Access(*access) for access in accesses]):
                    _judge(self.run, earlier, later)
        self._accesses.clear()
        self._written.clear()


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
