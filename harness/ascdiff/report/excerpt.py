"""Lines of a kernel's source, for showing."""

from pathlib import Path
from typing import NamedTuple

from ascdiff.findings.finding import Place

MAX_WIDTH = 200


class Line(NamedTuple):
    number: int
    text: str


def source_lines(file: str) -> list[Line]:
    """No lines if the file is gone, or was on the machine of a remote worker."""
    try:
        text = Path(file).read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return []
    # Not `splitlines`, which also breaks at form feeds, as no compiler does.
    lines = text.removesuffix("\n").split("\n")
    return [Line(n, clipped(line.expandtabs(4).rstrip())) for n, line in enumerate(lines, 1)]


def excerpt(place: Place, context: int = 0) -> list[Line]:
    """The place's line, with `context` more on either side."""
    if place.file is None or not place.line:
        return []
    lines = source_lines(place.file)
    if place.line > len(lines):
        return []
    return lines[max(place.line - 1 - context, 0) : place.line + context]


def clipped(text: str, width: int = MAX_WIDTH) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"
