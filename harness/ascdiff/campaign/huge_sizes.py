"""Finding cases of a given size among those that a strategy draws.

A case is resized through the choices that drew it, so it is always one that the strategy allows.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from random import Random
from typing import NamedTuple

from ascdiff.campaign.drawing import Drawer, Drawn
from ascdiff.case.huge import prepare_on_addresses
from ascdiff.common.errors import InvalidCase
from ascdiff.spec.kernel import Kernel

_MOST_RESIZED, _MOST_TRIED = 6, 32
_NEARLY = 0.999
_KEPT_BITS = 8
"""A round size has no tail for scalar code to move, and suits a host that wants whole blocks."""


class Sized(NamedTuple):
    drawn: Drawn
    elements: int
    """Of its largest tensor."""
    itemsize: int
    cores: int
    chip: str
    variant: Hashable
    """Cases with the same one run the same code."""


Measure = Callable[[Drawn], Sized | None]
"""None for a case that is refused."""


def measure_spec(kernel: Kernel, drawn: Drawn) -> Sized | None:
    try:
        job = prepare_on_addresses(kernel, drawn.case, drawn.reach)
    except InvalidCase:
        return None
    tensors = [t for b in job.layout.buffers for t in (b.given, b.expected) if t is not None]
    largest = max(tensors, key=lambda each: (each.size, each.itemsize))
    variant = job.launch.tiling_key, str(job.launch.defines), largest.dtype
    return Sized(drawn, largest.size, largest.itemsize, job.launch.cores, job.chip.name, variant)


def resized(
    start: Sized, elements: int, slack: float, drawer: Drawer, measure: Measure, is_round: bool
) -> Sized | None:
    """A case like `start` with at least so many elements, and at most `slack` times that."""

    def distance(sized: Sized) -> float:
        return abs(math.log(max(sized.elements, 1) / elements / math.sqrt(slack)))

    def with_number(sized: Sized, position: int, number: int) -> Sized | None:
        unit = 1 << max(number.bit_length() - _KEPT_BITS, 0) if is_round else 1
        # The last choice is the data's seed.
        script = [*sized.drawn.choices[:-1], 0]
        script[position] = number + -number % unit
        for new in filter(None, map(measure, drawer.draw([script], Random(0)))):
            is_alike = (new.chip, new.itemsize) == (start.chip, start.itemsize)
            if is_alike and len(new.drawn.choices) == len(script):
                return new
        return None

    numbers = {at: n for at, n in enumerate(start.drawn.choices[:-1]) if type(n) is int and n > 0}
    best = start
    for position in sorted(numbers, key=numbers.__getitem__, reverse=True)[:_MOST_RESIZED]:
        old, ratio = best.drawn.choices[position], elements / max(best.elements, 1)
        if type(old) is not int:
            continue
        # A size may stand in a shape more than once.
        for power in (1, 2, 3, 4):
            sized = with_number(best, position, math.ceil(old * ratio ** (1 / power)))
            if sized is None:
                break
            if elements <= sized.elements <= slack * elements:
                return sized
            if (sized.elements > elements) != (ratio > 1):  # It has not gone too far.
                best = min(best, sized, key=distance)
                break
    return None


def simplest(start: Sized, others: Sequence[Sized], drawer: Drawer, measure: Measure) -> Sized:
    """A case that is shorter to write, runs the same code, and is very nearly as large."""
    best, elements = start, math.ceil(_NEARLY * start.elements)

    def is_alike(sized: Sized) -> bool:
        return (sized.chip, sized.variant) == (start.chip, start.variant)

    def consider(other: Sized) -> None:
        nonlocal best
        sized = resized(other, elements, 1 / _NEARLY, drawer, measure, is_round=False)
        if sized and is_alike(sized) and sized.cores >= start.cores:
            best = min(best, sized, key=_length)

    for other in sorted(filter(is_alike, others), key=_length)[:_MOST_TRIED]:
        consider(other)
    for position in range(_MOST_TRIED):
        script = list(best.drawn.choices)
        if position < len(script) - 1 and type(script[position]) is int and script[position]:
            script[position] = 0
            for lowered in filter(None, map(measure, drawer.draw([script], Random(0)))):
                consider(lowered)
    return best


def _length(sized: Sized) -> int:
    return len(repr(sized.drawn.case))
