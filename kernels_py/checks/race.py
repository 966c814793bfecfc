"""`race`: two pipes touch the same local bytes with nothing to order them, and one writes.

The rule: an access is ordered after an earlier one if its pipe has waited, directly or through
other pipes, for the epoch in which that one was issued. `core.pipes` keeps those epochs.
"""

from kernels_py.checks.history import BufferLog, History
from kernels_py.checks.run_subscriber import RunSubscriber
from kernels_py.core.aicore import Core
from kernels_py.core.faults import Fault, Related
from kernels_py.core.memory import Buffer
from kernels_py.core.pipes import PIPE_NAMES, Epoch, S, V
from kernels_py.core.regions import Region
from kernels_py.core.registers import Batch
from kernels_py.core.scalar_runs import Offer

_MOST_LISTED = 1024
SCALAR_OVERWRITE = "a call overwrites what the scalar pipe has read, with no flag between"
_VECTOR_OVERWRITE = "a vector call overwrites what an earlier one uses, with no barrier between"
_AFTER_RAW_STORE = (
    "a register loads what the scalar pipe has stored through a pointer, with no flag between; "
    "SetFlag and WaitFlag<HardEvent::S_V> would order them"
)
_THROUGH_POINTER = (
    "only auto-sync orders a tensor's scalar access against a register load or store, and it is "
    "not promised to see through that one's pointer; {} would order them"
)


class Race(RunSubscriber):
    def reset(self) -> None:
        self._logs: dict[Buffer, BufferLog] = {}
        self._pools: dict[int, BufferLog] = {}
        """For each core whose buffers may share bytes, the one log of them all."""
        self._in_scopes: dict[tuple[Buffer, bool], Epoch] = {}
        """When registers last loaded from a buffer, and when they last stored to it."""
        self._covered_writes: dict[Buffer, History] = {}
        """The scalar stores that auto-sync orders, on a chip with registers. No log has them."""

    def on_local_access(
        self,
        core: Core,
        pipe: int,
        region: Region,
        writes: bool,
        by_compiler: bool,
        sources: tuple[Region, ...],
    ) -> None:
        log = self._logs.get(region.buffer)
        if core.ub.is_aliased:
            log = self._log(core, region.buffer)
        elif log is None:
            log = self._logs[region.buffer] = BufferLog()
        pipes = core.pipes
        known = pipes.known[pipe]
        if by_compiler and core.chip.has_registers:
            self._compare_with_scopes(core, log, region, writes)
        if log.last_epoch <= known[log.last_pipe] and len(log.listed) < _MOST_LISTED:
            # It waits for the last access, which waited for all before it.
            if not by_compiler:
                log.last_pipe = pipe
                log.last_epoch = epoch = pipes.epoch
                log.listed.append((epoch, pipe, writes, region))
            return
        conflicts = []
        for history in log.histories():
            unordered = history.epoch > known[history.pipe] and (writes or history.writes)
            if unordered and _races(core, pipe, region, writes, history, by_compiler, sources):
                conflicts.append(history)
        if conflicts:
            _report(core, pipe, region, writes, conflicts, self.run.step)
        if not by_compiler:
            log.add(pipes.epoch, pipe, writes, region)

    def on_scalar_offer(self, core: Core, offer: Offer) -> None:
        region = offer.region
        log, known = self._log(core, region.buffer), core.pipes.known[S]
        if log.last_epoch > known[log.last_pipe]:
            offer.is_refused |= any(
                history.epoch > known[history.pipe]
                and (offer.writes or history.writes)
                and history.touched_since(known[history.pipe], region)
                for history in log.histories()
            )

    def on_scope_end(self, core: Core, batch: Batch) -> None:
        """Judge a scope's accesses against the other pipes. `scope_race` looks inside it."""
        known, epoch = core.pipes.known[V], core.pipes.epoch
        for transfers, regions, writes in (
            (batch.loads, batch.read, False),
            (batch.stores, batch.written, True),
        ):
            logs = {region.buffer: self._log(core, region.buffer) for region in regions}
            unordered = {
                buffer: histories
                for buffer, log in logs.items()
                if log.last_epoch > known[log.last_pipe]
                and (histories := [h for h in log.histories() if h.epoch > known[h.pipe]])
            }
            meets_one = unordered and any(
                (writes or history.writes) and history.touched_since(known[history.pipe], region)
                for region in regions
                for history in unordered.get(region.buffer, ())
            )
            for start, end, step, _, buffer in transfers if meets_one else ():
                region = Region(buffer, start, end)
                conflicts = [
                    history
                    for history in unordered.get(buffer, ())
                    if (writes or history.writes)
                    and history.touched_since(known[history.pipe], region)
                ]
                if conflicts := [h for h in conflicts if not _is_noted(core, writes, h, True)]:
                    _report(core, V, region, writes, conflicts, step)
            for region in regions:
                self._in_scopes[region.buffer, writes] = epoch
                covered = self._covered_writes.get(region.buffer)
                if covered and covered.epoch > known[S] and covered.touched_since(known[S], region):
                    self.run.note(_THROUGH_POINTER.format(remedy(S, V)))
                log = logs[region.buffer]
                if log.last_epoch <= known[log.last_pipe]:
                    self.on_local_access(core, V, region, writes, False, ())
                else:
                    log.add(epoch, V, writes, region)

    def on_exit(self, core: Core) -> None:
        if core.index == core.count - 1:
            return  # `reset` is about to drop everything.
        self._pools.pop(core.index, None)
        for buffer in core.ub.buffers.values():
            self._logs.pop(buffer, None)
            self._covered_writes.pop(buffer, None)

    def _compare_with_scopes(
        self, core: Core, log: BufferLog, region: Region, writes: bool
    ) -> None:
        # assumptions.AUTO_SYNC_SEES_REGISTERS
        buffer, seen = region.buffer, core.pipes.known[S][V]
        if writes and buffer in self._covered_writes:
            self._covered_writes[buffer].add(region, core.pipes.epoch)
        elif writes:
            self._covered_writes[buffer] = History(S, True, region, core.pipes.epoch)
        for stores in (True, False) if writes else (True,):
            if self._in_scopes.get((buffer, stores), 0) > seen and any(
                each.pipe == V and each.writes is stores and each.touched_since(seen, region)
                for each in log.histories()
            ):
                self.run.note(_THROUGH_POINTER.format(remedy(V, S)))

    def _log(self, core: Core, buffer: Buffer) -> BufferLog:
        if not core.ub.is_aliased:
            if buffer not in self._logs:
                self._logs[buffer] = BufferLog()
            return self._logs[buffer]
        if core.index not in self._pools:
            own = [self._logs.pop(each) for each in core.ub.buffers.values() if each in self._logs]
            self._pools[core.index] = BufferLog.pooled(own)
        return self._pools[core.index]


