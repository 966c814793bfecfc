"""The subscribers of a launch on addresses alone, which makes millions of calls."""

from collections.abc import Hashable

from kernels_py.checks.base import Subscriber
from kernels_py.checks.blank_races import BlankRace
from kernels_py.checks.cache import Cache
from kernels_py.checks.core_race import CoreRace
from kernels_py.checks.overlap import Overlap
from kernels_py.core.aicore import Core
from kernels_py.core.pipes import V
from kernels_py.core.regions import Region
from kernels_py.core.registers import Batch
from kernels_py.core.sharing import Sharing

_BYTES_FOR_A_CALL, _MOST_REMEMBERED = 2048, 4096


def on_addresses(kinds: tuple[type[Subscriber], ...]) -> tuple[type[Subscriber], ...]:
    own: dict[type[Subscriber], type[Subscriber]]
    own = {CoreRace: BlankRace, Cache: CacheBesideBlanks, Overlap: OverlapOnce}
    return (*[own.get(each, each) for each in kinds], PaceKeeper)


class OverlapOnce(Overlap):
    """Every tile makes the same vector calls, and to judge a partial overlap takes milliseconds."""

    def reset(self) -> None:
        self._judged: set[Hashable] = set()

    def on_write(
        self,
        core: Core,
        pipe: int,
        reads: tuple[Region, ...],
        write: Region,
        sharing: Sharing | None,
    ) -> None:
        if pipe == V and sharing and all(type(each) is Region for each in (write, *reads)):
            form = sharing.lanes, sharing.lanes_per_repeat, sharing.sources
            places = [(each.start, each.end) for each in (write, *reads)]
            if (key := (form, sharing.any_within_repeat, *places)) in self._judged:
                return
            if len(self._judged) < _MOST_REMEMBERED:
                self._judged.add(key)
        super().on_write(core, pipe, reads, write, sharing)


class CacheBesideBlanks(Cache):
    """No scalar access to a blank buffer goes ahead, so the copies to one need not be listed."""

    def on_global_access(
        self,
        core: Core,
        pipe: int,
        region: Region,
        writes: bool,
        by_compiler: bool,
        sources: tuple[Region, ...],
    ) -> None:
        if not region.buffer.is_blank:
            super().on_global_access(core, pipe, region, writes, by_compiler, sources)


class PaceKeeper(Subscriber):
    """It checks nothing in the kernel, but counts its work."""

    def reset(self) -> None:
        self._next_check = self._cores_ended = 0

    def on_write(
        self,
        core: Core,
        pipe: int,
        reads: tuple[Region, ...],
        write: Region,
        sharing: Sharing | None,
    ) -> None:
        run = self.run
        if pipe == V and (pace := run.pace):
            pace.work += pace.latest_work
            pace.latest_work = sum([each.nbytes for each in (write, *reads)]) // _BYTES_FOR_A_CALL
        if run.step > self._next_check:
            self._check()

    def on_scope_end(self, core: Core, batch: Batch) -> None:
        self._check()

    def on_exit(self, core: Core) -> None:
        self._cores_ended += 1
        if self.run.pace and self._cores_ended == len(self.run.turns) == 2:
            self.run.pace.have_ends_run = True

    def _check(self) -> None:
        run = self.run
        self._next_check = run.step + 1000
        if run.pace and not run.recorded:
            run.pace.check(run.step, len(run.turns))
