"""Flags, their ids, and barriers."""

from kernels_py.ascendc.registry import call
from kernels_py.core.aicore import Core
from kernels_py.core.checks import hang, ranges, sync
from kernels_py.core.faults import Fault, NotEmulated
from kernels_py.core.pipes import EVENTS, MTE2, MTE3, V

EVENT_IDS = 8
_BARRIERS = {"PIPE_V": V, "PIPE_MTE2": MTE2, "PIPE_MTE3": MTE3}
_LOWEST_FREE_ID = [(~taken & taken + 1).bit_length() - 1 for taken in range(1 << EVENT_IDS)]


def set_flag(core: Core, event: str, event_id: int) -> None:
    if event not in EVENTS:
        raise NotEmulated(f"HardEvent::{event}")
    if not 0 <= event_id < EVENT_IDS:
        ranges.require("the event id", event_id, EVENT_IDS - 1)
    pending = core.flags.setdefault((event, event_id), [])
    if pending:
        sync.report_set_twice(core, event, event_id, pending[-1][1])
    pending.append((core.pipes.signal(EVENTS[event][0]), core.run.step))


def wait_flag(core: Core, event: str, event_id: int) -> None:
    pending = core.flags.get((event, event_id))
    if not pending:
        raise hang.never_set(event, event_id)
    core.pipes.wait(EVENTS[event][1], pending.pop(0)[0])


def free_id(core: Core, event: str) -> int:
    """The lowest id that is not allocated. Asking does not reserve it."""
    event_id = _LOWEST_FREE_ID[core.event_ids.get(event, 0)]
    if event_id == EVENT_IDS:
        raise sync.misuse(f"all {EVENT_IDS} ids of {event} are in use")
    return event_id


def allocate_id(core: Core, event: str) -> int:
    event_id = free_id(core, event)
    core.event_ids[event] = core.event_ids.get(event, 0) | 1 << event_id
    return event_id


@call
def SetFlag(core: Core, event: str, event_id: int) -> None:
    set_flag(core, event, event_id)


@call
def WaitFlag(core: Core, event: str, event_id: int) -> None:
    wait_flag(core, event, event_id)


@call
def FetchEventID(core: Core, event: str) -> int:
    return free_id(core, event)


@call
def AllocEventID(core: Core, event: str) -> int:
    return allocate_id(core, event)


@call
def ReleaseEventID(core: Core, event: str, event_id: int) -> None:
    ranges.require("the event id", event_id, EVENT_IDS - 1)
    core.event_ids[event] = core.event_ids.get(event, 0) & ~(1 << event_id)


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
