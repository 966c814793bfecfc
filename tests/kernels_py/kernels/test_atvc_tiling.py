import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kernels_py.kernels.atvc_broadcast.tiling import Pattern, buffer_bytes, plan


@pytest.fixture(scope="module")
def upstream(shared):
    return json.loads((shared / "data/upstream_cases.json").read_text(encoding="utf-8"))


def test_upstreams_tilings_are_reproduced(upstream):
    derived = upstream["derived"]["atvc"]["cases"]
    tested = upstream["tiling_tests"]["atvc"]["cases"]
    assert [(c["x"], c["y"]) for c in derived] == [(c["x"], c["y"]) for c in tested] != []
    for case in derived:
        tiling = plan(case["x"], case["y"], 4)
        assert case["tiling"] == {
            "patternID": tiling.pattern,
            "A0": tiling.cores_a,
            "A11": tiling.loads_per_core,
            "A12": tiling.tiles_per_load,
            "A2": tiling.tile_a,
            "B0": tiling.cores_b,
            "B1": tiling.stores_per_tile,
            "B2": tiling.tile_b,
            "basicBlock": tiling.buffer_bytes,
            "coreNum": tiling.cores_a * tiling.cores_b,
        }


def test_a_buffer_is_capped_at_the_largest_size_that_it_exceeds():
    assert [buffer_bytes(count) for count in (2, 3, 4, 7)] == [65_536, 49_152, 32_768, 28_032]


@given(
    st.sampled_from(Pattern),
    st.integers(8, 10**7),
    st.integers(8, 10**7),
    st.sampled_from([40, 48]),
    st.integers(2, 4),
)
def test_the_tiles_fit_their_buffers_and_cover_the_tensor(pattern, a, b, cores, buffers):
    tiling = plan(*pattern.shapes(a, b), 4, cores=cores, buffers=buffers)
    assert tiling.tile_a % 8 == tiling.tile_b % 8 == 0
    assert 4 * tiling.tile_a * max(tiling.tile_b, tiling.tiles_per_load) <= tiling.buffer_bytes
    assert tiling.tile_a * tiling.tiles_per_load * tiling.loads_per_core * tiling.cores_a >= a
    assert tiling.tile_b * tiling.stores_per_tile * tiling.cores_b >= b
    assert tiling.cores_a * tiling.cores_b <= cores


@pytest.mark.parametrize(
    ("before", "after", "buffers", "cause"),
    [
        ([8, 1, 8], [8, 8, 8], 4, "one run of kept axes"),
        ([7, 1], [7, 8], 4, "at least a block"),
        ([1, 1024], [8, 1024], 7, "not whole blocks"),
    ],
)
def test_it_fails_where_upstream_does(before, after, buffers, cause):
    with pytest.raises(ValueError, match=cause):
        plan(before, after, 4, buffers=buffers)
