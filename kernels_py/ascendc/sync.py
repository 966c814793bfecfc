"""Flags, their ids, and barriers."""

from kernels_py.ascendc.registry import call
from kernels_py.core.aicore import Core
from kernels_py.core.checks import hang, ranges, sync
from kernels_py.core.faults import Fault, NotEmulated
from kernels_py.core.flags import EVENT_IDS, LOWEST_FREE_ID, Flags
from kernels_py.core.pipes import EVENTS, MTE2, MTE3, V

_BARRIERS = {"PIPE_V": V, "PIPE_MTE2": MTE2, "PIPE_MTE3": MTE3}


def flags_of(core: Core, event: str) -> Flags:
    if event not in core.flags:
        if event not in EVENTS:
            raise NotEmulated(f"HardEvent::{event}")
        core.flags[event] = Flags(event)
    return core.flags[event]


def set_flag(core: Core, flags: Flags, event_id: int) -> None:
    earlier = flags.raised.get(event_id)
    if earlier is not None:
        sync.report_set_twice(core, flags.event, event_id, earlier[1])
    flags.raised[event_id] = (core.pipes.signal(flags.source), core.run.step, earlier)


def wait_flag(core: Core, flags: Flags, event_id: int) -> None:
    raised = flags.raised.pop(event_id, None)
    if raised is None:
        raise hang.never_set(flags.event, event_id)
    if raised[2] is not None:
        flags.raised[event_id] = raised[2]
    core.pipes.wait(flags.target, raised[0])


@call
def SetFlag(core: Core, event: str, event_id: int) -> None:
    if not 0 <= event_id < EVENT_IDS:
        ranges.require("the event id", event_id, EVENT_IDS - 1)
    set_flag(core, core.flags.get(event) or flags_of(core, event), event_id)


@call
def WaitFlag(core: Core, event: str, event_id: int) -> None:
    wait_flag(core, core.flags.get(event) or flags_of(core, event), event_id)


@call
def FetchEventID(core: Core, event: str) -> int:
    """The lowest id that is not allocated. Asking does not reserve it."""
    event_id = LOWEST_FREE_ID[(core.flags.get(event) or flags_of(core, event)).taken]
    if event_id == EVENT_IDS:
        raise sync.out_of_ids(event)
    return event_id


@call
def AllocEventID(core: Core, event: str) -> int:
    event_id = FetchEventID(event)
    core.flags[event].taken |= 1 << event_id
    return event_id


@call
def ReleaseEventID(core: Core, event: str, event_id: int) -> None:
    ranges.require("the event id", event_id, EVENT_IDS - 1)
    flags_of(core, event).taken &= ~(1 << event_id)


@call
def PipeBarrier(core: Core, pipe: str) -> None:
    if pipe in _BARRIERS:
        core.pipes.barrier(_BARRIERS[pipe])
    elif pipe == "PIPE_ALL":
        core.pipes.barrier_all()
    elif pipe == "PIPE_S":
        raise Fault("range", "the scalar pipe keeps its own order, and a barrier on it is illegal")
    else:
        raise NotEmulated(f"PipeBarrier<{pipe}>")


@call
def SyncAll(core: Core) -> None:
    """The program must then yield, so that the other cores can reach theirs."""
    core.pipes.barrier_all()
    core.paused_at = core.run.step


def pass_flag(event: str) -> None:
    """Order one pipe after another, as library calls do."""
    event_id = FetchEventID(event)
    SetFlag(event, event_id)
    WaitFlag(event, event_id)
