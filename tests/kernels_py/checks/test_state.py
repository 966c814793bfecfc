"""The state that a kernel starts with, and what sets it."""

import numpy as np
import pytest

from kernels_py import ascendc as ac
from support.emulated import computed, contents, empty, emulate, holding
from support.twins import F32, launch, order, twins

F16, I32 = np.dtype("float16"), np.dtype("int32")
CHIPS = pytest.mark.parametrize("chip", ["910b", "950"])


def placed(dtype=F32, address=0):
    return ac.PlaceTensor(address, 256).viewed(dtype)


@CHIPS
@pytest.mark.parametrize(
    "setter", [ac.InitSocState, ac.TPipe, ac.ResetMask, lambda: ac.InitBuffer(32)]
)
def test_the_mask_is_set_before_a_call_reads_it(chip, setter):
    def kernel(x, y, faulty):
        ac.SetMaskNorm()
        if not faulty:
            setter()
        ac.Duplicate(placed(), 1, None, 1, 1, 8)

    twins("state", kernel, "the vector mask", chip=chip)


@CHIPS
@pytest.mark.parametrize("setter", [ac.InitSocState, ac.TPipe, ac.SetMaskNorm])
def test_a_call_that_sets_its_own_mask_still_depends_on_the_mode(chip, setter):
    def kernel(x, y, faulty):
        if not faulty:
            setter()
        ac.Duplicate(placed(), 1, 64, 1, 1, 8)

    twins("state", kernel, "the mask mode", chip=chip)


@CHIPS
def test_a_count_form_needs_neither(chip):
    def kernel(x, y, faulty):
        ac.Duplicate(tile := placed(), 1, 64)
        order("V_MTE3")
        ac.DataCopy(y, tile, 64)

    result = launch(kernel, False, chip=chip)
    assert (result.checks, result.notes) == ([], [])


def test_counter_mode_that_replaces_an_unset_mode_is_turned_off_too():
    def kernel(x, y, faulty):
        ac.SetMaskCount()
        if not faulty:
            ac.SetMaskNorm()

    twins("state", kernel, "still on at exit")


@pytest.mark.parametrize(
    ("chip", "initialises", "checks"),
    [("950", True, []), ("950", False, ["uninitialised"]), ("910b", True, ["uninitialised"])],
)
def test_only_the_950_starts_the_scale_of_a_cast_at_one(chip, initialises, checks):
    def kernel():
        if initialises:
            ac.InitSocState()
        ac.Duplicate(whole := placed(I32), 7, 64)
        ac.Cast(halves := placed(F16, 256), whole, "CAST_NONE", 64)
        return contents(halves)[0]

    result = emulate(kernel, chip=chip)
    assert result.checks == checks
    assert checks or result.returned == 7


def test_the_950_keeps_a_sum_for_each_type_and_waits_for_it():
    def kernel():
        for dtype, value in ((F32, 2), (F16, 3)):
            total = empty(16, dtype)
            ac.ReduceSum(total, holding(np.full(16, value, dtype)), empty(16, dtype), 16)
        return ac.GetAccVal(F32), ac.GetAccVal(F16), ac.GetValue(total, 0)

    assert computed(kernel, chip="950", auto_sync=False) == (32, 48, 48)


def test_the_950_has_no_sum_of_a_type_that_was_not_added_up():
    def kernel(x, y, faulty):
        ac.ReduceSum(empty(8, F32), holding(np.ones(8, F32)), empty(8, F32), 8)
        ac.GetAccVal(F16 if faulty else F32)

    twins("uninitialised", kernel, "the sum", chip="950")
