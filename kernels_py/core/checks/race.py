"""`race`: two pipes touch the same local bytes with nothing to order them, and one writes."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from kernels_py.core.faults import Fault, Related
from kernels_py.core.history import History, histories_of
from kernels_py.core.pipes import PIPE_NAMES, S, V
from kernels_py.core.regions import Region
from kernels_py.core.unified_buffer import OUT_OF_TURN, LocalBuffer

if TYPE_CHECKING:
    from kernels_py.core.aicore import Core

_MOST_TURNS = 1024
_VECTOR_OVERWRITE = "a vector call overwrites what an earlier one uses, with no barrier between"


def watch(
    core: Core,
    pipe: int,
    region: Region,
    writes: bool,
    by_compiler: bool = False,
    own_reads: tuple[Region, ...] = (),
) -> None:
    """Judge an access against those before it, and keep it for those to come."""
    buffer: LocalBuffer = region.buffer  # type: ignore[assignment]
    pipes = core.pipes
    known = pipes.known[pipe]
    if buffer.last_epoch <= known[buffer.last_pipe] and len(buffer.turns) < _MOST_TURNS:
        if not by_compiler:
            buffer.last_pipe = pipe
            buffer.last_epoch = epoch = pipes.epoch
            buffer.turns.append((epoch, pipe, writes, region))
        return
    own = None
    histories = buffer.histories if not buffer.turns else _histories(buffer)
    for history in histories:
        if history.pipe == pipe and history.writes is writes:
            own = history
        if history.epoch > known[history.pipe] and (writes or history.writes):
            _judge(core, pipe, region, writes, history, by_compiler, own_reads)
    if by_compiler:
        return
    if own is None:
        histories.append(History(pipe, writes, region, pipes.epoch))
    else:
        own.add(region, pipes.epoch)


def remember(core: Core, pipe: int, region: Region, writes: bool) -> None:
    """Keep an access that has been judged already."""
    buffer = cast(LocalBuffer, region.buffer)
    if buffer.last_epoch <= core.pipes.known[pipe][buffer.last_pipe]:
        watch(core, pipe, region, writes)
        return
    for history in _histories(buffer):
        if history.pipe == pipe and history.writes is writes:
            history.add(region, core.pipes.epoch)
            return
    buffer.histories.append(History(pipe, writes, region, core.pipes.epoch))


def is_exposed(core: Core, pipe: int, buffer: LocalBuffer, writes: bool) -> bool:
    """Whether an access to some part of `buffer` could be a race."""
    known = core.pipes.known[pipe]
    return buffer.last_epoch > known[buffer.last_pipe] and any(
        history.epoch > known[history.pipe] and (writes or history.writes)
        for history in _histories(buffer)
    )


def judge_past(core: Core, pipe: int, region: Region, writes: bool, step: int) -> None:
    """Judge an access that was made at `step`, with no synchronisation since."""
    known = core.pipes.known[pipe]
    for history in _histories(cast(LocalBuffer, region.buffer)):
        finished = known[history.pipe]
        conflicts = history.epoch > finished and (writes or history.writes)
        if conflicts and history.touched_since(finished, region):
            _report(core, pipe, region, writes, history, step)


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


def _histories(buffer: LocalBuffer) -> list[History]:
    """From now on, its accesses are judged by their bytes."""
    if buffer.turns:
        buffer.histories += histories_of(buffer.turns)
        buffer.turns.clear()
    buffer.last_epoch = OUT_OF_TURN
    return buffer.histories


def _judge(
    core: Core,
    pipe: int,
    region: Region,
    writes: bool,
    history: History,
    by_compiler: bool,
    own_reads: tuple[Region, ...],
) -> None:
    # assumptions.VECTOR_ORDER
    only_noted = writes and pipe == history.pipe == V
    if only_noted and (
        core.run.has_noted(_VECTOR_OVERWRITE)
        or (not history.writes and any(read.first_shared(region) is not None for read in own_reads))
    ):
        return
    if not history.touched_since(core.pipes.known[pipe][history.pipe], region):
        return
    if only_noted:
        core.run.note(_VECTOR_OVERWRITE)
    elif by_compiler:
        # assumptions.AUTO_SYNC_IS_COMPLETE
        core.pipes.wait(S, core.pipes.signal(history.pipe))
    elif history.pipe == S and not history.writes:
        # assumptions.SCALAR_READS_FINISH
        core.run.note("a call overwrites what the scalar pipe has read, with no flag between")
    else:
        _report(core, pipe, region, writes, history, core.run.step)


def _report(
    core: Core, pipe: int, region: Region, writes: bool, history: History, step: int
) -> None:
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
