from math import prod

import pytest

from ascdiff.builtin.concat.join import Join
from ascdiff.common.errors import InvalidCase
from kernels_py.core.dtypes import F32, U8, U16
from kernels_py.kernels.concat.tiling import buffer_bytes, scatter_lanes
from support.builtin_kernels import defects_of, drawn, findings_of, jobs

NAME = "concat"


def case(rows, cols, dtype="float32", **more):
    return {"dtype": dtype, "rows": rows, "cols": cols, **more}


def test_the_shapes_of_upstreams_kernel_tests_pass_if_a_row_fits(upstream):
    listed = [each for suite in upstream["kernel_tests"]["concat"][:2] for each in suite["cases"]]
    passed, refusals = [], []
    for each in listed:
        shapes, axis = each.get("shapes") or [each["shape"]] * each["count"], each["axis"]
        # Further rows would only repeat the first tiles.
        rows = min(prod(shapes[0][:axis]), 50)
        fields = case(rows, [prod(shape[axis:]) for shape in shapes], each["dtype"])
        try:
            passed.append(findings_of(NAME, fields) == [])
        except InvalidCase as error:
            refusals.append("the Unified Buffer has" in str(error))
    assert (passed, refusals) == ([True] * 3, [True] * 3)


def test_tiles_are_as_large_as_upstreams():
    assert [buffer_bytes(each) // each.itemsize for each in (U8, U16, F32)] == [62976, 31488, 15744]
    assert Join.of("float32", 8223, [31, 33, 31]).tiling["tileRows"] == 15744 // 95


def test_rows_wrap_only_in_a_tile_taller_than_upstreams():
    assert defects_of(NAME, case(65_537, [1], "uint8", tile_rows=65_537)) == {
        "rows-wrap-at-16-bits"
    }
    assert Join.of("uint8", 65_537, [1]).tiling["tileRows"] < 65_536


@pytest.mark.parametrize(
    ("fields", "reach"),
    [
        (case(3, [32, 257]), "real"),
        (case(3, [16, 129], "int64"), "real"),
        (case(1, [1, 2], "bool"), "real"),
        (case(3, [1, 2], copy_only=True), "real"),
        (case(3, [64, 65], "bfloat16", strides=[64, 70_000], pitch=160), "real"),
        (case(3, [31, 257]), "wide"),
        (case(3, [1, 2], copy_only=True, pitch=3), "wide"),
        (case(3, [32], strides=[40]), "wide"),
        (case(2, [8000, 8000]), "wide"),
    ],
)
def test_a_case_says_whether_upstreams_kernels_make_its_calls(fields, reach):
    assert [job.reach for job in jobs(NAME, [fields])] == [reach]
    assert findings_of(NAME, fields) == []


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (case(1, [8], "complex64"), "'complex64' is not one of this kernel's"),
        (case(0, [8]), "rows: Input should be greater than 0"),
        (case(1, []), "cols: List should have at least 1 item"),
        (case(1, [8, 0]), "cols.1: Input should be greater than 0"),
        (case(2, [8, 8], strides=[8]), "2 inputs need as many strides, not 1"),
        (case(2, [8, 8], strides=[8, 7]), "rows of 8 elements cannot have a stride of 7"),
        (case(2, [1] * 33, strides=[1] * 33), "at most 32 inputs can have strides"),
        (case(2, [8, 3], pitch=12), "width, 11, or more in whole blocks of 8, not 12"),
        (case(2, [8, 3], pitch=8), "width, 11, or more in whole blocks of 8, not 8"),
        (case(5000, [1], strides=[2], tile_rows=4096), "a tile has at most 4095 rows"),
        (case(1, [40_000]), "the Unified Buffer has 253,952"),
        (case(10**30, [8]), "the limit is 2 GiB"),
    ],
)
def test_a_bad_case_is_refused_with_its_cause(fields, cause):
    with pytest.raises(InvalidCase, match=cause):
        jobs(NAME, [fields])


def test_drawn_cases_keep_the_contract_and_reach_its_edges():
    joins = [Join.of_case(each.case) for each in drawn(NAME, 2000)]
    assert all(join.is_real for join in joins)
    for size in (1, 2, 4):
        own = [join for join in joins if join.dtype.itemsize == size]
        lanes = scatter_lanes(size)
        scattered = {cols for join in own if not join.tiling["copyOnly"] for cols in join.cols}
        edges = {lanes * scatters + past for scatters in (1, 2, 3, 4) for past in (0, 1)}
        assert {lanes // 2, *edges} <= scattered
        copied = {cols for join in own if join.tiling["copyOnly"] for cols in join.cols}
        assert {1, 256 // size} <= copied
        assert max(copied) > 256 // size * 128
        assert max(join.tiling["tileRows"] for join in own) > 256
    assert {1, 2, 32} <= {len(join.cols) for join in joins}
    assert max(max(join.tiling["strideList"]) for join in joins) > 2**16
    assert any(join.tiling["rows"] % join.tiling["tileRows"] for join in joins)
