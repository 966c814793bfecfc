"""The calls of a recorded launch, for traces, for comparing back ends and for blame."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from kernels_py.core.dtypes import Array
from kernels_py.core.pipes import PIPE_NAMES
from kernels_py.core.regions import Region
from kernels_py.core.registers import Register
from kernels_py.core.snapshots import Snapshot


class Site(NamedTuple):
    """A line of a kernel."""

    file: str
    line: int
    function: str


class Access(NamedTuple):
    pipe: str
    writes: bool
    region: Region

    @property
    def buffer(self) -> str:
        return self.region.buffer.name

    @property
    def offset(self) -> int:
        return self.region.start - self.region.buffer.start

    @property
    def extent(self) -> int:
        """Bytes from the first that it touches to the last."""
        return self.region.end - self.region.start


class Instruction(NamedTuple):
    pipe: int
    reads: tuple[Region, ...]
    write: Region | None
    defined: tuple[Array | None, ...]
    """The validity of each read, as it was then."""
    stored: Register | None = None
    """For a register store, the register."""
    source: bytes | None = None
    """For a copy to a watched byte, all of the buffer that it read from, as it was then."""
    cause: str = "leaves those bytes unspecified"
    """Why it wrote undefined bytes, if it read none."""


class Operand(NamedTuple):
    """Data that a call read or wrote, as a trace shows it."""

    writes: bool
    place: str
    dtype: str
    size: int
    """In elements."""
    undefined: int
    first_undefined: int | None
    values: list[str]
    """The first few."""


@dataclass(slots=True)
class Call:
    """A call that the kernel made. A library call has all the instructions that it lowers to."""

    step: int
    core: int
    name: str
    arguments: tuple[object, ...]
    """Free of real addresses, so equal for equal calls in two launches."""
    site: Site
    compared: bool
    instructions: list[Instruction] = field(default_factory=list)
    read: list[tuple[Region, Snapshot]] | None = None
    """While a call runs whose data is wanted: what it has read, since it may overwrite that."""
    data: list[Operand] | None = None

    @property
    def accesses(self) -> list[Access]:
        return [
            Access(PIPE_NAMES[instruction.pipe], region is instruction.write, region)
            for instruction in self.instructions
            for region in (*instruction.reads, instruction.write)
            if region is not None
        ]

    @property
    def pipe(self) -> str | None:
        return PIPE_NAMES[self.instructions[-1].pipe] if self.instructions else None

    def __str__(self) -> str:
        return f"{self.name}({', '.join(map(_show, self.arguments))})"


def _show(argument: object) -> str:
    if isinstance(argument, tuple):
        return "{" + ", ".join(map(_show, argument)) + "}"
    return str(argument)
