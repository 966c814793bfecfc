"""TPipe, which hands out the Unified Buffer, and the queues that pass buffers between pipes."""

from kernels_py.ascendc.registry import call
from kernels_py.ascendc.sync import allocate_id, set_flag, wait_flag
from kernels_py.ascendc.system import reset_modes
from kernels_py.ascendc.tensors import LocalTensor
from kernels_py.core.aicore import Core
from kernels_py.core.checks import bounds, hang, ranges, sync
from kernels_py.core.chips import BLOCK
from kernels_py.core.dtypes import U8, DType
from kernels_py.core.faults import NotEmulated
from kernels_py.core.integers import round_up
from kernels_py.core.pipes import EVENTS
from kernels_py.core.queues import Queue, Signal, Slot

_LOCAL_POSITIONS = ("VECIN", "VECOUT", "VECCALC", "LCM")
_MOST_BUFFERS = 64


@call
def TPipe(core: Core) -> None:
    _start_afresh(core)


@call
def ResetPipe(core: Core) -> None:
    _wait_for_freed_buffers(core)
    _start_afresh(core)


@call
def DestroyPipe(core: Core) -> None:
    _wait_for_freed_buffers(core)
    core.pipes.barrier_all()


@call
def InitBuffer(core: Core, nbytes: int) -> LocalTensor:
    slot = _take(core, f"TBuf at {core.ub_used}", nbytes)
    return LocalTensor(slot.start, slot.nbytes, U8, slot.origin)


@call
def PlaceTensor(core: Core, address: int, nbytes: int) -> LocalTensor:
    """A tensor at an address that the kernel chose, with no TPipe."""
    ranges.require("the address", address, ranges.UINT32)
    ranges.require("the length", nbytes, ranges.UINT32)
    return _place(core, f"the tensor at {address}", address, nbytes)


def spare_memory(core: Core) -> LocalTensor:
    """What a library call takes as scratch when it is given none: all that is not allocated."""
    return _place(core, "the library's scratch", core.ub_used, core.chip.ub_bytes - core.ub_used)


@call
def InitQueue(core: Core, source: str, target: str, depth: int, count: int, nbytes: int) -> int:
    ranges.require("the number of buffers", count, ranges.UINT8)
    number = len(core.queues)
    name = f"{source if target == 'GM' else target} queue {number}"
    slots = [
        _take(core, name if count == 1 else f"buffer {index} of {name}", nbytes)
        for index in range(count)
    ]
    core.queues.append(Queue(name, depth, *_events(source, target), slots))
    return number


@call
def AllocTensor(core: Core, number: int, dtype: DType) -> LocalTensor:
    queue = _queue(core, number)
    slots = queue.slots
    for _ in slots:
        slot = slots[queue.next_slot]
        queue.next_slot = (queue.next_slot + 1) % len(slots)
        if not slot.allocated:
            slot.allocated = True
            if slot.released is not None:
                _receive(core, slot.released)
                slot.released = None
            return LocalTensor(slot.start, slot.nbytes, dtype, slot.origin)
    raise hang.no_free_buffer(queue.name, len(slots))


@call
def EnQue(core: Core, number: int, tensor: LocalTensor, *positions: str) -> None:
    """`positions`, a source and a target, stand in for the queue's own."""
    queue = _queue(core, number)
    slot = _slot_of(queue, tensor)
    if 0 < queue.depth <= len(queue.waiting):
        raise sync.misuse(f"{queue.name} has a depth of {queue.depth}, and is full")
    event = _events(*positions)[0] if positions else queue.filled_event
    queue.waiting.append((slot, _send(core, event)))


@call
def DeQue(core: Core, number: int, dtype: DType, *positions: str) -> LocalTensor:
    queue = _queue(core, number)
    if not queue.waiting:
        raise sync.misuse(f"{queue.name} is empty")
    slot, signal = queue.waiting.popleft()
    event = _events(*positions)[0] if positions else queue.filled_event
    if event != signal[0]:
        raise hang.never_set(event, signal[1])
    _receive(core, signal)
    return LocalTensor(slot.start, slot.nbytes, dtype, slot.origin)


@call
def FreeTensor(core: Core, number: int, tensor: LocalTensor) -> None:
    queue = _queue(core, number)
    slot = _slot_of(queue, tensor)
    slot.allocated = False
    slot.released = _send(core, queue.freed_event)


@call
def HasTensorInQue(core: Core, number: int) -> bool:
    return bool(_queue(core, number).waiting)


def _start_afresh(core: Core) -> None:
    reset_modes(core)
    core.ub_used = core.buffers_taken = 0
    core.event_ids = {}
    core.ub.forget_addresses()


def _wait_for_freed_buffers(core: Core) -> None:
    for queue in core.queues:
        for slot in queue.slots:
            if slot.released is not None:
                _receive(core, slot.released)
                slot.released = None


def _take(core: Core, name: str, nbytes: int) -> Slot:
    ranges.require("the buffer's length", nbytes, ranges.UINT32)
    core.buffers_taken += 1
    ranges.require("the number of buffers in a TPipe", core.buffers_taken, _MOST_BUFFERS)
    start = core.ub_used
    core.ub_used = end = start + round_up(nbytes, BLOCK)
    bounds.require_capacity(end, core.chip)
    core.run.approach("Unified Buffer", end / core.chip.ub_bytes)
    return Slot(core.ub.allocate(name, start, end, core.run.step), start, end - start)


def _place(core: Core, name: str, start: int, nbytes: int) -> LocalTensor:
    end = start + round_up(nbytes, BLOCK)
    bounds.require_capacity(end, core.chip)
    if (start, end) not in core.placed:
        core.placed[start, end] = core.ub.allocate(name, start, end, core.run.step)
    return LocalTensor(start, nbytes, U8, core.placed[start, end])


def _events(source: str, target: str) -> tuple[str, str]:
    """The events that hand a buffer on when it is filled, and back when it is freed."""
    if source == "GM" and target in _LOCAL_POSITIONS:
        return "MTE2_V", "V_MTE2"
    if source in _LOCAL_POSITIONS and target == "GM":
        return "V_MTE3", "MTE3_V"
    if source in _LOCAL_POSITIONS and target in _LOCAL_POSITIONS:
        return "MTE2_MTE3", "MTE3_MTE2"
    raise NotEmulated(f"a queue from TPosition::{source} to TPosition::{target}")


def _queue(core: Core, number: int) -> Queue:
    if number < 0:
        raise sync.misuse("the queue has no buffers: InitBuffer was not called on it")
    return core.queues[number]


def _slot_of(queue: Queue, tensor: LocalTensor) -> Slot:
    for slot in queue.slots:
        if slot.origin == tensor.origin:
            if not slot.allocated:
                raise sync.misuse(f"the tensor has already been freed to {queue.name}")
            return slot
    raise sync.misuse(f"the tensor does not come from {queue.name}")


def _send(core: Core, event: str) -> Signal:
    if core.chip.has_registers:
        return event, 0, core.pipes.signal(EVENTS[event][0])
    event_id = allocate_id(core, event)
    set_flag(core, event, event_id)
    return event, event_id, None


def _receive(core: Core, signal: Signal) -> None:
    event, event_id, clock = signal
    if clock is None:
        wait_flag(core, event, event_id)
        core.event_ids[event] = core.event_ids.get(event, 0) & ~(1 << event_id)
    else:
        core.pipes.wait(EVENTS[event][1], clock)
