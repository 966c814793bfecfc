"""TPipe, which hands out the Unified Buffer, and the queues that pass buffers between pipes."""

from collections.abc import Callable, Iterable
from itertools import product
from typing import NoReturn

from kernels_py.ascendc.registry import call, overload_of
from kernels_py.ascendc.sync import lowest_free, set_flag, wait_flag
from kernels_py.ascendc.system import default_unset_modes, reset_modes
from kernels_py.ascendc.tensors import LocalTensor, local_tensor
from kernels_py.checks import bounds, hang, ranges, sync
from kernels_py.core.aicore import Core
from kernels_py.core.chips import BLOCK
from kernels_py.core.dtypes import U8, DType
from kernels_py.core.faults import Fault, NotEmulated
from kernels_py.core.flags import EVENTS, Event
from kernels_py.core.integers import round_up
from kernels_py.core.pipes import MTE2, MTE3, V
from kernels_py.core.queues import Queue, Signal, Slot

_LOCAL = ("VECIN", "VECOUT", "VECCALC", "LCM")
_EVENTS_BETWEEN = {
    (source, target): (EVENTS[filled], EVENTS[freed])
    for sources, targets, filled, freed in (
        (["GM"], _LOCAL, "MTE2_V", "V_MTE2"),
        (_LOCAL, ["GM"], "V_MTE3", "MTE3_V"),
        (_LOCAL, _LOCAL, "MTE2_MTE3", "MTE3_MTE2"),
    )
    for source, target in product(sources, targets)
}
"""The flags that hand a buffer on when it is filled, and back when it is freed."""
_MOST_BUFFERS = 64


@call
def TPipe(core: Core) -> None:
    if core.live_pipes:
        # The vendor's debug build asserts on this, but shipped kernels do it.
        core.run.note(
            "a second TPipe is made while one is live, and hands out the same memory and event "
            "ids; pass the first one by pointer, or call its Destroy"
        )
    core.live_pipes += 1
    _start_afresh(core)


@call
def ResetPipe(core: Core) -> None:
    close_queues(core, core.queues.values())
    if core.mutexes:
        core.pipes.wait(MTE3, core.pipes.signal(V))
        core.pipes.barrier(MTE2)
        core.pipes.barrier(MTE3)
    _start_afresh(core)


@overload_of("TPipe")
def SwapPipe(core: Core, used: int) -> int:
    """Go on with another TPipe, which has handed out `used` bytes. Gives the present one's."""
    used, core.ub_used = core.ub_used, used
    core.ub.forget_addresses()
    return used


@call
def DestroyPipe(core: Core, with_barrier: bool = True) -> None:
    close_queues(core, core.queues.values())
    core.live_pipes = max(core.live_pipes - 1, 0)
    if core.mutexes:
        core.mutexes.allocated = core.mutexes.of_queues = 0
    if with_barrier:
        core.pipes.barrier_all()


@call
def InitBuffer(core: Core, nbytes: int) -> LocalTensor:
    start, nbytes, origin = _take(core, f"TBuf at {core.ub_used}", nbytes)
    return LocalTensor(start, nbytes, U8, origin)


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
def PopStackBuffer(core: Core) -> LocalTensor:
    """All that the TPipe has not handed out. Popping it does not reserve it."""
    if not core.live_pipes:
        # Some of the 950's routines pop scratch that they never use.
        core.run.note("PopStackBuffer is called with no TPipe, so its tensor may not be used")
        return _place(core, "a stack buffer with no TPipe", core.chip.stack_end, 0)
    if (nbytes := core.chip.stack_end - core.ub_used) <= 0:
        raise Fault("bounds", f"the buffers take {core.ub_used} bytes, and leave nothing to pop")
    return _place(core, "the stack buffer", core.ub_used, nbytes)


@overload_of("InitBuffer")
def InitQueue(core: Core, source: str, target: str, depth: int, count: int, nbytes: int) -> int:
    ranges.require("the number of buffers", count, ranges.UINT8)
    mutexes = core.mutexes.allocate_for_queues(count) if core.mutexes else []
    return make_queue(core, source, target, depth, count, nbytes, _take, mutexes)


