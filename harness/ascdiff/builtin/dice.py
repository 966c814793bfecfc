"""Making a whole case from one Hypothesis draw.

A draw costs as much as dozens of emulated calls, and Hypothesis spends most of its examples on
copying draws that look alike over one another. One string of bytes has neither cost. Lower bytes
always mean simpler choices, so it still shrinks.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

from hypothesis import strategies as st

from ascdiff.spec.launch import Case
from ascdiff.spec.platform import Platform
from kernels_py.core.integers import round_up

T = TypeVar("T")
_SIZE_BYTES = 3


class Dice:
    """Hands out choices in turn. Make those that every case needs first, so that they stay put."""

    def __init__(self, entropy: bytes) -> None:
        self._bytes = iter(entropy)

    def pick(self, options: Sequence[T]) -> T:
        """One of at most 256 options, all about as likely. Repeat an option to favour it."""
        return options[next(self._bytes) * len(options) >> 8]

    def chance(self, probability: float) -> bool:
        return next(self._bytes) >= 256 * (1 - probability)

    def size(self, least: int, most: int, modesty: float = 1.0) -> int:
        """Any size in the range: even in its logarithm, or more often small for `modesty` > 1."""
        digits = bytes([next(self._bytes) for _ in range(_SIZE_BYTES)])
        fraction = int.from_bytes(digits) / 256**_SIZE_BYTES
        return least - 1 + int((max(most - least, 0) + 2) ** fraction**modesty)

    def near(self, value: int, unit: int, probability: float) -> int:
        """`value` or, that often, the next multiple of `unit` or a number beside it."""
        moves, beside = self.chance(probability), self.pick((0, 0, -1, 1))
        return round_up(value, unit) + beside if moves and value else value

    def cores(self, platform: Platform) -> int:
        """A count of a part that is sold, or any fewer. Few are likeliest: each adds to the time,
        and each has more to do when they are few."""
        as_sold, sold = self.chance(0.14), self.pick(platform.core_counts)
        fewer = self.size(1, max(platform.core_counts), modesty=3)
        return sold if as_sold else fewer


def rolled(build: Callable[[Dice], Case], nbytes: int) -> st.SearchStrategy[Case]:
    """`nbytes` covers the longest case: 5 for `cores`, 3 for `size`, 2 for `near`, else 1."""
    return st.binary(min_size=nbytes, max_size=nbytes).map(lambda entropy: build(Dice(entropy)))


def rolled_list(
    build: Callable[[Dice, list[Dice]], Case], nbytes: int, item_bytes: int
) -> st.SearchStrategy[Case]:
    """As `rolled`, with dice of their own for one to four items, so that shrinking can drop any."""
    whole, item = (st.binary(min_size=n, max_size=n).map(Dice) for n in (nbytes, item_bytes))
    return st.tuples(whole, st.lists(item, min_size=1, max_size=4)).map(lambda both: build(*both))


def lengthened(items: list[T], length: int) -> list[T]:
    """Repeats the items to make up the length. The last stays last."""
    return [items[i % len(items)] for i in range(max(length, len(items)) - 1)] + items[-1:]
