"""`core-race`: two cores touch the same global bytes between rendezvous, and one writes.

A flag between cores orders two accesses as well.

SIMT threads come here on pipe V, after they have run. They are already judged against each other.

Two pipes of one core that do so are a `race`. Nearly every kernel writes each byte once and never
reads it, so accesses are only listed, and one sort at each rendezvous usually clears them all.

Two cores' writes are only noted if no order of the cores can change a result: they are short and
equal, they both store zeros, or they are replaced after a SyncAll before anything reads them. So
is a flag that the cores test before they raise it, if they write nothing else afterwards.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from itertools import chain
from operator import attrgetter

import numpy as np

from kernels_py.checks import race
from kernels_py.checks.global_accesses import ATOMIC, READ, WRITE, Access, Listed, all_runs
from kernels_py.checks.harmless_races import (
    Drafts,
    LastWrites,
    Pair,
    clear_the_same_counters,
    holds_zeros,
    stores_same_value,
)
from kernels_py.checks.run_subscriber import RunSubscriber
from kernels_py.checks.unlisted_runs import Locate, UnlistedRuns
from kernels_py.core.aicore import Core
from kernels_py.core.chips import CACHE_LINE
from kernels_py.core.dtypes import Array
from kernels_py.core.faults import Check, Fault, Related
from kernels_py.core.handovers import Finished
from kernels_py.core.memory import Buffer
from kernels_py.core.pipes import MTE3, PIPE_NAMES, Epoch, S, V
from kernels_py.core.recording import Site
from kernels_py.core.regions import Region
from kernels_py.core.run import Run
from kernels_py.core.scalar_runs import Offer, ScalarRun

_START = attrgetter("start")

_SAME_VALUE = "several cores store the same value at one address, with no SyncAll between them"
_TESTED_FLAG = "cores test and then set one flag, with no SyncAll between them"
_REPLACED = (
    "several cores store to the same bytes with no SyncAll between them, and a later store "
    "replaces those bytes before anything reads them"
)


class CoreRace(RunSubscriber):
    def reset(self) -> None:
        self._accesses: defaultdict[Buffer, list[Listed]] = defaultdict(list)
        self._written: set[Buffer] = set()
        self._last_copy: dict[Buffer, tuple[int, Epoch]] = {}
        """The core and the epoch of the latest copy to each buffer."""
        self._drafts: dict[Buffer, Drafts] = {}
        self._is_last_interval = False
        self._first_writers: dict[tuple[Buffer, int], int] = {}
        """The core that made the first short write at each address."""
        self._sites: dict[int, Site] = {}
        """By step, the lines of other cores' short writes there. A note may need one later."""
        self._sets_after_test: dict[int, Site] = {}
        """By step, the lines of scalar stores that follow the core's own read of those bytes."""
        self._last_writes: LastWrites | None = None
        self._known: dict[tuple[int, int], Finished] = {}
        """By step and pipe, what an access knew of other cores, if its own had used such flags."""
        self._unlisted: UnlistedRuns | None = None

    def on_global_access(
        self,
        core: Core,
        pipe: int,
        region: Region,
        writes: bool,
        by_compiler: bool,
        sources: tuple[Region, ...],
    ) -> None:
        buffer, pipes, kind, replaced = region.buffer, core.pipes, READ, None
        unlisted, site = self._unlisted, None
        if unlisted and buffer not in unlisted.buffers:
            unlisted = None
        if writes:
            self._written.add(buffer)
            kind = ATOMIC if (core.atomic and pipe == MTE3) or core.is_updating else WRITE
            if pipe == MTE3:
                self._last_copy[buffer] = core.index, pipes.epoch
            start, end, storage = region.start, region.end, buffer.storage
            if end - start <= CACHE_LINE and pipe != V:
                if storage.validity.all_defined(0, start, end):
                    replaced = storage.view[start:end].tobytes()
                if unlisted:
                    site = self.run.locate()
                elif core.count > 1:
                    self._keep_site(region, core.index, pipe, self.run.step, self.run.locate)
            elif core.index and pipe != V and holds_zeros(region):
                replaced, self._sites[self.run.step] = b"", self.run.locate()
        if by_compiler and self._follows_copy(core, buffer):
            # assumptions.AUTO_SYNC_IS_COMPLETE
            pipes.wait(S, pipes.signal(MTE3))
        if self._drafts and buffer in self._drafts:
            self._settle(self._drafts[buffer].take(region), are_replaced=kind == WRITE)
        if core.inbox:
            self._known[self.run.step, pipe] = core.inbox.known(pipe)
        known = None if by_compiler else pipes.known[pipe]
        access = region, kind, core.index, pipe, pipes.epoch, known, self.run.step, replaced
        if unlisted:
            unlisted.add_access(access, site)
        else:
            self._accesses[buffer].append(access)

    def on_scalar_offer(self, core: Core, offer: Offer) -> None:
        buffer = offer.region.buffer
        if buffer in self._drafts or (offer.by_compiler and self._follows_copy(core, buffer)):
            offer.is_refused = True

    def on_scalar_run(self, core: Core, run: ScalarRun) -> None:
        for use in run.uses.values():
            self._accesses.setdefault(use.buffer, [])  # Buffers are judged in this order.
            if use.writes:
                self._written.add(use.buffer)
        self._unlisted = self._unlisted or UnlistedRuns()
        self._unlisted.add_run(core, run)

    def on_exit(self, core: Core) -> None:
        self._is_last_interval = True

    def on_rendezvous(self) -> None:
        if self._is_last_interval:
            for drafts in self._drafts.values():
                self._settle(drafts.remaining(), are_replaced=False)
        if self._unlisted:
            self._list(self._unlisted.take_suspects(self._accesses, self._written, self._known))
        for buffer, accesses in self._accesses.items():
            may_conflict = len(accesses) > 1 and buffer in self._written
            may_conflict = may_conflict and any(access[3] != V for access in accesses)
            if may_conflict and not _disjoint([access[0] for access in accesses]):
                self._judge_all(buffer, [Access(*access) for access in accesses])
        if self._is_last_interval:
            return
        self._accesses.clear()
        self._written.clear()
        self._last_copy.clear()
        self._first_writers.clear()
        self._known.clear()
        self._unlisted = None

    def _list(self, accesses: Iterator[tuple[Listed, Locate]]) -> None:
        for access, locate in accesses:
            region, kind, core, pipe, _, _, step, _ = access
            if kind != READ and region.end - region.start <= CACHE_LINE and pipe != V:
                self._keep_site(region, core, pipe, step, locate)
            self._accesses[region.buffer].append(access)

    def _keep_site(self, region: Region, core: int, pipe: int, step: int, locate: Locate) -> None:
        """For a short write, before it is listed."""
        if self._first_writers.setdefault((region.buffer, region.start), core) != core:
            self._sites[step] = locate()
        if pipe == S and self._has_just_read(core, region):
            self._sets_after_test[step] = locate()

    def _follows_copy(self, core: Core, buffer: Buffer) -> bool:
        """Whether the core's scalar pipe has not waited for its own last copy to the buffer."""
        copier, epoch = self._last_copy.get(buffer, (None, 0))
        return copier == core.index and epoch > core.pipes.known[S][MTE3]

    def _judge_all(self, buffer: Buffer, listed: list[Access]) -> None:
        for earlier, later in _neighbours(listed, _by_pipe if self._known else _by_kind):
            if not (self._known and self._is_handed_over(earlier, later, listed)):
                self._compare(buffer, earlier, later)

    def _is_handed_over(self, earlier: Access, later: Access, listed: list[Access]) -> bool:
        if earlier.core == later.core:
            return False
        known = self._known.get((later.step, later.pipe))
        if known is not None and earlier.epoch <= known[earlier.core, earlier.pipe]:
            return True
        return clear_the_same_counters(earlier, later, listed, self.run.handovers.counters.values())

    def _has_just_read(self, core: int, region: Region) -> bool:
        if not (accesses := self._accesses[region.buffer]):
            return False
        last = accesses[-1]
        return last[1:4] == (READ, core, S) and region.same_bytes_as(last[0])

    def _tests_flag(self, read: Access, write: Access) -> bool:
        if read.core == write.core or write.step not in self._sets_after_test:
            return False
        if self._last_writes is None:
            if self._unlisted:
                self._list(self._unlisted.take(self._known))
            self._last_writes = LastWrites(chain.from_iterable(self._accesses.values()))
        return self._last_writes.only_tests(read, write)

    def _compare(self, buffer: Buffer, earlier: Access, later: Access) -> None:
        if earlier.pipe == later.pipe == V:
            return
        both_write = earlier.core != later.core and earlier.kind == later.kind == WRITE
        if both_write and stores_same_value(earlier, later):
            self.run.note(_SAME_VALUE, self._sites.get(later.step))
        elif both_write and not self._is_last_interval:
            if buffer not in self._drafts:
                self._drafts[buffer] = Drafts(buffer)
            self._drafts[buffer].add(earlier, later)
        else:
            read, write = (earlier, later) if earlier.kind == READ else (later, earlier)
            if self._is_last_interval and self._tests_flag(read, write):
                self.run.note(_TESTED_FLAG, self._sets_after_test[write.step])
            else:
                _judge(self.run, earlier, later)

    def _settle(self, races: list[Pair], are_replaced: bool) -> None:
        for earlier, later in races:
            if are_replaced:
                self.run.note(_REPLACED)
            else:
                _judge(self.run, earlier, later)


