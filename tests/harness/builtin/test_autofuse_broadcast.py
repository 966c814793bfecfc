from itertools import product

import pytest

from ascdiff.builtin.autofuse_broadcast.steps import steps_of
from ascdiff.builtin.autofuse_broadcast.tile import Tile
from ascdiff.common.errors import InvalidCase
from kernels_py.kernels.autofuse_broadcast.dispatch import Growth
from support.builtin_kernels import defects_of, drawn, findings_of, jobs

NAME = "autofuse-broadcast"


def case(dtype, src, dst, **more):
    return {"dtype": dtype, "src": src, "dst": dst, **more}


def tiles(count, wide=False):
    cases = [{"stride": 1, "tmp_bytes": None} | each.case for each in drawn(NAME, count, wide)]
    return list(map(Tile.of_case, cases))


def test_upstreams_kernel_tests_pass(upstream):
    (suite,) = upstream["kernel_tests"]["autofuse_broadcast"]
    failures = {}
    for each in suite["cases"]:
        src, dst = ([size for size in each[side] if size] for side in ("src", "dst"))
        more = {"stride": each["last_dim_stride"], "tmp_bytes": each["tmp_bytes"]}
        if defects := defects_of(NAME, case(each["dtype"], src, dst, **more)):
            failures[each["name"]] = defects
    # Upstream runs these on the CPU, where a race does not show.
    racing = ["Test_11_to_ab_int64", "Test_11_to_ab_uint64"]
    assert failures == {name: {"scalar-read-races-load"} for name in racing}


@pytest.mark.parametrize(
    ("defect", "faulty", "clean"),
    [
        (
            "source-restarts-after-255-rows",
            case("float16", [256, 1, 16], [256, 2, 16]),
            case("float16", [255, 1, 16], [255, 2, 16]),
        ),
        (
            "source-restarts-after-255-rows",
            case("int32", [1, 256, 1, 8], [2, 256, 2, 8]),
            case("int32", [1, 256, 1, 16], [2, 256, 2, 16]),
        ),
        (
            "stride-ignored-8-bit",
            case("uint8", [2, 1], [2, 32], stride=32),
            case("uint8", [1, 1], [1, 32], stride=32),
        ),
        (
            "stride-ignored-64-bit",
            case("int64", [1, 1, 2, 1], [1, 2, 2, 4], stride=4),
            case("int32", [1, 1, 2, 1], [1, 2, 2, 8], stride=8),
        ),
        (
            "middle-axis-overruns-scratch",
            case("int8", [2, 1, 32], [2, 127, 32]),
            case("int8", [2, 1, 32], [2, 126, 32]),
        ),
        (
            "four-axis-overruns-scratch",
            case("int8", [1, 1, 2, 1], [1, 1, 2, 3872]),
            case("int8", [1, 1, 2, 1], [1, 1, 2, 3840]),
        ),
        (
            "four-axis-assertion-too-strict",
            case("int32", [2048, 1, 1, 1], [2048, 1, 1, 8]),
            case("int32", [1, 1, 2048, 1], [1, 1, 2048, 8]),
        ),
    ],
)
def test_a_defect_does_not_affect_a_similar_case(defect, faulty, clean):
    assert defects_of(NAME, faulty) == {defect}
    assert findings_of(NAME, clean) == []


@pytest.mark.parametrize(
    ("fields", "reach"),
    [
        (case("float32", [3, 1], [3, 8], stride=8), "real"),
        (case(" Float32", [3, 1], [3, 8], stride=16, tmp_bytes=9000), "real"),
        (case("float32", [3, 1], [3, 7]), "wide"),
        (case("float32", [3, 1], [3, 8], stride=2), "wide"),
        (case("float32", [3, 1], [3, 8], tmp_bytes=4096), "wide"),
        (case("float32", [1, 1], [3, 8]), "wide"),
        (case("float32", [1, 2, 8], [3, 2, 8]), "wide"),
    ],
)
def test_a_case_says_whether_the_generator_sends_it(fields, reach):
    assert [job.reach for job in jobs(NAME, [fields])] == [reach]
    assert findings_of(NAME, fields) == []


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (case("bfloat16", [1, 16], [2, 16]), "'bfloat16' is not one of this kernel's: float32"),
        (case("int8", [32], [32]), "same rank, from 2 to 4"),
        (case("int8", [1, 32], [2, 2, 32]), "same rank, from 2 to 4"),
        (case("int8", [2, 32], [3, 32]), "does not broadcast"),
        (case("int8", [0, 1], [0, 32]), "src.0: Input should be greater than or equal to 1"),
        (case("int8", [1, 32], [2, 32], stride=32), "a stride needs a last axis that grows"),
        (case("int8", [1, 2, 1], [2, 2, 1], stride=2), "a stride needs a last axis that grows"),
        (case("int8", [1, 32], [2**31, 32]), "the Unified Buffer has 196,608"),
        (case("int8", [1, 32], [10**4000, 32]), "dst.0: Input should be less than 4294967296"),
        (case("int8", [1, 32], [2, 32], tmp_bytes=196_608), "need 196,704 bytes"),
    ],
)
def test_a_bad_case_is_refused_with_its_cause(fields, cause):
    with pytest.raises(InvalidCase, match=cause):
        jobs(NAME, [fields])


def test_real_cases_keep_the_contract_and_reach_its_edges():
    real = tiles(1500)
    assert all(tile.is_real for tile in real)
    steps = [step for tile in real for step in steps_of(tile)]
    assert {(step.growth, step.itemsize) for step in steps} == set(
        product([Growth.FIRST, Growth.MIDDLE, Growth.LAST], [1, 2, 4, 8])
    )
    assert len({tile.dtype for tile in real}) == 10
    for growth in (Growth.FIRST, Growth.MIDDLE, Growth.LAST):
        assert {1, 255, 256} <= {step.after.m for step in steps if step.growth is growth}
    assert {tile.stride * tile.dtype.itemsize for tile in real if tile.stride > 1} == {32, 64}
    assert sum(tile.ub_bytes == 196_352 for tile in real) > 10
    assert sum(tile.ub_bytes < 16_384 for tile in real) > len(real) / 5


def test_wide_cases_add_what_the_generator_never_sends():
    wide = [tile for tile in tiles(400, wide=True) if not tile.is_real]
    assert any(tile.dst[-1] * tile.dtype.itemsize % 32 for tile in wide)
    assert any(tile.src == [1, 1] and tile.dst[0] > 1 for tile in wide)
    assert any(len(tile.dst) == 3 and tile.src[1:] == tile.dst[1:] for tile in wide)
    assert any(tile.stride == 3 for tile in wide)
    assert any(tile.scratch < 512 for tile in wide)