def make_queue(
    core: Core,
    source: str,
    target: str,
    depth: int,
    count: int,
    nbytes: int,
    take: Callable[[Core, str, int], Slot],
    mutexes: list[int],
) -> int:
    number = len(core.queues)
    name = f"{source if target == 'GM' else target} queue {number}"
    if count == 1:
        slots = [take(core, name, nbytes)]
    else:
        slots = [take(core, f"buffer {index} of {name}", nbytes) for index in range(count)]
    filled, freed = _EVENTS_BETWEEN.get((source, target)) or _events(source, target)
    core.queues[number] = queue = Queue(name, depth, filled, freed, slots)
    if core.mutexes:
        for (_, _, origin), mutex in zip(slots, mutexes, strict=False):
            queue.mutexes[origin] = mutex
            # A buffer's first use waits for whatever had its id before.
            last = core.mutexes.released.get(mutex)
            if last and last[0] != freed[0].target:
                queue.released[origin] = freed[0], last[1]
    return number


@call
def AllocTensor(core: Core, number: int, dtype: DType) -> LocalTensor:
    queue = core.queues.get(number) or _no_queue()
    for _ in queue.slots:
        start, nbytes, origin = slot = next(queue.in_turn)
        if origin not in queue.held:
            queue.held[origin] = slot
            if origin in queue.released:
                _receive(core, queue.released.pop(origin))
            core.ub.buffers[origin].is_freed = False
            return local_tensor(start, nbytes, dtype, origin)
    raise hang.no_free_buffer(queue.name, len(queue.slots))


@call
def EnQue(core: Core, number: int, tensor: LocalTensor, *positions: str) -> None:
    """`positions`, a source and a target, stand in for the queue's own."""
    queue = core.queues.get(number) or _no_queue()
    slot = queue.held.get(tensor.origin) or _not_held(queue, tensor)
    if queue.waiting and 0 < queue.depth <= len(queue.waiting):
        raise sync.misuse(f"{queue.name} has a depth of {queue.depth}, and is full")
    if tensor.origin in queue.queued:
        raise sync.misuse(f"the tensor is already in {queue.name}; DeQue it before another EnQue")
    queue.queued.add(tensor.origin)
    if positions and not core.chip.queues_use_flags:
        signal: Signal = queue.filled[0], core.pipes.signal(_pipe_at(*positions))
    else:
        signal = _send(core, _events(*positions)[0] if positions else queue.filled)
    queue.waiting.append((slot, signal))


@call
def DeQue(core: Core, number: int, dtype: DType, *positions: str) -> LocalTensor:
    queue = core.queues.get(number) or _no_queue()
    if not queue.waiting:
        raise sync.misuse(f"{queue.name} is empty")
    (start, nbytes, origin), signal = queue.waiting.pop(0)
    queue.queued.discard(origin)
    flag, clock = signal
    if clock is not None:
        core.pipes.wait(_pipe_at(*positions[::-1]) if positions else flag.target, clock)
    else:
        event = _events(*positions)[0] if positions else queue.filled
        if flag not in event:
            raise hang.never_set(event[0].event, flag.id)
        _receive(core, signal)
    return local_tensor(start, nbytes, dtype, origin)


@call
def FreeTensor(core: Core, number: int, tensor: LocalTensor) -> None:
    queue = core.queues.get(number) or _no_queue()
    if not queue.held.pop(tensor.origin, None):
        if core.chip.queues_use_flags or tensor.origin not in queue.released:
            _not_held(queue, tensor)
        # With no flag to set twice this only passes the lock again, and shipped kernels do it.
        core.run.note("a tensor is freed twice, which the vendor's debug build refuses")
    queue.queued.discard(tensor.origin)
    core.ub.buffers[tensor.origin].is_freed = True
    queue.released[tensor.origin] = _send(core, queue.freed)


@call
def HasTensorInQue(core: Core, number: int) -> bool:
    return bool((core.queues.get(number) or _no_queue()).waiting)


@call
def GetTensorCountInQue(core: Core, number: int) -> int:
    return len((core.queues.get(number) or _no_queue()).waiting)


