import pytest

import ascdiff
from ascdiff.campaign.corner_search import CALLS_PER_CASE, TILINGS_PER_CASE, CornerSearch
from ascdiff.run.lookup import load_kernel
from kernels_py.core.chips import ASCEND_910B, ASCEND_950
from support.builtin_kernels import defects_of

SIZES = {"n": range(1, 10**9), "cores": (40, 48)}


def started(search, chip=ASCEND_910B, seed=1):
    return CornerSearch(search, ascdiff.Platform(chip, chip.core_counts), seed)


def rare_corner(case):
    share = -(-case["n"] // case["cores"])
    return {"the share is 65,536": 1 / (1 + abs(share - 65_536))}


def test_it_finds_a_corner_that_chance_would_miss_and_gives_its_smallest_case():
    search = started(ascdiff.TilingSearch(space=SIZES, corners=rare_corner))
    ((case, corners),) = search.advance(300)
    assert corners == ["the share is 65,536"]
    assert case["n"] == case["cores"] * 65_535 + 1
    assert list(search.advance(100)) == []


def test_two_corners_are_launched_together_too():
    def corners(case):
        return {"even": case["n"] % 2 == 0, "thirds": case["n"] % 3 == 0}

    search = started(ascdiff.TilingSearch(space=SIZES, corners=corners))
    assert [names for _, names in search.advance(50)][-1] == ["even", "thirds"]


def test_refused_cases_are_never_given():
    def corners(case):
        if case["n"] < 1000:
            raise ascdiff.InvalidCase("another kernel takes these")
        return {"any": 1}

    search = started(ascdiff.TilingSearch(space=SIZES, corners=corners))
    assert [case["n"] for case, _ in search.advance(10)] == [1000]


def test_a_costly_launch_waits_until_the_budget_covers_it():
    costly = ascdiff.TilingSearch(
        space=SIZES, corners=lambda _: {"any": 1}, cost=lambda _: 90 * CALLS_PER_CASE
    )
    search = started(costly)
    assert [len(list(search.advance(50))) for _ in range(3)] == [0, 1, 0]
    assert search.tilings == pytest.approx(150 * TILINGS_PER_CASE, rel=0.02)


def test_a_launch_too_costly_to_record_delays_no_other():
    def corners(case):
        return {"huge": case["n"] / 10**8, "even": case["n"] % 2 == 0, "48": case["cores"] == 48}

    search = started(ascdiff.TilingSearch(space=SIZES, corners=corners, cost=lambda c: c["n"]))
    launched = [set(names) for _, names in search.advance(200)]
    assert {"even", "48"} in launched
    assert "huge" not in set().union(*launched)


def test_a_seed_fixes_the_cases():
    tilings = load_kernel("broadcast-to").tilings
    first, second = (list(started(tilings, ASCEND_950).advance(40)) for _ in range(2))
    assert first == second != []


def test_a_parameter_needs_values():
    with pytest.raises(ValueError, match="each with at least one value"):
        started(ascdiff.TilingSearch(space={"n": range(0)}, corners=rare_corner))


@pytest.mark.parametrize(
    ("name", "seed", "corner", "defects"),
    [
        ("broadcast-to", 1, "the loop unit is zero", {"zero-loop-unit"}),
        (
            "foreach-cast",
            1,
            "the stretches do not add up",
            {"fifty-empty-tensors", "empty-tail-on-50-cores"},
        ),
    ],
)
def test_it_finds_the_defects_of_the_built_in_tilings(name, seed, corner, defects):
    search, found = started(load_kernel(name).tilings, ASCEND_950, seed), set()
    while found != defects and search.tilings < 60_000:
        for case, names in search.advance(50):
            found |= defects_of(name, case) if corner in names else set()
    assert found == defects
