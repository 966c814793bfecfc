"""What a case's inputs hold at one element of an output, in words."""

import numpy as np

from ascdiff.case.layout import Buffer, Layout
from kernels_py.core.dtypes import FLOATS, Array

_MOST_SHOWN = 4


def inputs_at(layout: Layout, output: Buffer, index: list[int]) -> list[str]:
    """It goes by the shapes alone, as for element-wise work, a broadcast or a reduction."""
    assert output.expected is not None
    inputs = [(each.name, each.given) for each in layout.buffers if each.given is not None]
    if output.name.endswith("]"):  # A member of a list goes with the same member of another.
        member = output.name[output.name.rindex("[") :]
        inputs = [each for each in inputs if each[0].endswith(member)] or inputs
    shape = output.expected.shape
    return [_part(name, given, shape, index) for name, given in inputs if given.size][:_MOST_SHOWN]


def _part(name: str, given: Array, shape: tuple[int, ...], index: list[int]) -> str:
    place = _place(given.shape, shape, index)
    part = np.asarray(given)[tuple(slice(None) if each is None else each for each in place)]
    axes = ", ".join(":" if each is None else str(each) for each in place)
    label = f"{name}[{axes}]" if place else name
    if part.size == 1:
        return f"{label} = {part.reshape(-1)[0]!s}"
    values = part.reshape(-1)
    numbers = values[values == values] if values.dtype in FLOATS else values
    spread = f" from {numbers.min()!s} to {numbers.max()!s}" if numbers.size else ""
    nans = f", {values.size - numbers.size:,} of them NaN" * (numbers.size < values.size)
    return f"{label} has {values.size:,} values{spread}{nans}; the last is {values[-1]!s}"


def _place(own: tuple[int, ...], shape: tuple[int, ...], index: list[int]) -> list[int | None]:
    """An index into the input, with None for each axis that is taken whole."""
    if len(own) > len(shape):
        if own[: len(shape)] == shape:
            return [*index, *[None] * (len(own) - len(shape))]
        if own[len(own) - len(shape) :] == shape:
            return [*[None] * (len(own) - len(shape)), *index]
        return [None] * len(own)
    skipped = len(shape) - len(own)
    axes = zip(own, shape[skipped:], index[skipped:], strict=True)
    return [at if size == other else 0 if size == 1 else None for size, other, at in axes]
