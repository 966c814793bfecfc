import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kernels_py.kernels.foreach_cast import tiling

LISTS = ("tensorStartList", "tensorStartOffsetList", "tensorEndList", "tensorEndOffsetList")


def per_core(sizes, itemsize, cores):
    fields = tiling.tile(sizes, itemsize, cores, 196_352)
    used = tiling.cores_used(sum(sizes), itemsize, cores)
    return [[fields[name][core] for name in LISTS] for core in range(used)]


def test_each_cores_share_equals_that_of_upstreams_own_code(shared):
    upstream = json.loads((shared / "data/upstream_cases.json").read_text(encoding="utf-8"))
    cases = upstream["derived"]["foreach_copy"]["cases"]
    assert len(cases) == 8
    for case in cases:
        assert per_core(case["counts"], case["itemsize_in"], case["cores"]) == case["per_core"]


@pytest.mark.parametrize(("ub", "chunk"), [(196_352, 24_160), (196_608, 24_192), (253_952, 31_360)])
def test_the_chunks_of_real_chips(ub, chunk):
    assert tiling.chunk_elements(ub) == chunk
    assert tiling.chunk_elements(tiling.ub_for_chunk(chunk)) == chunk
    assert tiling.chunk_elements(tiling.ub_for_chunk(chunk) - 1) < chunk


@given(
    st.lists(st.integers(0, 300), min_size=1, max_size=8),
    st.sampled_from([2, 4]),
    st.integers(1, 49),
)
def test_below_fifty_cores_every_element_goes_to_one_core(sizes, itemsize, cores):
    fields = tiling.tile(sizes, itemsize, cores, 196_352)
    dealt = [
        (tensor, element)
        for core in range(tiling.cores_used(sum(sizes), itemsize, cores))
        for tensor, start, stop in tiling.stretches(fields, core)
        for element in range(start, stop)
    ]
    assert dealt == [(tensor, at) for tensor, size in enumerate(sizes) for at in range(size)]


def test_a_51st_entry_lands_in_the_next_list():
    assert per_core([400, 0, 0, 0], 4, 56)[0] == [0, 3, 0, 7]
    assert per_core([0] * 49, 4, 48) == [[0, 0, 0, -1]]
    assert per_core([0] * 50, 4, 48) == [[0, 0, 50, 0]]
    assert per_core([0] * 51, 4, 48) == [[0, 50, 50, 0]]
