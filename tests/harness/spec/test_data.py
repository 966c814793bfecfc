import hashlib

import ml_dtypes
import numpy as np
import pytest

from ascdiff import Data, InvalidCase
from kernels_py.core.dtypes import BF16, BOOL, DTYPES, F16, F32, FLOATS, U32

NUMBERS = [dtype for dtype in DTYPES.values() if dtype != BOOL]


def test_a_seed_gives_the_same_bytes_in_every_release():
    digest = hashlib.sha256()
    data = Data(7)
    for dtype in DTYPES.values():
        digest.update(data.tensor((3, 6000), dtype).tobytes())
        digest.update(data.tensor(500, dtype, finite=True).tobytes())
        digest.update(data.tensor(500, dtype, low=-3, high=90).tobytes())
    assert digest.hexdigest()[:16] == "17b32faf0f6fa9a7"


def test_seeds_and_successive_tensors_differ():
    first, second = Data(0), Data(1)
    made = [data.tensor(8, "int32").tobytes() for data in (first, first, second, second)]
    assert len(set(made)) == 4


@pytest.mark.parametrize("dtype", NUMBERS, ids=str)
@pytest.mark.parametrize("shift", [1, 8, 32, 256, 16_384])
def test_a_misplaced_element_shows(dtype, shift):
    bits = Data(0).tensor(40_000, dtype).view(f"u{dtype.itemsize}")
    assert np.mean(bits[shift:] == bits[:-shift]) < 0.01


@pytest.mark.parametrize("dtype", sorted(FLOATS, key=str), ids=str)
def test_floats_include_the_awkward_values_unless_told_not_to(dtype):
    limits = ml_dtypes.finfo(dtype)
    with np.errstate(invalid="ignore"):
        sizes = abs(Data(0).tensor(2000, dtype).astype(float))
    assert {0, float(limits.smallest_subnormal), float(limits.max), np.inf} <= set(sizes)
    assert np.isnan(sizes).any()
    assert np.isfinite(Data(0).tensor(2000, dtype, finite=True)).all()


@pytest.mark.parametrize(("narrow", "dropped"), [(F16, 13), (BF16, 16)], ids=str)
def test_a_narrowing_cast_meets_ties_of_both_kinds_and_overflow(narrow, dropped):
    values = Data(0).tensor(2000, F32, finite=True)
    low_bits = values.view(U32) % (2 << dropped)
    half = 1 << dropped - 1
    assert {half, 3 * half} <= set(low_bits)
    with np.errstate(over="ignore"):
        assert np.isinf(values.astype(narrow)).any()


@pytest.mark.parametrize("dtype", NUMBERS, ids=str)
def test_a_range_is_kept_and_its_ends_are_reached(dtype):
    values = Data(0).tensor(1000, dtype, low=2, high=100).astype(float)
    assert (values.min(), values.max()) == (2, 100)


@pytest.mark.parametrize(
    ("shape", "dtype"), [(-1, "int8"), (1.5, "int8"), (4, "float8"), ((2**20, 2**20), "int8")]
)
def test_a_tensor_that_cannot_be_made_is_refused(shape, dtype):
    with pytest.raises(InvalidCase):
        Data(0).tensor(shape, dtype)