def remedy(earlier: int, later: int) -> str:
    if earlier == later:
        return f"PipeBarrier<PIPE_{PIPE_NAMES[later]}>"
    return f"SetFlag and WaitFlag<HardEvent::{PIPE_NAMES[earlier]}_{PIPE_NAMES[later]}>"


def describe(later: int, later_writes: bool, earlier: int, earlier_writes: bool) -> str:
    other = "an earlier call on it" if earlier == later else f"pipe {PIPE_NAMES[earlier]}"
    return (
        f"pipe {PIPE_NAMES[later]} {'writes' if later_writes else 'reads'} bytes that {other} may "
        f"still be {'writing' if earlier_writes else 'reading'}; {remedy(earlier, later)} between "
        "them would order them"
    )


def _races(
    core: Core,
    pipe: int,
    region: Region,
    writes: bool,
    history: History,
    by_compiler: bool,
    sources: tuple[Region, ...],
) -> bool:
    """Whether an access races with a pipe that it has not waited for. Some pairs are only noted."""
    # assumptions.VECTOR_ORDER
    only_noted = writes and pipe == history.pipe == V
    if only_noted and (
        core.run.has_noted(_VECTOR_OVERWRITE)
        or (not history.writes and any(read.first_shared(region) is not None for read in sources))
    ):
        return False
    if not history.touched_since(core.pipes.known[pipe][history.pipe], region):
        return False
    if only_noted:
        core.run.note(_VECTOR_OVERWRITE)
    elif by_compiler:
        # assumptions.AUTO_SYNC_IS_COMPLETE
        core.pipes.wait(S, core.pipes.signal(history.pipe))
    else:
        return not _is_noted(core, writes, history, core.scope is not None)
    return False


def _is_noted(core: Core, writes: bool, history: History, in_scope: bool) -> bool:
    """Some conflicts with the scalar pipe are only noted."""
    if history.pipe != S or (history.writes and (writes or not in_scope)):
        return False
    # assumptions.STORES_REACH_SCOPES, assumptions.SCALAR_READS_FINISH
    core.run.note(_AFTER_RAW_STORE if history.writes else SCALAR_OVERWRITE)
    return True


def _report(
    core: Core, pipe: int, region: Region, writes: bool, conflicts: list[History], step: int
) -> None:
    # What orders it after the latest of them may order it after the others too.
    history = max(conflicts, key=lambda each: each.last_touch(region))
    buffer = region.buffer
    fault = Fault(
        "race",
        describe(pipe, writes, history.pipe, history.writes),
        buffer=buffer.name,
        offset=region.start - buffer.start,
        pipe=PIPE_NAMES[pipe],
        step=step,
    )
    if core.run.report(fault):
        _name_other_side(core, fault, region, history, step)


def _name_other_side(core: Core, fault: Fault, region: Region, history: History, step: int) -> None:
    other_pipe = PIPE_NAMES[history.pipe]
    for call in reversed(core.run.calls):
        if call.core != core.index or call.step > step:
            continue
        for pipe, writes, earlier in reversed(call.accesses):
            if pipe != other_pipe or writes is not history.writes:
                continue
            if call is fault.call and earlier is call.instructions[-1].write:
                continue
            if (shared := region.first_shared(earlier)) is not None:
                fault.offset = shared - region.buffer.start
                label = f"the earlier {'write' if writes else 'read'}, on pipe {other_pipe}"
                fault.related.append(Related(label, call))
                return
