import numpy as np
import pytest

from ascdiff import Tolerance, Ulps
from ascdiff.case.compare import differing
from kernels_py.core.dtypes import BF16, F16, F32

NAN, INF = np.nan, np.inf


def rejected(got, expected, comparison, dtype=F32):
    wrong = differing(np.array(got, dtype), np.array(expected, dtype), comparison)
    return [] if wrong is None else list(np.flatnonzero(wrong))


@pytest.mark.parametrize("dtype", [F32, F16, BF16], ids=str)
def test_exact_takes_any_nan_and_either_zero_and_bits_takes_neither(dtype):
    got, expected = [-NAN, -0.0, 1, NAN, INF], [NAN, 0.0, 1, 1, -INF]
    assert rejected(got, expected, "exact", dtype) == [3, 4]
    assert rejected(got, expected, "bits", dtype) == [0, 1, 3, 4]


@pytest.mark.parametrize("dtype", [F32, F16, BF16], ids=str)
@pytest.mark.parametrize("start", [1.0, -2.0, 0.0])
@pytest.mark.parametrize("towards", [INF, -INF])
def test_ulps_count_representable_values(dtype, start, towards):
    steps = [np.array(start, dtype)]
    for _ in range(3):
        steps.append(np.nextafter(steps[-1], np.array(towards, dtype)))
    assert rejected(steps, [start] * 4, Ulps(2), dtype) == [3]


def test_ulps_count_across_zero():
    tiny = np.finfo(F32).smallest_subnormal
    assert rejected([-tiny, -2 * tiny], [tiny, tiny], Ulps(2)) == [1]


def test_a_tolerance_is_relative_to_the_expected_value():
    bound = Tolerance(rtol=0.5, atol=1)
    assert rejected([7, 7.5, 1, 0.5, -1], [4, 4, 4, 4, 0], bound) == [1, 3]


@pytest.mark.parametrize("bound", [Ulps(2**40), Tolerance(rtol=INF, atol=INF)])
def test_no_bound_makes_a_number_near_an_infinity_or_a_nan(bound):
    most = np.finfo(F32).max
    assert rejected([most, INF, NAN, 1, INF, NAN], [INF, most, 1, NAN, INF, NAN], bound) == [
        0,
        1,
        2,
        3,
    ]


@pytest.mark.parametrize("bound", [Ulps(1), Tolerance(atol=1)])
def test_wide_integers_neither_wrap_nor_round(bound):
    got, expected = [-(2**63), 2**62 + 2, 2**62 + 1, -1], [2**63 - 1, 2**62, 2**62, 0]
    assert rejected(got, expected, bound, "int64") == [0, 1]


def test_one_wrong_element_is_found_anywhere_in_a_long_output():
    for position in (0, 2**16 - 1, 2**16, 200_000):
        got = np.zeros(200_001)
        got[position] = 1
        assert rejected(got, np.zeros(200_001), "exact") == [position]


@pytest.mark.parametrize(
    ("dtype", "rtol", "atol"), [(F16, 2**-9, 2**-9), (BF16, 2**-6, 2**-6), (F32, 2**-10, 2**-16)]
)
def test_the_vendors_tolerance_depends_on_the_dtype_and_holds_for_every_element(dtype, rtol, atol):
    expected = np.array([0, 0, 1024, 1024] + [1] * 1000, dtype)
    got = expected.copy()
    got[:4] = atol, atol, 1024 * (1 + rtol), 1024 * (1 + rtol)
    got[[1, 3]] = np.nextafter(got[[1, 3]], np.array(INF, dtype))
    assert rejected(got, expected, "vendor", dtype) == [1, 3]


@pytest.mark.parametrize("dtype", ["int32", "uint64", "float64"])
def test_the_vendors_comparison_is_exact_for_other_dtypes(dtype):
    assert rejected([2**30, 2**30 + 1], [2**30, 2**30], "vendor", dtype) == [1]


@pytest.mark.parametrize("make", [lambda: Ulps(-1), lambda: Tolerance(rtol=NAN)])
def test_a_bound_that_cannot_be_met_is_refused(make):
    with pytest.raises(ValueError, match="cannot be met"):
        make()
