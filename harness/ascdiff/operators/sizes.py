"""Drawing the sizes of a case within a budget."""

from collections.abc import Sequence
from functools import cache

from hypothesis import strategies as st

from ascdiff.spec.strategies import sizes

BUDGETS = st.sampled_from((8, 10, 12, 12, 14, 16, 17, 20, 23, 27, 33))
"""In bits of elements. The large ones are for the tiling alone."""
_LIST_LIMITS = (256, 80, 8, 3)
"""The vendor documents 256 members at most. It comes first, so shrinking can reach any length."""


@cache
def _within(bits: int) -> st.SearchStrategy[int]:
    return sizes(1, 1 << bits)


@cache
def _up_to(most: int) -> st.SearchStrategy[int]:
    return st.integers(0, most)


def draw_index(draw: st.DrawFn, count: int) -> int:
    return draw(_up_to(count - 1))


def one_in(draw: st.DrawFn, count: int) -> bool:
    """Shrinks to False."""
    return draw_index(draw, count) == count - 1


def draw_sizes(draw: st.DrawFn, powers: Sequence[int], bits: int) -> list[int]:
    """The product of their powers has at most that many bits, and any may have most of those."""
    count = len(powers)
    drawn = [1] * count
    first = draw_index(draw, count) if count > 1 else 0
    for turn in range(count):
        bits = max(bits, 0)
        own = bits if turn == count - 1 else min(draw_index(draw, 64) * (bits + 1) // 64, bits)
        position = (first + turn) % count
        # At the largest budget a square must be able to pass 2**32 too, for `--huge`.
        each = -(-own // powers[position]) if own > 32 else own // powers[position]
        size = drawn[position] = draw(_within(each))
        bits -= (size ** powers[position] - 1).bit_length()
    return drawn


def draw_members(draw: st.DrawFn, rank: int, bits: int) -> list[list[int]]:
    """The shapes of a list whose members are independent. Frameworks pass empty ones too."""
    length = 1 + draw_index(draw, _LIST_LIMITS[draw_index(draw, len(_LIST_LIMITS))])
    bits -= (length - 1).bit_length()
    # A long list repeats a few shapes, which keeps it quick to draw and to shrink.
    kinds = [
        [0] * rank if one_in(draw, 5) else draw_sizes(draw, [1] * rank, bits)
        for _ in range(min(length, 1 + draw_index(draw, 4)))
    ]
    return [kinds[position % len(kinds)] for position in range(length)]