@call
def HasIdleBuffer(core: Core, number: int) -> bool:
    queue = core.queues.get(number) or _no_queue()
    return len(queue.held) < len(queue.slots)


@call
def FreeAllEvent(core: Core, number: int) -> None:
    queue = core.queues.get(number) or _no_queue()
    while queue.released and core.chip.queues_use_flags:
        _receive(core, queue.released.popitem()[1])


def _start_afresh(core: Core) -> None:
    reset_modes(core)
    core.ub_used = core.buffers_taken = 0
    core.taken.clear()
    core.placed.clear()
    if core.mutexes:
        core.mutexes.allocated = core.mutexes.of_queues = 0
    core.ub.forget_addresses()


def close_queues(core: Core, queues: Iterable[Queue]) -> None:
    """Wait for the buffers that have been freed. Shipped kernels keep others to the end."""
    for queue in queues:
        if queue.waiting:
            core.run.note("a tensor is still in its queue when the TPipe ends; DeQue and free it")
        elif queue.held:
            core.run.note("a tensor is still allocated when the TPipe ends; FreeTensor releases it")
        while queue.released:
            origin, signal = queue.released.popitem()
            if core.mutexes and signal[1] and origin in queue.mutexes:
                core.mutexes.released[queue.mutexes[origin]] = signal[0].source, signal[1]
            _receive(core, signal)


def _take(core: Core, name: str, nbytes: int) -> Slot:
    start, capacity = core.ub_used, core.chip.ub_bytes
    core.ub_used = end = start + (nbytes + BLOCK - 1 & -BLOCK)
    core.buffers_taken += 1
    if not core.live_pipes:
        default_unset_modes(core)
    if nbytes < 0 or end > capacity or core.buffers_taken > _MOST_BUFFERS:
        ranges.require("the buffer's length", nbytes, ranges.UINT32)
        ranges.require("the number of buffers in a TPipe", core.buffers_taken, _MOST_BUFFERS)
        bounds.require_capacity(end, core.chip)
    if core.index == 0:
        core.run.approach("Unified Buffer", end / capacity)
    return start, end - start, core.ub.allocate(name, start, end, core.run.step)


def _place(core: Core, name: str, start: int, nbytes: int) -> LocalTensor:
    end = start + round_up(nbytes, BLOCK)
    bounds.require_capacity(end, core.chip)
    if (start, end) not in core.placed:
        core.placed[start, end] = core.ub.allocate(name, start, end, core.run.step)
    return LocalTensor(start, nbytes, U8, core.placed[start, end])


def _events(source: str, target: str) -> tuple[Event, Event]:
    if (source, target) not in _EVENTS_BETWEEN:
        raise NotEmulated(f"a queue from TPosition::{source} to TPosition::{target}")
    return _EVENTS_BETWEEN[source, target]


def _pipe_at(position: str, other: str) -> int:
    """The pipe that a position stands for, where a queue's buffers have mutexes."""
    _events(position, other)
    if position == "GM":
        return MTE2 if other == "VECIN" else MTE3
    return V if other == "GM" else {"VECIN": MTE2, "VECOUT": MTE3}.get(position, V)


def _no_queue() -> NoReturn:
    raise sync.misuse("the queue has no buffers: InitBuffer was not called on it")


def _not_held(queue: Queue, tensor: LocalTensor) -> NoReturn:
    if any(origin == tensor.origin for _, _, origin in queue.slots):
        raise sync.misuse(f"the tensor has already been freed to {queue.name}")
    raise sync.misuse(f"the tensor does not come from {queue.name}")


def _send(core: Core, event: Event) -> Signal:
    if not core.chip.queues_use_flags:
        return event[0], core.pipes.signal(event[0].source)
    flag = lowest_free(core, event)
    core.taken.add(flag)
    set_flag(core, flag)
    return flag, None


def _receive(core: Core, signal: Signal) -> None:
    flag, clock = signal
    if clock is None:
        wait_flag(core, flag)
        core.taken.discard(flag)
    else:
        core.pipes.wait(flag.target, clock)
