import pytest

from ascdiff.builtin.atvc_broadcast.tile import Tile
from ascdiff.common.errors import InvalidCase
from kernels_py.core.dtypes import F32
from kernels_py.kernels.atvc_broadcast.tiling import Pattern, plan
from support.builtin_kernels import defects_of, drawn, findings_of, jobs

NAME = "atvc-broadcast"


def case(src, dst, dtype="float32", **more):
    return {"dtype": dtype, "src": src, "dst": dst, **more}


def tile_of(before, after, buffers):
    tiling = plan(before, after, 4, buffers=buffers)
    last_offset = (tiling.tiles_per_load - 1) * tiling.tile_a
    return Tile(F32, tiling.pattern, tiling.tile_a, tiling.tile_b, last_offset).case()


def test_the_tiles_of_upstreams_tests_and_examples_pass(upstream):
    suites = [*upstream["kernel_tests"]["atvc"], upstream["tiling_tests"]["atvc"]]
    cases = [each for suite in suites for each in suite["cases"]]
    assert len(cases) == 13
    for each in cases:
        buffers = each.get("traits_tensors", 2) * each.get("nBufferNum", 2)
        assert findings_of(NAME, tile_of(each["x"], each["y"], buffers)) == []


def test_the_host_tiling_overflows_brcb_only_with_the_largest_buffer():
    tensor = [2048, 1], [2048, 8]
    assert defects_of(NAME, tile_of(*tensor, buffers=2)) == {"brcb-repeats-overflow"}
    assert findings_of(NAME, tile_of(*tensor, buffers=3)) == []
    assert findings_of(NAME, case([2040, 1], [2040, 8])) == []


@pytest.mark.parametrize(
    ("fields", "reach"),
    [
        (case([1, 16], [8, 16], offset=32), "real"),
        (case([8, 1], [8, 2048], "int32"), "real"),
        (case([1, 16], [8, 16], offset=8), "wide"),
        (case([1, 16], [3, 16]), "wide"),
        (case([8, 1], [8, 2056]), "wide"),
        (case([1, 16], [16, 16], "float16"), "wide"),
    ],
)
def test_a_case_says_whether_the_template_sends_it(fields, reach):
    assert [job.reach for job in jobs(NAME, [fields])] == [reach]
    assert findings_of(NAME, fields) == []


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (case([8, 1], [8, 8], "float64"), "'float64' is not one of this kernel's: float32"),
        (case([8, 8], [8, 8]), r"a tile goes from \(A, 1\) to \(A, B\)"),
        (case([8, 1, 1], [8, 2, 4]), "a tile goes from"),
        (case([], []), "a tile goes from"),
        (case([8, 1], [8, 8], offset=-8), "offset: Input should be greater than or equal to 0"),
        (case([8, 1], [8, 2**30]), "the Unified Buffer has 196,608"),
    ],
)
def test_a_bad_case_is_refused_with_its_cause(fields, cause):
    with pytest.raises(InvalidCase, match=cause):
        jobs(NAME, [fields])


def test_real_cases_keep_the_contract_and_reach_its_edges():
    tiles = [Tile.of_case(each.case) for each in drawn(NAME, 600)]
    assert all(tile.is_real for tile in tiles)
    for pattern in Pattern:
        own = [tile for tile in tiles if tile.pattern is pattern]
        assert {8, 16, 24} <= {tile.kept for tile in own} & {tile.copies for tile in own}
        assert {32_768, 49_152, 65_536} <= {tile.buffer_bytes[1] for tile in own}
        assert max(tile.buffer_bytes[0] for tile in own) == 65_536
        assert any(tile.offset == 0 for tile in own)
