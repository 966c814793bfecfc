from itertools import product

import pytest

from ascdiff.builtin.broadcast_to.plan import ELEMENTS, Plan
from ascdiff.common.errors import InvalidCase
from kernels_py.kernels.broadcast_to.buffer import IN_UB, IN_UB_SHORT_ROWS
from support.builtin_kernels import defects_of, drawn, findings_of, jobs

NAME = "broadcast-to"


def case(src, dst, dtype="float32", **more):
    return {"dtype": dtype, "src": src, "dst": dst, **more}


def test_the_shapes_of_upstreams_kernel_tests_pass_or_belong_to_another_kernel(upstream):
    passed, refusals = [], []
    for suite in upstream["kernel_tests"]["broadcast_to"]:
        for each in suite["cases"]:
            fields = case(each["x"], each["y"], each["dtype"], tile=suite.get("op") == "Tile")
            try:
                passed.append(findings_of(NAME, fields) == [])
            except InvalidCase as error:
                refusals.append("to another kernel" in str(error))
    assert (passed, refusals) == ([True] * 3, [True] * 17)


def test_the_shapes_of_upstreams_tiling_tests_pass(upstream):
    own = [
        each
        for each in upstream["derived"]["broadcast_to"]["cases"]
        if each["tiling"]["tilingKey"] in (IN_UB, IN_UB_SHORT_ROWS)
    ]
    assert len(own) == 38
    for each in own:
        platform = {name: each[name] for name in ("cores", "ub_bytes", "cache_line")}
        fields = case(each["x"], each["y"], f"uint{8 * each['itemsize']}", **platform)
        assert findings_of(NAME, fields) == []


def test_tile_repeats_whole_axes():
    assert findings_of(NAME, case([2, 3, 9], [4, 6, 18], tile=True, cores=3)) == []


@pytest.mark.parametrize("src", [[28, 1, 3969], [1, 32, 1]])
def test_kept_and_filled_rows_both_meet_the_zero_loop_unit(src):
    assert defects_of(NAME, case(src, [28, 32, 3969], "int64", cores=56)) == {"zero-loop-unit"}


@pytest.mark.parametrize(
    ("more", "reach"),
    [
        ({}, "real"),
        ({"cores": 3}, "real"),
        ({"ub_bytes": 4096}, "scaled"),
        ({"ub_bytes": 4128}, "wide"),
        ({"cache_line": 128}, "wide"),
        ({"cores": 73}, "wide"),
    ],
)
def test_a_case_says_who_sends_it(more, reach):
    assert [job.reach for job in jobs(NAME, [case([1, 9], [3, 9], **more)])] == [reach]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (case([1, 9], [3, 9], "float64"), "'float64' is not one of this kernel's"),
        (case([2, 9], [4, 9]), r"\[2, 9\] does not broadcast to \[4, 9\]"),
        (case([2, 9], [3, 9], tile=True), "is not a whole number of copies"),
        (case([1, 1, 9], [3, 9]), "has more axes than"),
        (case([9], [*[1] * 8, 9]), "the output has 9 axes, and upstream takes 8"),
        (case([1, 0], [3, 0]), "refuses empty tensors"),
        (case([1, 4], [2, 4]), "to another kernel, that for multi-axis DMA"),
        (case([1, 1920], [3, 1920]), "to another kernel, that for long copied rows"),
        (case([1], [100_000]), "to another kernel, that for long filled rows"),
        (case([1, 9], [3, 9], ub_bytes=300_000), "ub_bytes: Input should be less than"),
        (case([1, 9], [10**30, 9]), "the limit is 2 GiB"),
    ],
)
def test_a_bad_case_is_refused_with_its_cause(fields, cause):
    with pytest.raises(InvalidCase, match=cause):
        jobs(NAME, [fields])


def test_drawn_cases_keep_the_contract_and_reach_its_edges():
    cases = [each.case for each in drawn(NAME, 2000)]
    plans = [Plan.of_case(each) for each in cases]
    tilings = [plan.tiling | {"width": plan.dtype.itemsize} for plan in plans]

    def seen(*names):
        return {tuple(tiling[name] for name in names) for tiling in tilings}

    assert {plan.reach for plan in plans} == {"real", "scaled"}
    assert {plan.dtype for plan in plans} == set(ELEMENTS)
    assert {1, 2, 8, 16, 56, 64, 72} <= {plan.platform.cores for plan in plans}
    assert any(each.get("tile") for each in cases)
    routines = [(IN_UB, 0), (IN_UB, 1), (IN_UB_SHORT_ROWS, 0)]
    assert seen("tilingKey", "isLastDimB", "width", "uAxisCnt") >= {
        (*routine, width, rank)
        for routine, width, rank in product(routines, (1, 2, 4, 8), (2, 3, 4))
    }
    splits = {(0, 0), (1, 0), (2, 0), (0, 1), (2, 1), (0, 2), (1, 2)}
    assert seen("blockAxis", "doubleMode") == splits
    assert seen("bufferCnt", "isUNotB") == set(product((1, 2), (0, 1)))
    for axis in (-2, -3, -4):
        inner = [t["xSize"][: t["uAxisCnt"]][axis] for t in tilings if t["uAxisCnt"] >= -axis]
        assert max(inner) > 256
    row_bytes = {plan.axes[-1].size * plan.dtype.itemsize for plan in plans}
    assert {5, 31, 32, 33, 255, 256, 257} <= row_bytes
    assert max(row_bytes) > 60_000
