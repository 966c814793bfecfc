"""What the checks report."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias, get_args

if TYPE_CHECKING:
    from kernels_py.core.recording import Call


Check: TypeAlias = Literal[
    "mismatch",
    "unwritten",
    "bounds",
    "alignment",
    "uninitialised",
    "range",
    "overlap",
    "race",
    "core-race",
    "sync",
    "hang",
    "state",
    "crash",
    "divergence",
]
CHECKS: tuple[Check, ...] = get_args(Check)


class Site(NamedTuple):
    """A line of a kernel."""

    file: str
    line: int
    function: str


class Related(NamedTuple):
    """Another call that takes part in a fault, such as the other side of a race."""

    label: str
    call: Call


class Note(NamedTuple):
    """Something that the documents frown on or leave open. It never fails a run."""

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
        self.core: int | None = None
        self.call: Call | None = None
        self.related: list[Related] = []

    def __str__(self) -> str:
        return f"{self.check}: {self.message}"


class NotEmulated(Exception):
    """The kernel needs something that the emulator lacks, so it is neither passed nor blamed."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name
