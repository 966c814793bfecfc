"""The stores that a batch of register calls has yet to carry out."""

from collections.abc import Callable
from typing import NamedTuple

from kernels_py.core.dtypes import Array

Write = tuple[int, int, int, Callable[[], None]]
"""Start, end and step of a store, and what carries it out."""


class Writes(NamedTuple):
    """The stores of one call. Each takes the leading bytes of its row in `data` and `valid`."""

    starts: Array
    ends: Array
    steps: Array
    data: Array
    valid: Array | None


class Held:
    """A batch holds its stores back, so its loads see memory as it was before the first call."""

    __slots__ = ("gathers", "read_spans", "write", "writes", "written_spans")

    def __init__(self) -> None:
        self.write: list[Write] = []
        self.writes: list[Writes] = []
        self.gathers: list[tuple[int, int, int]] = []
        """Start, end and step of each load that the scope's log will have only at its end."""
        self.read_spans: list[tuple[int, int]] = []
        self.written_spans: list[tuple[int, int]] = []
        """Between these addresses lie all the loads of many rows, and all of `writes`."""
