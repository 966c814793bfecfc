"""TPipe, which hands out the Unified Buffer, and the queues that pass buffers between pipes."""

from kernels_py.ascendc.registry import call, overload_of
from kernels_py.ascendc.sync import flags_of, set_flag, wait_flag
from kernels_py.ascendc.system import reset_modes
from kernels_py.ascendc.tensors import LocalTensor
from kernels_py.core.aicore import Core
from kernels_py.core.checks import bounds, hang, ranges, sync
from kernels_py.core.chips import BLOCK
from kernels_py.core.dtypes import U8, DType
from kernels_py.core.faults import NotEmulated
from kernels_py.core.flags import EVENT_IDS, LOWEST_FREE_ID, Flags
from kernels_py.core.integers import round_up
from kernels_py.core.queues import Queue, Signal, Slot

_MEMORY_OF = {"GM": "GM", "VECIN": "UB", "VECOUT": "UB", "VECCALC": "UB", "LCM": "UB"}
_EVENTS_BETWEEN: dict[tuple[str | None, str | None], tuple[str, str]] = {
    ("GM", "UB"): ("MTE2_V", "V_MTE2"),
    ("UB", "GM"): ("V_MTE3", "MTE3_V"),
    ("UB", "UB"): ("MTE2_MTE3", "MTE3_MTE2"),
}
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


@overload_of("InitBuffer")
def InitQueue(core: Core, source: str, target: str, depth: int, count: int, nbytes: int) -> int:
    number = len(core.queues)
    name = f"{source if target == 'GM' else target} queue {number}"
    if count == 1:
        slots = [_take(core, name, nbytes)]
    else:
        ranges.require("the number of buffers", count, ranges.UINT8)
        slots = [_take(core, f"buffer {index} of {name}", nbytes) for index in range(count)]
    core.queues.append(Queue(name, depth, *_events(core, source, target), slots))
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
    flags = _events(core, *positions)[0] if positions else queue.filled
    queue.waiting.append((slot, _send(core, flags)))


@call
def DeQue(core: Core, number: int, dtype: DType, *positions: str) -> LocalTensor:
    queue = _queue(core, number)
    if not queue.waiting:
        raise sync.misuse(f"{queue.name} is empty")
    slot, signal = queue.waiting.pop(0)
    flags = _events(core, *positions)[0] if positions else queue.filled
    if flags is not signal[0]:
        raise hang.never_set(flags.event, signal[1])
    _receive(core, signal)
    return LocalTensor(slot.start, slot.nbytes, dtype, slot.origin)


@call
def FreeTensor(core: Core, number: int, tensor: LocalTensor) -> None:
    queue = _queue(core, number)
    slot = _slot_of(queue, tensor)
    slot.allocated = False
    slot.released = _send(core, queue.freed)


@call
def HasTensorInQue(core: Core, number: int) -> bool:
    return bool(_queue(core, number).waiting)


def _start_afresh(core: Core) -> None:
    reset_modes(core)
    core.ub_used = core.buffers_taken = 0
    for flags in core.flags.values():
        flags.taken = 0
    core.ub.forget_addresses()


def _wait_for_freed_buffers(core: Core) -> None:
    for queue in core.queues:
        for slot in queue.slots:
            if slot.released is not None:
                _receive(core, slot.released)
                slot.released = None


def _take(core: Core, name: str, nbytes: int) -> Slot:
    start, capacity = core.ub_used, core.chip.ub_bytes
    core.ub_used = end = start + (nbytes + BLOCK - 1 & -BLOCK)
    core.buffers_taken += 1
    if nbytes < 0 or end > capacity or core.buffers_taken > _MOST_BUFFERS:
        ranges.require("the buffer's length", nbytes, ranges.UINT32)
        ranges.require("the number of buffers in a TPipe", core.buffers_taken, _MOST_BUFFERS)
        bounds.require_capacity(end, core.chip)
    if core.index == 0:
        core.run.approach("Unified Buffer", end / capacity)
    return Slot(core.ub.allocate(name, start, end, core.run.step), start, end - start)


def _place(core: Core, name: str, start: int, nbytes: int) -> LocalTensor:
    end = start + round_up(nbytes, BLOCK)
    bounds.require_capacity(end, core.chip)
    if (start, end) not in core.placed:
        core.placed[start, end] = core.ub.allocate(name, start, end, core.run.step)
    return LocalTensor(start, nbytes, U8, core.placed[start, end])


def _events(core: Core, source: str, target: str) -> tuple[Flags, Flags]:
    """The flags that hand a buffer on when it is filled, and back when it is freed."""
    events = _EVENTS_BETWEEN.get((_MEMORY_OF.get(source), _MEMORY_OF.get(target)))
    if events is None:
        raise NotEmulated(f"a queue from TPosition::{source} to TPosition::{target}")
    return flags_of(core, events[0]), flags_of(core, events[1])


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


def _send(core: Core, flags: Flags) -> Signal:
    if core.chip.has_registers:
        return flags, 0, core.pipes.signal(flags.source)
    event_id = LOWEST_FREE_ID[flags.taken]
    if event_id == EVENT_IDS:
        raise sync.out_of_ids(flags.event)
    flags.taken |= 1 << event_id
    set_flag(core, flags, event_id)
    return flags, event_id, None


def _receive(core: Core, signal: Signal) -> None:
    flags, event_id, clock = signal
    if clock is None:
        wait_flag(core, flags, event_id)
        flags.taken &= ~(1 << event_id)
    else:
        core.pipes.wait(flags.target, clock)
