"""What a back end is. To add one, subclass `Backend` and name it in `ascdiff.backends.CLASSES`."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Self

from ascdiff.backends import BY_NAME_ONLY, CLASSES
from ascdiff.case.job import Job
from ascdiff.case.layout import Layout
from ascdiff.common.errors import BadInput
from ascdiff.findings.finding import Finding, Note, Record
from ascdiff.findings.summary import FileCoverage
from ascdiff.spec.kernel import Kernel
from ascdiff.spec.platform import Platform
from kernels_py.core.dtypes import Array
from kernels_py.core.printout import Printout


class Options(Record):
    """What the command line says about back ends."""

    backends: tuple[str, ...] = ()
    """Those asked for by name. None named means every default one that is available."""
    by_name_only: Mapping[str, str] = BY_NAME_ONLY
    """Those that are no default, and why."""
    sources: Path | None = None
    padding: int = 0
    """The bytes that callers allocate after each tensor, if more than a spec says."""
    real_routines: bool = False
    coverage: bool = False
    force_launch: bool = False
    """Launch on a card even what hangs, crashes or leaves its buffers on the emulator."""
    recordings: Path | None = None
    """A folder in which to keep what a card returns."""
    device_index: int = 0
    """This worker's number among those on its machine. Worker n takes the nth visible card."""

    @classmethod
    def typed(cls, backends: Sequence[str] | None, sources: Path | None, **more: Any) -> Self:
        """From what a user typed."""
        names = tuple(dict.fromkeys(name.strip().lower() for name in backends or ()))
        for name in names:
            if name not in CLASSES:
                raise BadInput(f"unknown back end {name!r}; choose from {', '.join(CLASSES)}")
        sources = sources and sources.expanduser().resolve()
        if sources and not sources.is_dir():
            raise BadInput(f"the sources folder {sources} does not exist")
        return cls(backends=names, sources=sources, **more)


@dataclass(frozen=True)
class Availability:
    usable: bool
    detail: str
    """What was found, or else what is missing and how to get it."""


class Skip(Exception):
    """Raised by `run` for one case. Skips are counted by message, so keep the case out of it."""

    def __init__(self, reason: str, steps: int = 0) -> None:
        super().__init__(reason)
        self.steps = steps
        """The calls that were emulated before it gave up."""


@dataclass
class Result:
    """One case on one back end."""

    backend: str
    findings: list[Finding] = field(default_factory=list)
    """Its faults, and how its outputs differ from numpy's (see `ascdiff.case.compare`)."""
    outputs: Sequence[Array] | None = None
    """The flat bytes of each output buffer, in the layout's order; None if it did not finish, or
    ran on addresses alone."""
    layout: Layout | None = None
    """The launch's buffers, named as this back end's findings name them."""
    validity: Sequence[Array | None] | None = None
    """The emulator's state of each byte of each output. None stands for all defined."""
    notes: list[Note] = field(default_factory=list)
    calls: Sequence[Any] | None = None
    """The emulator's `Call`s, if they were recorded."""
    closeness: Mapping[str, float] = field(default_factory=dict)
    """How near it came to each named limit, where 1 is at it. Campaigns steer by this."""
    steps: int = 0
    """How many calls it emulated: a measure of time that is the same on every machine."""
    ran_out: bool = False
    """Whether it was ended as an endless loop."""
    reached: Iterable[Hashable] = ()
    """The parts of the kernel that ran, where that is cheap to know. Campaigns seek rare ones."""
    keys: Sequence[int] = ()
    """The tiling keys that the kernel tests for, if they are all known."""
    printout: Printout | None = None
    """What the kernel printed on the emulator."""
    emulated: "Result | None" = None
    """For a device: the emulator's result for the same source."""


class Backend(ABC):
    """Made once in each process. Making one is cheap and cannot fail."""

    name: ClassVar[str]
    compiles: ClassVar[bool] = True
    """Whether it needs the kernel's C++."""

    def __init__(self, options: Options) -> None:
        self.options = options

    @abstractmethod
    def availability(self) -> Availability:
        """Whether it can work on this machine, for this worker. `doctor` prints the detail."""

    def obstacle(self, kernel: Kernel) -> str | None:
        """Why it can run no case of this kernel: no port, a missing original, another chip."""
        return None

    def platform(self) -> Platform | None:
        """The one chip and core count that it has, for cases to be drawn for."""
        return None

    @abstractmethod
    def run(self, job: Job, earlier: Sequence[Result], record: bool) -> Result:
        """Runs one case, recording its calls if asked and able.

        `earlier` has this case's results from the back ends before this one, emulated ones first.
        A card uses them to refuse a dangerous case and to reach a verdict, which it may add to
        their findings by replacing them.

        Raises `Skip` for this case, and an `AscdiffError` to end the command. A campaign ends a
        case early by raising a `BaseException` from a signal handler, which must pass through.
        """

    def coverage(self, kernel: Kernel) -> list[FileCoverage]:
        """Under `Options.coverage`, all that this process has reached so far."""
        return []

    def close(self) -> None:  # noqa: B027
        """Releases processes and devices."""
