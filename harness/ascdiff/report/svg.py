"""An output's picture as SVG paths."""

import math
from dataclasses import dataclass
from itertools import groupby

from ascdiff.findings.finding import RIGHT, UNDEFINED, UNSPECIFIED, UNWRITTEN, WRONG, Picture

KINDS = {
    RIGHT: "right",
    UNSPECIFIED: "unspecified",
    WRONG: "wrong",
    UNDEFINED: "undefined",
    UNWRITTEN: "unwritten",
}
_MAX_WIDTH, _MAX_HEIGHT, _MAX_CELL = 640, 320, 22
_SMALLEST_RULED_CELL = 6


@dataclass(frozen=True)
class Drawing:
    columns: int
    rows: int
    cell_pixels: int
    paths: dict[str, str]
    """For each kind of element that is present, a path in units of one cell."""
    rules: str
    """The path between the cells; empty where they are too small for one."""
    counts: dict[str, int]


def draw(picture: Picture) -> Drawing:
    columns, rows = max(map(len, picture.rows), default=1) or 1, len(picture.rows) or 1
    runs: dict[str, list[str]] = {mark: [] for mark in KINDS}
    for y, row in enumerate(picture.rows):
        x = 0
        for mark, cells in groupby(row):
            length = len(list(cells))
            runs[mark].append(f"M{x} {y}h{length}v1H{x}z")
            x += length
    pixels = max(min(_MAX_WIDTH // columns, _MAX_HEIGHT // rows, _MAX_CELL), 2)
    rules = [f"M{x} 0v{rows}" for x in range(1, columns)]
    rules += [f"M0 {y}h{columns}" for y in range(1, rows)]
    bad = {"wrong": picture.wrong, "undefined": picture.undefined, "unwritten": picture.unwritten}
    # Where some elements are unspecified, the picture does not say how many of the rest are right.
    right = {} if runs[UNSPECIFIED] else {"right": math.prod(picture.shape) - sum(bad.values())}
    return Drawing(
        columns,
        rows,
        pixels,
        {KINDS[mark]: "".join(parts) for mark, parts in runs.items() if parts},
        "".join(rules) if pixels >= _SMALLEST_RULED_CELL else "",
        right | bad,
    )
