"""Boiling an output of any size down to a `Picture` of a few kilobytes."""

import numpy as np

from ascdiff.findings.finding import MARKS, UNDEFINED, UNWRITTEN, WRONG, Element, Picture
from kernels_py.core.chips import REPEAT
from kernels_py.core.dtypes import U8, UNSIGNED_OF_SIZE, Array
from kernels_py.core.integers import ceil_div

_MAX_ROWS, _MAX_COLUMNS = 48, 128
_LISTED = 8


def draw(name: str, expected: Array, got: Array, marks: Array) -> Picture:
    """`got` is flat, and `marks` has each element's index in `MARKS`."""
    is_vector = expected.ndim < 2 or marks.size == expected.shape[-1]
    columns = min(marks.size, REPEAT // expected.itemsize) if is_vector else expected.shape[-1]
    rows = ceil_div(marks.size, columns)
    grid = np.pad(marks, (0, rows * columns - marks.size)).reshape(rows, columns)
    cell = ceil_div(rows, _MAX_ROWS), ceil_div(columns, _MAX_COLUMNS)
    for axis, step in enumerate(cell):
        grid = np.maximum.reduceat(grid, np.arange(0, grid.shape[axis], step), axis=axis)
    characters = np.frombuffer("".join(MARKS).encode(), U8)[grid]
    texts = [row.tobytes().decode() for row in characters]
    if (rows - 1) % cell[0] == 0:  # The last row has cells of its own, and may be short.
        texts[-1] = texts[-1][: ceil_div(marks.size - (rows - 1) * columns, cell[1])]
    wrong, unwritten, undefined = (
        int(np.count_nonzero(marks == MARKS.index(mark))) for mark in (WRONG, UNWRITTEN, UNDEFINED)
    )
    faulty = marks >= MARKS.index(WRONG)
    start = int(faulty.argmax())
    listed = start + np.flatnonzero(faulty[start : start + (1 << 16)])[:_LISTED]
    return Picture(
        buffer=name,
        dtype=expected.dtype.name,
        shape=list(expected.shape),
        columns=columns,
        cell=cell,
        rows=texts,
        wrong=wrong,
        unwritten=unwritten,
        undefined=undefined,
        first=[element(expected, got, marks, int(position)) for position in listed],
    )


def element(expected: Array, got: Array, marks: Array, position: int) -> Element:
    index = np.unravel_index(position, expected.shape)
    values = [expected[index], got[position]]
    texts = [str(value) for value in values]
    if texts[0] == texts[1] and expected.itemsize in UNSIGNED_OF_SIZE:
        # Two NaNs print alike.
        bits = np.array(values, expected.dtype).view(UNSIGNED_OF_SIZE[expected.itemsize])
        if bits[0] != bits[1]:
            texts = [f"{text} ({word:#x})" for text, word in zip(texts, bits, strict=True)]
    seen = {UNWRITTEN: "unwritten", UNDEFINED: "undefined"}.get(MARKS[marks[position]], texts[1])
    return Element(index=list(map(int, index)), expected=texts[0], got=seen)