def _disjoint(regions: list[Region]) -> bool:
    reach = 0
    for region in sorted(regions, key=_START):
        if region.start < reach:
            break
        reach = region.end
    else:
        return True
    starts, ends = all_runs(regions)
    starts.sort()
    ends.sort()
    return bool((ends[:-1] <= starts[1:]).all())


def _by_kind(access: Access) -> Hashable:
    """Scalar reads stand apart, or they would hide the reads between them, which can race."""
    return access.kind, access.kind == READ and access.pipe == S


def _by_pipe(access: Access) -> Hashable:
    """A flag may order one core's reads and not another's. Writes must all be ordered in turn."""
    return WRITE if access.kind == WRITE else (access.kind, access.core, access.pipe)


def _neighbours(
    accesses: list[Access], group_of: Callable[[Access], Hashable]
) -> Iterator[tuple[Access, Access]]:
    """Conflicting pairs that share a byte: enough of them to hold a race if there is one.

    Cores run in turn, so a byte's first access in a group shows whether another core made one,
    and its last is the one that this core's own pipes are least likely to have waited for.
    """
    edges = np.unique(np.concatenate(all_runs([access.region for access in accesses])))
    ends: dict[Hashable, tuple[int, Array, Array]] = {}
    for index, later in enumerate(accesses):
        pieces = _pieces(later.region, edges)
        others = {
            other
            for kind, first, last in ends.values()
            if kind == WRITE or kind != later.kind
            for other in (*first[pieces].tolist(), *last[pieces].tolist())
        }
        # The latest comes first: what orders it may order the earlier ones too.
        for other in sorted(others - {-1}, reverse=True):
            yield accesses[other], later
        if (group := group_of(later)) not in ends:
            nothing = np.full(len(edges), -1, np.int32)
            ends[group] = later.kind, nothing, nothing.copy()
        _, first, last = ends[group]
        earliest = first[pieces]
        first[pieces] = np.where(earliest < 0, index, earliest)
        last[pieces] = index


