import json

import numpy as np
import pytest

from kernels_py.kernels.broadcast_to import buffer, shapes, tiling

SINGLE_AXIS_KEYS = (11006, 11007)


@pytest.fixture(scope="module")
def upstream(shared):
    return json.loads((shared / "data/upstream_cases.json").read_text(encoding="utf-8"))


def tiled(axes, itemsize, cores, ub_bytes=253_952, cache_line=256):
    chosen = buffer.choose(axes, itemsize, buffer.Platform(cores, ub_bytes, cache_line))
    return tiling.tile(axes, itemsize, cores, *chosen)


def axes_of(operator, case):
    merge = shapes.tile_axes if operator == "tile" else shapes.broadcast_axes
    return merge(case["x"], case["y"])


def test_every_field_equals_that_of_upstreams_own_code(upstream):
    cases = upstream["derived"]["broadcast_to"]["cases"]
    assert len(cases) == 42
    for case in cases:
        platform = case["cores"], case["ub_bytes"], case["cache_line"]
        fields = tiled(axes_of("expand", case), case["itemsize"], *platform)
        fields["blockDim"] = tiling.cores_used(fields)
        del fields["aAxesParams"][3 * fields["aAxesNum"] :]
        del fields["bAxesParams"][2 * fields["bAxesNum"] :]
        assert fields == case["tiling"], case


@pytest.mark.parametrize(("operator", "count"), [("broadcast_to", 27), ("expand", 6), ("tile", 1)])
def test_keys_equal_those_that_upstreams_tests_expect(upstream, operator, count):
    cases = [case for case in upstream["tiling_tests"][operator]["cases"] if case["ok"]]
    assert len(cases) == count
    for case in cases:
        axes = axes_of(operator, case)
        if case["key"] in SINGLE_AXIS_KEYS:
            # BroadcastTo hands these to a newer kernel before it tiles.
            assert [axis.repeated for axis in axes] == [case["key"] == SINGLE_AXIS_KEYS[1]], case
            continue
        itemsize = 2 if case["dtype"] == "bfloat16" else np.dtype(case["dtype"]).itemsize
        fields = tiled(axes, itemsize, case["cores"], case["ub_bytes"], case["cache_line"])
        assert fields["tilingKey"] == case["key"], case


@pytest.mark.parametrize(("operator", "count"), [("broadcast_to", 5), ("expand", 5), ("tile", 6)])
def test_shapes_that_upstreams_tests_refuse_are_refused(upstream, operator, count):
    platform = ("cores", "ub_bytes", "cache_line", "vreg_bytes", "block_bytes")
    cases = [
        case
        for case in upstream["tiling_tests"][operator]["cases"]
        if not case["ok"] and "fails_on" not in case and all(case[name] > 0 for name in platform)
    ]
    assert len(cases) == count
    for case in cases:
        with pytest.raises(ValueError, match=r"broadcast to|axes|empty|copies of"):
            axes_of(operator, case)


def test_tile_repeats_each_axis_outside_itself():
    axes = shapes.tile_axes([2, 3], [1, 8, 15])
    assert axes == [(4, True), (2, False), (5, True), (3, False)]


def test_one_core_with_no_outer_axis_left_gets_the_whole_output_as_its_buffer():
    assert tiled(shapes.broadcast_axes([1, 61], [3, 61]), 2, cores=1)["tensorSize"] == 183


def test_halving_can_leave_a_buffer_with_no_room_for_a_padded_row():
    fields = tiled(shapes.broadcast_axes([28, 1, 31_745], [28, 32, 31_745]), 1, cores=56)
    assert (fields["tilingKey"], fields["tensorSize"], fields["uLpUnit"]) == (11001, 31_760, 0)
