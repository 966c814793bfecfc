"""What the checks report."""

from typing import Literal, NamedTuple, TypeAlias, get_args

from kernels_py.core.recording import Call, Site

Check: TypeAlias = Literal[
    "mismatch",
    "unwritten",
    "bounds",
    "input-write",
    "alignment",
    "uninitialised",
    "range",
    "overlap",
    "race",
    "core-race",
    "cache",
    "sync",
    "hang",
    "state",
    "crash",
    "divergence",
]
CHECKS: tuple[Check, ...] = get_args(Check)


class Related(NamedTuple):
    """Another call that takes part in a fault, such as the other side of a race."""

    label: str
    call: Call


class Note(NamedTuple):
    """Something that the documents advise against or leave open. It never fails a run."""

    message: str
    site: Site | None


class Fault(Exception):
    """A kernel's mistake. Raising one ends the launch; `Run.report` lets it go on.

    A check gives the message and the place in memory. The run adds where the kernel was.
    """

    def __init__(
        self,
        check: Check,
        message: str,
        *,
        site: Site | None = None,
        buffer: str | None = None,
        offset: int | None = None,
        pipe: str | None = None,
        step: int | None = None,
        sized_at: int | None = None,
        writes: bool = False,
        overhang: bool = False,
    ) -> None:
        super().__init__(check, message)
        self.check = check
        self.message = message
        self.site = site
        self.buffer = buffer
        self.offset = offset
        self.pipe = pipe
        self.step = step
        self.sized_at = sized_at
        """The step that allocated the buffer, if its size is in question."""
        self.writes = writes
        """For `bounds`: whether the access is a write."""
        self.overhang = overhang
        """For `bounds`: whether it starts inside its buffer, and ends less than a block past it."""
        self.other_step: int | None = None
        """That of a race's other side, if it is known before any call is recorded."""
        self.core: int | None = None
        self.call: Call | None = None
        self.related: list[Related] = []

    def __str__(self) -> str:
        return f"{self.check}: {self.message}"


class Undecided(Exception):
    """A launch on addresses alone cannot go on. The message says why, and has no figures."""


class NotEmulated(Exception):
    """The kernel needs something that the emulator lacks, so it is reported as unsupported."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name
        self.site: Site | None = None
