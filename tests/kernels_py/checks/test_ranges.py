import numpy as np
import pytest

from kernels_py import ascendc as ac
from support.emulated import computed, contents, empty, holding
from support.scalar_model import numbers
from support.twins import F32, launch, twins


def test_256_repeats_become_none():
    def kernel(x, y, faulty):
        ac.Duplicate(empty(256 * 64, F32), 1.0, 64, 255 + faulty, 1, 8)

    twins("range", kernel, "repeatTime is 256, which its uint8_t turns into 0")


def test_a_repeat_stride_past_its_twelve_bits():
    def kernel(x, y, faulty):
        strides = ac.CopyRepeatParams(1, 1, 4095 + faulty, 0)
        ac.Copy(empty(4097 * 8, F32), holding(np.ones(8, F32)), 8, 2, strides)

    twins("range", kernel, "dstRepeatSize is 4096")


def test_an_oversized_stride_that_is_never_taken_is_only_noted():
    def kernel(x, y, faulty):
        strides = ac.CopyRepeatParams(1, 1, 4096, 0)
        ac.Copy(empty(8, F32), holding(np.ones(8, F32)), 8, 1, strides)

    result = launch(kernel, True)
    assert result.checks == []
    assert result.notes == ["dstRepeatSize does not fit its field, in a call that never uses it"]


@pytest.mark.parametrize("stride", [-1, 2**64 - 1])
def test_an_untaken_stride_that_has_underflowed_changes_nothing(stride):
    def kernel():
        src, copied, summed = holding(np.arange(64, dtype=F32)), empty(8, F32), empty(8, F32)
        ac.Adds(copied, src, 0.5, (0b1011, 0), 1, ac.UnaryRepeatParams(*[stride] * 4))
        ac.BlockReduceSum(summed, src, 16, 1, stride, 1, stride)
        return numbers(contents(copied)), numbers(contents(summed))

    assert computed(kernel) == ([0.5, 1.5, None, 3.5, *[None] * 4], [28, 92, *[None] * 6])


def test_a_dtype_that_the_chip_lacks():
    def kernel(x, y, faulty):
        ac.Duplicate(empty(32, "int8" if faulty else "int16"), 1, 32)

    twins("range", kernel, "not int8")


def test_a_rounding_mode_that_the_cast_lacks():
    def kernel(x, y, faulty):
        mode = "CAST_NONE" if faulty else "CAST_RINT"
        ac.Cast(empty(8, "bfloat16"), holding(np.ones(8, F32)), mode, 8)

    twins("range", kernel, "not CAST_NONE")


def test_a_negative_count():
    def kernel(x, y, faulty):
        ac.Duplicate(empty(8, F32), 1.0, -faulty)

    twins("range", kernel, "count is -1")
    assert launch(kernel, False).notes == [
        "a call has a count of zero, which the documents call a no-op"
    ]
