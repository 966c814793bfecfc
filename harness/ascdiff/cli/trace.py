"""`ascdiff run --trace`: which calls to show, and how."""

import os
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from ascdiff.backends.explain import step_of
from ascdiff.common.errors import BadInput
from ascdiff.report.terminal import printable
from kernels_py.ascendc import call_data
from kernels_py.core.recording import Call, Operand

_INDENT, _WIDTH = " " * 10, 100


@dataclass(frozen=True)
class Trace:
    """With no lines and no cores, it has every call and no data."""

    lines: Sequence[tuple[str, int]]
    """Each with its file, which may be empty."""
    cores: Sequence[int]
    elements: int

    @classmethod
    def typed(cls, lines: Sequence[str], cores: Sequence[int], elements: int) -> Self:
        if elements < 1:
            raise BadInput(f"--trace-elements must be at least 1, not {elements}")
        if any(core < 0 for core in cores):
            raise BadInput(f"--trace-core counts from 0, so it cannot be {min(cores)}")
        return cls(list(map(_line, lines)), cores, elements)

    @property
    def has_data(self) -> bool:
        return bool(self.lines or self.cores)

    def keeping_data(self) -> AbstractContextManager[None]:
        return call_data.keeping(self.has, self.elements) if self.has_data else nullcontext()

    def has(self, call: Call) -> bool:
        if self.cores and call.core not in self.cores:
            return False
        return not self.lines or any(
            line == call.site.line and _is_named(call.site.file, file) for file, line in self.lines
        )

    def as_json(self, calls: Sequence[Call]) -> list[dict[str, Any]]:
        steps = []
        for call in filter(self.has, calls):
            steps.append(step_of(call).model_dump())
            if self.has_data:
                steps[-1]["data"] = call.data and [each._asdict() for each in call.data]
        return steps

    def as_text(self, backend: str, calls: Sequence[Call]) -> Iterator[str]:
        chosen = list(filter(self.has, calls))
        places = [f"{Path(c.site.file).name}:{c.site.line}" if c.site.file else "" for c in chosen]
        width = max(map(len, places), default=0)
        yield f"calls on {backend}:"
        for call, place in zip(chosen, places, strict=True):
            actor = f"core {call.core:<2} {call.pipe or '':4}"
            yield printable(f"{call.step:6}  {actor}  {place:{width}}  {call}")
            for operand in call.data or ():
                yield from map(printable, _operand_lines(operand))
        if calls and not chosen:
            yield f"none of its {len(calls):,} calls has the chosen line and core"
        elif self.has_data and len(chosen) > call_data.MOST_CALLS:
            yield f"only the first {call_data.MOST_CALLS:,} of these calls have their data shown"
        yield ""


def _line(text: str) -> tuple[str, int]:
    file, _, number = text.rpartition(":")
    if not (number.isdecimal() and len(number) < 10 and int(number)):
        raise BadInput(f"--trace-line takes LINE or FILE:LINE, such as add.cpp:54, not {text!r}")
    return file, int(number)


def _is_named(file: str, name: str) -> bool:
    return not name or f"/{file}".endswith(f"/{name}") or file == os.path.realpath(name)


def _operand_lines(operand: Operand) -> Iterator[str]:
    heading = f"{'wrote' if operand.writes else 'read'} {operand.place}"
    heading += f": {operand.dtype}[{operand.size}]"
    if operand.undefined:
        heading += f", {operand.undefined:,} undefined (?), the first at {operand.first_undefined}"
    yield _INDENT + heading
    more = operand.size - len(operand.values)
    values = " ".join(operand.values) + f" ... and {more:,} more" * bool(more)
    yield from textwrap.wrap(
        values,
        _WIDTH,
        initial_indent=_INDENT + "  ",
        subsequent_indent=_INDENT + "  ",
        break_on_hyphens=False,
    )
