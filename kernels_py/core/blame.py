"""Tracing a bad output byte back through a recorded launch."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kernels_py.core.excerpt import Gap, is_missing
from kernels_py.core.faults import Related
from kernels_py.core.global_memory import GlobalBuffer
from kernels_py.core.memory import Buffer
from kernels_py.core.pipes import MTE3
from kernels_py.core.recording import Call, Instruction
from kernels_py.core.regions import Region
from kernels_py.core.run import Run

_Steps = Iterator[tuple[Call, Instruction]]


class Producer(NamedTuple):
    call: Call
    """The call that made the byte."""
    stores: tuple[Call, ...] = ()
    """Those that then took it to global memory: a register's store, if any, and the copy-out."""


class Origin(NamedTuple):
    call: Call
    """The call that first read undefined data, or that made it."""
    explanation: str
    nearest_write: Related | None = None
    """If it read what nothing wrote: the write that is likeliest to have fallen short."""

    @property
    def related(self) -> list[Related]:
        first = Related(self.explanation, self.call)
        return [first] if self.nearest_write is None else [first, self.nearest_write]


def producer(run: Run, buffer: GlobalBuffer, offset: int) -> Producer | None:
    steps = _backwards(run)
    stored = _last_write(steps, buffer, offset, core=None)
    if stored is None:
        return None
    store, instruction, position = stored
    if instruction.pipe == MTE3 and instruction.reads:
        source = instruction.reads[0]
        made = _last_write(steps, source.buffer, source.address_of(position), store.core)
        if made is not None:
            call, step = made[0], made[1].stored.computed_at if made[1].stored else None
            computing = None if step is None else run.call_at(step)
            return Producer(computing, (call, store)) if computing else Producer(call, (store,))
    return Producer(store)


def undefined_origin(
    run: Run, buffer: Buffer, address: int, core: int | None = None
) -> Origin | None:
    """Where the undefined byte at `address` came from. A local buffer needs its `core`."""
    steps = _backwards(run)
    reader: Call | None = None
    while written := _last_write(steps, buffer, address, core):
        reader, instruction, position = written
        if instruction.stored and (tainted_at := instruction.stored.tainted_at) is not None:
            entered = run.call_at(tainted_at)
            assert entered is not None
            if entered is reader or not entered.instructions or isinstance(entered, Gap):
                cause = "uses a register that was never written, or has no defined result"
                return Origin(entered, f"{entered.name} {cause}")
            reader = entered
            instruction = next(each for call, each in steps if call is reader)
        source = _undefined_source(instruction, position)
        if source is None:
            if instruction.write is None:
                return Origin(reader, f"{reader.name} reads past the end of its buffer")
            return Origin(reader, f"{reader.name} {instruction.cause}")
        region, address = source
        buffer = region.buffer
        core = None if isinstance(buffer, GlobalBuffer) else reader.core
    if reader is None:
        return None
    place = f"byte {address - buffer.start} of {buffer.name}"
    return Origin(
        reader,
        f"{reader.name} reads {place}, which nothing has written",
        _nearest_write(run, buffer, address, reader.step),
    )


def nearest_store(run: Run, buffer: GlobalBuffer, offset: int) -> Call | None:
    """The store that came nearest to a byte that none wrote: the likeliest to have fallen short."""
    nearest = _nearest_write(run, buffer, offset, run.step + 1)
    return nearest.call if nearest else None


def _nearest_write(run: Run, buffer: Buffer, address: int, before: int) -> Related | None:
    writes = (
        (call, write)
        for call, instruction in _backwards(run)
        if call.step < before and (write := instruction.write) and write.buffer is buffer
    )

    def distance(pair: tuple[Call, Region]) -> tuple[int, bool]:
        write = pair[1]
        return max(write.start - address, address - write.end + 1, 0), write.start > address

    nearest = min(writes, key=distance, default=None)
    if nearest is None or is_missing(nearest[0]):
        return None
    call, write = nearest
    first, last = write.start - buffer.start, write.end - 1 - buffer.start
    return Related(f"this write came nearest, with bytes {first} to {last}", call)


def _backwards(run: Run) -> _Steps:
    for call in reversed(run.calls):
        for instruction in reversed(call.instructions):
            yield call, instruction


def _last_write(
    steps: _Steps, buffer: Buffer, address: int, core: int | None
) -> tuple[Call, Instruction, int] | None:
    for call, instruction in steps:
        write = instruction.write
        if write is None or write.buffer.storage is not buffer.storage:
            continue
        if core in (None, call.core) and (position := write.position_of(address)) is not None:
            return None if is_missing(call) else (call, instruction, position)
    return None


def _undefined_source(instruction: Instruction, position: int) -> tuple[Region, int] | None:
    """The undefined byte that was read nearest to the one that lines up with `position`."""
    candidates = []
    for index, defined in enumerate(instruction.defined):
        if defined is not None:
            written = instruction.write.nbytes if instruction.write else 0
            aligned = position * len(defined) // written if written else 0
            undefined = np.flatnonzero(defined == 0)
            nearest = int(undefined[np.abs(undefined - aligned).argmin()])
            candidates.append((abs(nearest - aligned), index, nearest))
    if not candidates:
        return None
    _, index, nearest = min(candidates)
    return instruction.reads[index], instruction.reads[index].address_of(nearest)
