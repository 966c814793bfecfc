"""`uninitialised` and `crash`, and the blame that follows bytes back through a launch."""

import numpy as np

from kernels_py import ascendc as ac
from kernels_py.ascendc import reg
from kernels_py.core import blame
from kernels_py.core.integers import ceil_div
from support.emulated import empty, emulate, holding
from support.twins import F32, launch, order, twins

U32 = np.dtype("uint32")


def test_a_scalar_read_of_undefined_data_says_where_it_came_from():
    def kernel(x, y, faulty):
        first, second = empty(64, F32), empty(64, F32)
        ac.Duplicate(first, 1.0, 10)
        ac.Copy(second, first, 64, 1, ac.CopyRepeatParams(1, 1, 8, 8))
        ac.GetValue(second, 9 + faulty)

    origin, nearest = twins("uninitialised", kernel, "byte 40 of TBuf at 256").related
    assert origin.label == "Copy reads byte 40 of TBuf at 0, which nothing has written"
    assert (nearest.call.name, nearest.label[-13:]) == ("Duplicate", "bytes 0 to 39")


def test_an_undefined_scatter_index_matters_only_in_an_enabled_lane():
    def kernel(x, y, faulty):
        tile, indices = empty(64, F32), holding(np.arange(8, dtype=U32)[::-1])
        with reg.scope():
            index = reg.LoadAlign(U32, indices.address, 0, "DIST_NORM")
            mask = reg.UpdateMask(F32, 8 + faulty)
            reg.Scatter(F32, tile.address, reg.Duplicate(F32, 1.0), index, mask)

    fault = twins("uninitialised", kernel, "an index", chip="950")
    assert fault.related[0].call.name == "Reg::LoadAlign"


def test_the_filler_of_a_padded_load_stays_undefined_through_a_cast():
    def kernel(x, y, faulty):
        tile, rounded = empty(8, F32), empty(8, F32)
        ac.DataCopyPad(tile, x, ac.DataCopyExtParams(1, 20, 0, 0, 0))
        order("MTE2_V")
        ac.Cast(rounded, tile, "CAST_RINT", 8)
        order("V_MTE3")
        ac.DataCopy(y, rounded, 8)

    result = launch(kernel, True)
    output = result.buffers[1]
    assert result.outputs[1][:8].tolist() == [0, 1, 2, 3, 4, None, None, None]
    assert blame.producer(result.run, output, 20).call.name == "Cast"
    assert blame.undefined_origin(result.run, output, 20).call.name == "DataCopyPad"
    assert blame.nearest_store(result.run, output, 32).name == "DataCopy"


def test_lanes_that_a_register_over_read_are_traced_to_the_load():
    def kernel(x, y, faulty):
        short, tile = holding(np.ones(8, F32)), holding(np.ones(64, F32))
        with reg.scope():
            value = reg.LoadAlign(F32, short.address, 0, "DIST_NORM")
            reg.StoreAlign(F32, tile.address, value, 0, reg.UpdateMask(F32, 9), "DIST_NORM")
        order("V_MTE3")
        ac.DataCopy(y, tile, 16)

    result = launch(kernel, True, chip="950")
    assert np.flatnonzero(result.outputs[1].mask[:16]).tolist() == [8]
    origin = blame.undefined_origin(result.run, result.buffers[1], 32)
    assert origin.explanation == "Reg::LoadAlign reads past the end of its buffer"


def test_a_core_does_not_see_what_the_last_one_left():
    def kernel():
        tile = empty(8, F32)
        if ac.GetBlockIdx() == 0:
            ac.Duplicate(tile, 1.0, 8)
        ac.GetValue(tile, 0)

    (fault,) = emulate(kernel, cores=2).run.faults
    assert (fault.check, fault.core) == ("uninitialised", 1)


def test_a_ports_division_by_zero_is_a_crash():
    twins("crash", lambda x, y, faulty: ceil_div(8, 1 - faulty), "division by zero")


def test_a_failed_assertion_is_a_crash():
    twins("crash", lambda x, y, faulty: ac.check_assert(not faulty, "it fits"), "it fits")


def test_a_wild_pointer_is_a_crash():
    twins("crash", lambda x, y, faulty: ac.read_pointer(8 if faulty else x.address, 4), "pointer")
