"""Runs of scalar accesses that the check for races between cores has not listed one by one.

Nearly always a core keeps to bytes of its own, which a few sorts show. Otherwise the check gets
each access after all, in the order in which they were made.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from kernels_py.checks.global_accesses import READ, WRITE, Listed, all_runs
from kernels_py.core.aicore import Core
from kernels_py.core.dtypes import Array
from kernels_py.core.handovers import Finished
from kernels_py.core.memory import Buffer
from kernels_py.core.pipes import Clock, Epoch, S
from kernels_py.core.recording import Site
from kernels_py.core.regions import Region
from kernels_py.core.scalar_runs import ScalarRun

Locate = Callable[[], Site]
_Touch = tuple[int | None, bool, Region]
"""The core, if its scalar pipe made the access; whether it writes; and the bytes."""


class _Run(NamedTuple):
    run: ScalarRun
    epoch: Epoch
    known: Clock
    finished: Finished | None


class UnlistedRuns:
    """Those since the last rendezvous, and every later access to their buffers."""

    def __init__(self) -> None:
        self.buffers: set[Buffer] = set()
        self._in_order: list[_Run | tuple[Listed, Site | None]] = []

    def add_run(self, core: Core, run: ScalarRun) -> None:
        self.buffers.update(use.buffer for use in run.uses.values())
        finished = core.inbox.known(S) if core.inbox else None
        self._in_order.append(_Run(run, core.pipes.epoch, core.pipes.known[S], finished))

    def add_access(self, access: Listed, site: Site | None) -> None:
        self._in_order.append((access, site))

    def take_suspects(
        self,
        listed: Mapping[Buffer, list[Listed]],
        written: set[Buffer],
        known: dict[tuple[int, int], Finished],
    ) -> Iterator[tuple[Listed, Locate]]:
        """As `take`, but the scalar pipes' accesses stay here if none of them has a conflict."""
        if self._may_conflict(listed, written):
            yield from self.take(known)
            return
        in_order, self._in_order = self._in_order, []
        for item in in_order:
            if isinstance(item, _Run) or item[0][3] == S:
                self._in_order.append(item)
            else:
                yield item[0], partial(_given, item[1])

    def _may_conflict(self, listed: Mapping[Buffer, list[Listed]], written: set[Buffer]) -> bool:
        touches = {each: [*map(_touch, listed[each])] for each in self.buffers & written}
        for item in self._in_order:
            if isinstance(item, _Run):
                run = item.run
                for number, use in run.uses.items():
                    if use.buffer in touches:
                        touches[use.buffer].append((run.core, use.writes, run.region(number)))
            elif (buffer := item[0][0].buffer) in touches:
                touches[buffer].append(_touch(item[0]))
        return any(map(_meet, touches.values()))

    def take(self, known: dict[tuple[int, int], Finished]) -> Iterator[tuple[Listed, Locate]]:
        """Each access. `known` gets what those of the runs knew of other cores."""
        in_order, self._in_order = self._in_order, []
        for item in in_order:
            if not isinstance(item, _Run):
                yield item[0], partial(_given, item[1])
                continue
            run, epoch, clock, finished = item
            for step, use, region, replaced, signature in run.accesses():
                if finished is not None:
                    known[step, S] = finished
                kind, waited = WRITE if use.writes else READ, None if use.by_compiler else clock
                access = region, kind, run.core, S, epoch, waited, step, replaced
                yield access, partial(run.locate, signature)


def _given(site: Site | None) -> Site:
    assert site is not None, "only a short write's line is asked for"
    return site


def _touch(access: Listed) -> _Touch:
    region, kind, core, pipe = access[:4]
    return core if pipe == S else None, kind != READ, region


def _meet(touches: list[_Touch]) -> bool:
    """Whether a scalar pipe shares a byte with anything else, and one of the two writes it."""
    every: defaultdict[int | None, list[Region]] = defaultdict(list)
    writes: defaultdict[int | None, list[Region]] = defaultdict(list)
    for core, is_write, region in touches:
        every[core].append(region)
        if is_write:
            writes[core].append(region)
    if len(every) == 1:
        return False
    by_others = writes.pop(None, None)
    # Each written stretch meets the one that it is a part of.
    if writes and _most_met(_stretches(writes), _stretches(every)) > 1:
        return True
    every.pop(None, None)
    return bool(by_others and _most_met(all_runs(by_others), _stretches(every)))


def _most_met(these: tuple[Array, Array], among: tuple[Array, Array]) -> int:
    starts, ends = map(np.sort, among)
    return int((starts.searchsorted(these[1]) - ends.searchsorted(these[0], "right")).max())


def _stretches(by_core: Mapping[int | None, list[Region]]) -> tuple[Array, Array]:
    """Starts and ends. Those of one scalar pipe are joined where they touch."""
    all_starts, all_ends = [], []
    for core, regions in by_core.items():
        starts, ends = all_runs(regions)
        if core is not None and len(starts) > 1:
            starts.sort()
            ends.sort()
            apart = starts[1:] > ends[:-1]
            starts, ends = starts[np.append(True, apart)], ends[np.append(apart, True)]
        all_starts.append(starts)
        all_ends.append(ends)
    return np.concatenate(all_starts), np.concatenate(all_ends)