def _pieces(region: Region, edges: Array) -> slice | Array:
    """Which of the stretches between `edges` make up the region."""
    if type(region) is Region:
        return slice(*edges.searchsorted((region.start, region.end)))
    starts, length = region.runs()
    lowest = edges.searchsorted(starts)
    counts = edges.searchsorted(starts + length) - lowest
    pieces: Array = np.repeat(lowest - counts.cumsum() + counts, counts) + np.arange(counts.sum())
    return pieces


def _judge(run: Run, earlier: Access, later: Access) -> None:
    earlier_verb, later_verb = ("reads" if a.kind == READ else "writes" for a in (earlier, later))
    if earlier.core != later.core:
        check: Check = "core-race"
        message = (
            f"core {later.core} {later_verb} bytes that core {earlier.core} {earlier_verb}, "
            "with no SyncAll between them"
        )
    elif earlier.known is None or later.known is None or earlier.epoch <= later.known[earlier.pipe]:
        return
    elif earlier.pipe == S and earlier.kind == READ:
        # assumptions.SCALAR_READS_FINISH
        run.note(race.SCALAR_OVERWRITE, Site("", 0, ""))  # Its line is no longer known.
        return
    else:
        check = "race"
        message = race.describe(later.pipe, later.kind != READ, earlier.pipe, earlier.kind != READ)
    buffer = later.region.buffer
    fault = Fault(check, message, buffer=buffer.name, pipe=PIPE_NAMES[later.pipe], step=later.step)
    fault.other_step = earlier.step
    if run.report(fault) and (call := run.call_at(earlier.step)):
        fault.offset = later.region.first_shared(earlier.region)
        label = f"core {earlier.core} {earlier_verb} them, on pipe {PIPE_NAMES[earlier.pipe]}"
        fault.related.append(Related(label, call))
