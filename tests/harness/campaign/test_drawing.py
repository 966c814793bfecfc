import math
from collections import Counter
from dataclasses import replace
from random import Random

import pytest
from hypothesis import strategies as st

import ascdiff
from ascdiff.campaign.choices import lowered, mutated
from ascdiff.campaign.drawing import Drawer
from ascdiff.run.lookup import load_kernel
from kernels_py.core.chips import CHIPS
from support.command_line import toy


def drawer(strategy, chips=("910b",)):
    own = tuple(CHIPS[chip] for chip in chips)
    kernel = replace(load_kernel(toy("clean")), cases={"value": strategy}, chips=own)
    return Drawer(kernel, [ascdiff.Platform(chip, chip.core_counts) for chip in own])


def values(strategy, count):
    return [drawn.case["value"] for drawn in drawer(strategy).draw([()] * count, Random(0))]


@pytest.mark.parametrize(
    ("strategy", "allowed"),
    [
        (st.integers(-5, 10**12), lambda n: -5 <= n <= 10**12),
        (st.integers(max_value=-3), lambda n: n <= -3),
        (st.integers(min_value=2**70), lambda n: n >= 2**70),
        (st.floats(0.5, 2), lambda x: 0.5 <= x <= 2),
        (st.floats(0, exclude_min=True, allow_infinity=False), lambda x: 0 < x < math.inf),
        (st.text("ab", min_size=2, max_size=4), lambda s: 2 <= len(s) <= 4 and not s.strip("ab")),
        (st.binary(min_size=3, max_size=5), lambda b: 3 <= len(b) <= 5),
        (st.lists(st.booleans(), min_size=2, max_size=6), lambda items: 2 <= len(items) <= 6),
        (st.integers(0, 99).filter(lambda n: n % 2), lambda n: n % 2),
    ],
    ids=lambda value: repr(value)[:24] if isinstance(value, st.SearchStrategy) else "",
)
def test_choices_repeat_a_case_and_no_change_to_them_leaves_the_strategy(strategy, allowed):
    source, random = drawer(strategy), Random(0)
    fresh = source.draw([()] * 15, random)
    assert len({repr(drawn.case["value"]) for drawn in fresh}) > 5
    assert source.draw([drawn.choices for drawn in fresh], random) == fresh
    scripts = [mutated(drawn.choices, random) for drawn in fresh]
    scripts += [*list(lowered(fresh[0].choices))[:10], [10**30], ["z"], [math.nan], [b""]]
    assert all(allowed(drawn.case["value"]) for drawn in fresh + source.draw(scripts, random))


def test_a_wide_range_gets_its_ends_and_every_order_of_magnitude():
    drawn = values(st.integers(0, 10**6), 300)
    assert {0, 10**6} <= set(drawn)
    assert min(Counter(len(str(value)) for value in drawn if value < 10**6).values()) >= 5


def test_sizes_reach_the_edges_of_blocks_repeats_and_tiles():
    drawn = set(values(ascdiff.sizes(3, 20_000, tiles=[1000]), 1200))
    assert {3, 8, 64, 65, 255 * 64, 256 * 64, 1000, 2001, 20_000} <= drawn
    assert (min(drawn), max(drawn)) == (3, 20_000)


def test_a_kernel_for_two_chips_is_drawn_for_both():
    drawn = drawer(st.just(1), ("910b", "950")).draw([()] * 20, Random(0))
    assert {each.case["chip"] for each in drawn} == {"910b", "950"}
