"""The calls of a recorded launch through which one output byte came."""

from typing import NamedTuple

from kernels_py.core.excerpt import Gap, is_missing
from kernels_py.core.global_memory import GlobalBuffer
from kernels_py.core.memory import READ_ONLY, Buffer
from kernels_py.core.recording import Call, Instruction
from kernels_py.core.regions import Region
from kernels_py.core.registers import Register, Value
from kernels_py.core.run import Run

_MOST_LINKS = 24


class Link(NamedTuple):
    call: Call
    instruction: Instruction | None = None
    """The one that wrote the byte. None for a call that works in registers."""
    position: int = 0
    """Which of that instruction's written bytes it is."""


class _Wanted(NamedTuple):
    buffer: Buffer
    address: int
    core: int | None
    before: int


def lineage(run: Run, buffer: Buffer, address: int, before: Call | None = None) -> list[Link]:
    """The latest first. Each written byte is taken to come from the same place in each source."""
    core = None if before is None or isinstance(buffer, GlobalBuffer) else before.core
    wanted = {_Wanted(buffer, address, core, before.step if before else run.step + 1)}
    links: list[Link] = []
    for call in reversed(run.calls):
        if not wanted or len(links) >= _MOST_LINKS:
            break
        for instruction in reversed(call.instructions):
            if (write := instruction.write) is None:
                continue
            for each in [each for each in wanted if _may_write(call, write, each)]:
                if (position := write.position_of(each.address)) is not None:
                    wanted.remove(each)
                    if is_missing(call):
                        continue
                    links.append(Link(call, instruction, position))
                    for read in instruction.reads:
                        wanted |= _source(call, read, position * read.nbytes // write.nbytes)
                    _through_registers(run, instruction.stored, position, links, wanted)
    unique = {link.call.step: link for link in reversed(links)}
    return [unique[step] for step in sorted(unique, reverse=True)]


def _may_write(call: Call, write: Region, byte: _Wanted) -> bool:
    in_time = call.step <= byte.before and byte.core in (None, call.core)
    return in_time and write.buffer.storage is byte.buffer.storage


def _source(call: Call, read: Region, position: int) -> set[_Wanted]:
    is_global = isinstance(read.buffer, GlobalBuffer)
    if position >= read.nbytes or read.buffer.space == READ_ONLY:
        return set()
    core = None if is_global else call.core
    return {_Wanted(read.buffer, read.address_of(position), core, call.step)}


def _through_registers(
    run: Run, stored: Register | None, position: int, links: list[Link], wanted: set[_Wanted]
) -> None:
    pending: list[Value] = [stored] if stored else []
    while pending and len(links) < _MOST_LINKS:
        value = pending.pop(0)
        # Masks are left out: they choose lanes, and are seldom what is wrong.
        if type(value) is Register and (call := run.call_at(value.step)):
            if isinstance(call, Gap):
                continue
            links.append(Link(call))
            pending += value.parents
            for read in [read for each in call.instructions for read in each.reads]:
                wanted |= _source(call, read, position)
