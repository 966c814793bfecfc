"""Whatever ends a command without being a finding, and the exit status that it gets."""

from collections.abc import Iterable
from enum import IntEnum


class Status(IntEnum):
    OK = 0
    FINDING = 1
    BAD_INPUT = 2
    UNAVAILABLE = 3
    INTERNAL = 4
    INTERRUPTED = 130


class AscdiffError(Exception):
    """Shown as its message, with no traceback. Any other exception is a fault in ascdiff."""

    status = Status.INTERNAL


class BadInput(AscdiffError):
    """Something that the user typed or wrote cannot be used."""

    status = Status.BAD_INPUT


class InvalidCase(BadInput):
    """Raised by a spec to refuse a case. `run` reports it; `fuzz` draws another."""


class SpecError(BadInput):
    """A spec is declared wrongly, or its own code raised."""


class CompileError(BadInput):
    """A kernel does not compile. The message includes the compiler's own."""


class Unsupported(BadInput):
    """A kernel uses API names that are not emulated, so it can be neither passed nor blamed."""

    @classmethod
    def naming(cls, kernel: str, names: Iterable[str]) -> "Unsupported":
        return cls(f"{kernel} uses what is not emulated: {', '.join(sorted(set(names)))}")


class Unavailable(AscdiffError):
    """The machine lacks something that was asked for: a compiler, an original, a card."""

    status = Status.UNAVAILABLE
