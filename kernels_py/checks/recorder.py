"""Keeps each call's accesses, in a launch that is recorded. It checks nothing."""

from kernels_py.checks.base import Subscriber
from kernels_py.checks.run_subscriber import RunSubscriber
from kernels_py.core.aicore import Core
from kernels_py.core.chips import REPEAT
from kernels_py.core.excerpt import Gap
from kernels_py.core.global_memory import GlobalBuffer
from kernels_py.core.memory import Buffer
from kernels_py.core.pipes import S, V
from kernels_py.core.recording import Instruction
from kernels_py.core.regions import Region
from kernels_py.core.registers import Batch, Register
from kernels_py.core.scalar_runs import ScalarRun
from kernels_py.core.sharing import Sharing
from kernels_py.core.snapshots import Snapshot

_GAP_STEPS = 512
"""A gap that an explanation needs is recorded whole, so a long stretch is cut into many."""
_Hulls = dict[tuple[Buffer, int, bool], Region]


class Recorder(Subscriber):
    def on_instruction(
        self,
        core: Core,
        pipe: int,
        reads: tuple[Region, ...],
        write: Region | None,
        sharing: Sharing | None,
    ) -> None:
        defined = tuple([None if each.buffer.is_blank else each.defined() for each in reads])
        source = None
        if reads and write is not None and _is_watched(write):
            buffer = reads[0].buffer
            source = bytes(buffer.storage.view[buffer.start : buffer.end])
        self._keep(Instruction(pipe, reads, write, defined, source=source))

    def on_register_transfer(self, core: Core, region: Region, stored: Register | None) -> None:
        if stored is None:
            self._keep(Instruction(V, (region,), None, (region.defined(),)))
        else:
            self._keep(Instruction(V, (), region, (), stored))

    def _keep(self, instruction: Instruction) -> None:
        call = self.run.calls[-1]
        call.instructions.append(instruction)
        if call.read is not None:
            call.read += [(region, Snapshot.of(region)) for region in instruction.reads]


class GapRecorder(RunSubscriber):
    """Keeps the gaps between an excerpt's windows. Each has the bytes that it wrote in global
    memory, and the first and last byte that each pipe read or wrote in each local buffer.
    """

    def reset(self) -> None:
        self._gap: Gap | None = None
        self._hulls: _Hulls = {}
        self._stores: dict[Buffer, Region] = {}
        """The latest stretch that the gap has written in each global buffer."""
        self._last_access = 0
        self._in_scope: list[tuple[Gap, _Hulls]] = []
        """The gaps that have ended in the present vector scope, whose accesses are yet to come."""

    def begin_gap(self, core: Core, step: int) -> None:
        self.end_gap(core, step)
        self._gap, self._hulls, self._stores = Gap.at(step, core.index), {}, {}
        self._last_access = step
        self.run.calls.append(self._gap)

    def end_gap(self, core: Core | None, following: int) -> None:
        if self._gap is not None:
            if self._gap.step >= following:
                self.run.calls.pop()
            elif core and core.scope is not None:
                self._in_scope.append((self._gap, self._hulls))
        self._gap = None

    def on_local_access(
        self,
        core: Core,
        pipe: int,
        region: Region,
        writes: bool,
        by_compiler: bool,
        sources: tuple[Region, ...],
    ) -> None:
        if gap := self._present_gap(core):
            hull = self._hulls.get((region.buffer, pipe, writes))
            if hull is None or region.start < hull.start or region.end > hull.end:
                _widen(gap, self._hulls, region, pipe, writes)

    def on_global_access(
        self,
        core: Core,
        pipe: int,
        region: Region,
        writes: bool,
        by_compiler: bool,
        sources: tuple[Region, ...],
    ) -> None:
        # A blank buffer keeps the steps of its own stores.
        if not writes or region.buffer.is_blank or not (gap := self._present_gap(core)):
            return
        if type(region) is Region:
            latest = self._stores.get(region.buffer)
            if latest is not None and latest.start <= region.start <= latest.end:
                latest.end = max(latest.end, region.end)
                return
            region = self._stores[region.buffer] = Region(region.buffer, region.start, region.end)
        gap.instructions.append(Instruction(pipe, (), region, ()))

    def on_scalar_run(self, core: Core, run: ScalarRun) -> None:
        for number, use in run.uses.items():
            if use.writes:
                self.on_global_access(core, S, run.region(number), True, use.by_compiler, ())

    def on_scope_end(self, core: Core, batch: Batch) -> None:
        gaps, self._in_scope = self._in_scope, []
        if gap := self._present_gap(core):
            gaps.append((gap, self._hulls))
        for gap, hulls in gaps:
            for read in batch.read:
                # A recorded load has the bytes that went unused too.
                _widen(gap, hulls, Region(read.buffer, read.start, read.end + REPEAT), V, False)
            for write in batch.written:
                _widen(gap, hulls, write, V, True)

    def _present_gap(self, core: Core) -> Gap | None:
        """The one that has every step since the last access, since a batch announces them late."""
        if (gap := self._gap) is not None:
            last, step = self._last_access, self.run.step
            if gap.step + _GAP_STEPS < last < step:
                self.begin_gap(core, last + 1)
            self._last_access = step if core.scope is None else 0  # A scope is announced last.
        return self._gap


def _widen(gap: Gap, hulls: _Hulls, region: Region, pipe: int, writes: bool) -> None:
    key = region.buffer, pipe, writes
    if hull := hulls.get(key):
        hull.start, hull.end = min(hull.start, region.start), max(hull.end, region.end)
    else:
        hulls[key] = hull = Region(region.buffer, region.start, region.end)
        reads, write = ((), hull) if writes else ((hull,), None)
        gap.instructions.append(Instruction(pipe, reads, write, (None,) * len(reads)))


def _is_watched(write: Region) -> bool:
    watched = write.buffer.watched if isinstance(write.buffer, GlobalBuffer) else None
    return watched is not None and write.position_of(watched) is not None
