"""Making a whole case from one Hypothesis draw.

Each draw costs as much as dozens of emulated calls. With many similar draws, Hypothesis also spends
most of its examples on copying the value of one to another. Drawing one string of bytes avoids both
costs. Lower bytes always mean simpler choices, so the case still shrinks.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

from hypothesis import strategies as st

from ascdiff.spec.launch import Case
from ascdiff.spec.platform import Platform
from kernels_py.core.integers import round_up

T = TypeVar("T")
_SIZE_BYTES = 3


class ByteChoices:
    """Reads choices from bytes, in order.

    Make the choices that every case needs first, so that each always reads the same bytes.
    """

    def __init__(self, raw: bytes) -> None:
        self._bytes = iter(raw)

    def pick(self, options: Sequence[T]) -> T:
        """One of at most 256 options, all about as likely. Repeat an option to favour it."""
        return options[next(self._bytes) * len(options) >> 8]

    def chance(self, probability: float) -> bool:
        return next(self._bytes) >= 256 * (1 - probability)

    def size(self, least: int, most: int, small_bias: float = 1.0) -> int:
        """A size in the range. It is log-uniform, or more often small if `small_bias` > 1."""
        digits = bytes([next(self._bytes) for _ in range(_SIZE_BYTES)])
        fraction = int.from_bytes(digits) / 256**_SIZE_BYTES
        return least - 1 + int((max(most - least, 0) + 2) ** fraction**small_bias)

    def near(self, value: int, unit: int, probability: float) -> int:
        """`value`, or with that probability the next multiple of `unit`, give or take 1."""
        moves, beside = self.chance(probability), self.pick((0, 0, -1, 1))
        return round_up(value, unit) + beside if moves and value else value

    def cores(self, platform: Platform) -> int:
        """The core count of a real part, or any smaller count.

        Small counts are the most likely, because they run faster and give each core more work.
        """
        is_real, real = self.chance(0.14), self.pick(platform.core_counts)
        fewer = self.size(1, max(platform.core_counts), small_bias=3)
        return real if is_real else fewer


def from_bytes(build: Callable[[ByteChoices], Case], nbytes: int) -> st.SearchStrategy[Case]:
    """`nbytes` is the most that `build` reads: `cores` takes 5, `size` 3, `near` 2, others 1."""
    return st.binary(min_size=nbytes, max_size=nbytes).map(lambda raw: build(ByteChoices(raw)))


def from_bytes_with_items(
    build: Callable[[ByteChoices, list[ByteChoices]], Case], nbytes: int, item_bytes: int
) -> st.SearchStrategy[Case]:
    """As `from_bytes`, with separate bytes for one to four items, so shrinking can drop any."""
    whole, item = (st.binary(min_size=n, max_size=n).map(ByteChoices) for n in (nbytes, item_bytes))
    return st.tuples(whole, st.lists(item, min_size=1, max_size=4)).map(lambda both: build(*both))


def repeated_to(items: list[T], length: int) -> list[T]:
    """Repeats the items until the list has that length. The last item stays last."""
    return [items[i % len(items)] for i in range(max(length, len(items)) - 1)] + items[-1:]
