from math import inf, nan

import numpy as np
import pytest

from kernels_py.ascendc.registry import CALLS
from support.emulated import empty, emulate, holding
from support.scalar_model import CHIPS, after

ANGLES = [0, 65504, -65504, nan], [65505, -1e9, inf, -inf]
UNIT = [1, -1, 0, nan], [1.001, -2, inf]
WITH_AND_WITHOUT_A_RESULT = {
    "Sin": ANGLES,
    "Cos": ANGLES,
    "Asinh": ANGLES,
    "Tan": ([0, 65472, nan], [65504, -65504, inf]),
    "Asin": UNIT,
    "Acos": UNIT,
    "Acosh": ([1, 65504, 0, -1, nan], [65505, inf, -1e9, -inf]),
    "Atanh": ([0, 0.002, 0.99, -0.99, 1, -1, 1.01, inf, nan], [1e-4, -1e-4, 0.995, -0.995]),
    "Erfc": ([inf, -inf, nan], []),
    "Tanh": ([60000, inf, nan], []),
}


@pytest.mark.parametrize("name", WITH_AND_WITHOUT_A_RESULT)
@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize("dtype", ["f2", "f4"])
def test_only_the_lanes_outside_the_range_are_undefined(name, chip, dtype):
    inside, outside = WITH_AND_WITHOUT_A_RESULT[name]
    if dtype == "f2":
        outside = [x for x in outside if not 65504 < abs(x) < inf]
    values = np.array(inside + outside, dtype)

    def call(dst, src):
        CALLS[name](dst, src, None, len(values))

    result = after(call, [np.zeros_like(values), values], chip)
    assert np.ma.getmaskarray(result).tolist() == [False] * len(inside) + [True] * len(outside)


def lane_of_asin(lane, given=8):
    """The second lane is out of range, and those from `given` on were never written."""

    def kernel():
        src, dst = empty(8, "f4"), empty(8, "f4")
        CALLS["Abs"](src, holding(np.array([0, 2, 0, 0, 0, 0, 0, 0], "f4")), given)
        CALLS["Asin"](dst, src, None, 8)
        CALLS["Abs"](dst, dst, 8)
        CALLS["GetValue"](dst, lane)

    return emulate(kernel)


def test_a_lane_that_is_not_used_does_no_harm():
    result = lane_of_asin(0)
    assert (result.checks, result.notes) == ([], [])


@pytest.mark.parametrize("given", [8, 2])
def test_a_lane_that_is_used_is_traced_to_the_function(given):
    [fault] = lane_of_asin(1, given).run.faults
    assert fault.check == "uninitialised"
    assert [each.call.name for each in fault.related] == ["Asin"]
    assert fault.related[0][0].startswith("Asin gets a value outside [-1, 1]")


def test_a_lane_that_was_undefined_before_is_traced_further():
    [fault] = lane_of_asin(2, given=2).run.faults
    assert "which nothing has written" in fault.related[0][0]


@pytest.mark.parametrize(("name", "expected"), [("Sin", np.sin), ("Cos", np.cos)])
def test_radian_reduction_takes_any_value(name, expected):
    def call(dst, src):
        CALLS[f"{name}<RADIAN_REDUCTION>"](dst, src, None, 8)

    result = after(call, [np.zeros(8, "f4"), np.full(8, 1e9, "f4")], "950")
    assert result.tolist() == [np.float32(expected(1e9))] * 8
