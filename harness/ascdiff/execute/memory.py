"""A program's memory as its host and its streams use it, with the checks on each use."""

import ctypes
from typing import NamedTuple

import numpy as np

from ascdiff.backends.explain import step_of
from ascdiff.execute.allocations import Allocation, Arena, PinnedArena
from ascdiff.execute.journal import states_of
from ascdiff.execute.reporting import HostCall, Reporter
from ascdiff.execute.streams import Clock, Order, Task, Use, join
from ascdiff.findings.finding import Related
from kernels_py.core import blame
from kernels_py.core.dtypes import Array
from kernels_py.core.global_memory import GlobalBuffer
from kernels_py.core.regions import Region, bursts_of
from kernels_py.core.validity import UNDEFINED, UNWRITTEN

_EXCUSED_AFTER_A_FINDING = 64 << 10


class Rows(NamedTuple):
    """The bytes that one side of a copy names."""

    address: int
    width: int
    rows: int = 1
    pitch: int = 0

    @property
    def extent(self) -> int:
        return (self.rows - 1) * self.pitch + self.width


class Memory:
    def __init__(self, reporter: Reporter, padding: int) -> None:
        self.device, self.pinned = Arena(padding), PinnedArena()
        self.order = Order()
        self._reporter = reporter

    def at(self, address: int) -> Allocation | None:
        return self.device.at(address) or self.pinned.at(address)

    def free(self, call: HostCall, arena: Arena, address: int) -> bool:
        allocation = self.at(address)
        if allocation is None or arena.at(address) is None or address != allocation.buffer.address:
            maker = "aclrtMalloc" if arena.on_device else "aclrtMallocHost"
            message = f"{call.name} is given a pointer that {maker} did not return"
            self._reporter.host_finding("bounds", message, call, history(allocation))
            return False
        buffer = allocation.buffer
        if allocation.freed:
            message = f"{call.name} frees {buffer.name} a second time"
            self._reporter.host_finding("bounds", message, call, history(allocation))
            return False
        whole = Region(buffer, 0, buffer.end)
        self.use(Use(Task(call, None), [whole], writes=True), verb="frees")
        arena.free(allocation, call)
        return True

    def copy(self, task: Task, to: Rows, source: Rows) -> bool:
        """False if a finding kept it from being made."""
        read, write = self._region(task, source, False), self._region(task, to, True)
        if read is None or write is None:
            return False
        states = states_of(read)
        if states is not None and not self.device.at(to.address):
            self._require_defined(task.call, source, read, states)
            if (states == UNWRITTEN).any():
                # The vendor's samples do this, and some of them expect the zeros.
                self._reporter.note(
                    f"{task.call.name} copies back bytes of {read.buffer.name} that nothing has "
                    "stored; they are 0 here, which a card does not promise",
                    task.call,
                )
            states = None
        write.write(read.read(), states)
        return True

    def fill(self, task: Task, to: Rows, byte: int) -> bool:
        if write := self._region(task, to, True):
            write.read().fill(byte)
            write.define()
        return write is not None

    def touch(self, call: HostCall, address: int, size: int, writes: bool) -> bool:
        """An access by the host code that the runtime has doubts of. False if it cannot go on."""
        if self.device.base <= address < self.device.base + self.device.size:
            message = f"the host {_verb(writes)} device memory through a pointer; use aclrtMemcpy"
            self._reporter.host_finding("crash", message, call, history(self.at(address)))
            return False
        if not self._region(Task(call, None), Rows(address, size), writes):
            # The rest of a loop over these bytes would only say the same again, slowly.
            self.pinned.allow(address, _EXCUSED_AFTER_A_FINDING)
        return True

    def use(self, use: Use, verb: str = "") -> None:
        """Checks it against the tasks that may still be running."""
        if conflict := self.order.conflict(use):
            earlier, byte = conflict
            call, name = use.task.call, use.buffer.name
            what = f"{verb} {name}" if verb else f"{_verb(use.writes)} byte {byte} of {name}"
            remedy = "aclrtStreamWaitEvent" if use.task.stream else "aclrtSynchronizeStream"
            self._reporter.host_finding(
                "race",
                f"{call.name or 'the host'} {what}, which {earlier.task.call.name} may still be "
                f"{'writing' if earlier.writes else 'reading'}: nothing synchronises its stream "
                f"before this; call {remedy} first",
                call,
                [("the earlier task is issued here", earlier.task.call)],
                buffer=name,
                offset=byte,
            )
            # Go on as if the advice had been taken, so that one missing call is one finding.
            assert earlier.task.stream is not None
            if use.task.stream:
                join(use.task.stream.clock, earlier.task.stream.clock)
            else:
                self.wait(earlier.task.stream.clock)
        self.order.add(use)
        if use.task.stream:
            self._forbid(use)

    def wait(self, clock: Clock) -> None:
        ended = [use for use in self.order.wait(clock) if self._pinned_span(use)]
        for use in ended:
            if span := self._pinned_span(use):
                self.pinned.allow(*span)
        for buffer in {use.buffer for use in ended}:
            for use in self.order.pending(buffer):
                self._forbid(use)

    def _forbid(self, use: Use) -> None:
        if span := self._pinned_span(use):
            self.pinned.forbid(*span, reads_too=use.writes)

    def _pinned_span(self, use: Use) -> tuple[int, int] | None:
        buffer, region = use.buffer, use.regions[0]
        assert isinstance(buffer, GlobalBuffer)
        if buffer.is_freed or not self.pinned.at(buffer.address):
            return None
        return buffer.address + region.start, region.end - region.start

    def _region(self, task: Task, side: Rows, writes: bool) -> Region | None:
        allocation = self.at(side.address)
        if allocation is None:
            return bursts_of(_pageable(side), 0, side.width, side.rows, side.pitch)
        buffer, actor = allocation.buffer, task.call.name or "the host"
        start = side.address - buffer.address
        if allocation.freed:
            message = f"{actor} {_verb(writes)} {buffer.name}, which has been freed"
        elif start < 0 or start + side.extent > buffer.end:
            message = (
                f"{actor} {_verb(writes)} bytes {start} to {start + side.extent - 1} of "
                f"{buffer.name}, which has {buffer.size}"
            )
        else:
            region = bursts_of(buffer, start, side.width, side.rows, side.pitch)
            self.use(Use(task, [region], writes))
            return region
        self._reporter.host_finding(
            "bounds", message, task.call, history(allocation), buffer=buffer.name, writes=writes
        )
        return None

    def _require_defined(self, call: HostCall, source: Rows, read: Region, states: Array) -> None:
        undefined = states == UNDEFINED
        if not (count := int(np.count_nonzero(undefined))):
            return
        allocation = self.device.at(source.address)
        assert allocation is not None
        buffer, byte = allocation.buffer, read.address_of(int(undefined.argmax()))
        related: list[Related] = []
        launched: list[tuple[str, HostCall]] = []
        for launch, run in reversed(allocation.left_undefined_by):
            if producer := blame.producer(run, buffer, byte):
                origin = blame.undefined_origin(run, buffer, byte)
                store = "stored here", (producer.stores or [producer.call])[-1]
                calls = [*(origin.related if origin else ()), store]
                related = [Related(label=label, step=step_of(each)) for label, each in calls]
                launched = [("launched here", launch)]
                break
        self._reporter.host_finding(
            "uninitialised",
            f"{call.name} copies back {count:,} bytes that a kernel made from undefined data, "
            f"the first at byte {byte} of {buffer.name}",
            call,
            launched,
            related,
            buffer=buffer.name,
            offset=byte,
        )


def history(allocation: Allocation | None) -> list[tuple[str, HostCall]]:
    if allocation is None:
        return []
    made = f"{allocation.buffer.name} is made here", allocation.made
    return [made, ("and freed here", allocation.freed)] if allocation.freed else [made]


def _verb(writes: bool) -> str:
    return "writes" if writes else "reads"


def _pageable(side: Rows) -> GlobalBuffer:
    """Host memory that did not come from ACL, so its bounds are not known."""
    room = memoryview((ctypes.c_char * side.extent).from_address(side.address)).cast("B")
    return GlobalBuffer("host memory", room, side.address, side.extent, is_filled=True)
