import numpy as np
import pytest

from kernels_py import ascendc as ac
from kernels_py.ascendc import reg
from support.emulated import empty, holding
from support.twins import F32, launch, order, twins


def test_a_write_past_a_local_buffer_names_the_allocation():
    def kernel(x, y, faulty):
        tile, _neighbour = empty(64, F32), empty(64, F32)
        ac.Duplicate(tile, 1.0, 64 + faulty)

    fault = twins("bounds", kernel, "4 past its end")
    assert (fault.buffer, fault.offset, fault.pipe) == ("TBuf at 0", 256, "V")
    assert [related.call.name for related in fault.related] == ["InitBuffer"]


def test_a_read_past_a_global_tensor():
    def kernel(x, y, faulty):
        ac.DataCopy(empty(64, F32), x[64 + faulty], 64)

    assert twins("bounds", kernel, "reads bytes 260 to 515").buffer == "tensor 0"


@pytest.mark.parametrize(("first", "overhang"), [(127, True), (128, False)])
def test_the_launch_goes_on_after_a_read_past_the_end(first, overhang):
    def kernel(x, y, faulty):
        tile = empty(8, F32)
        ac.DataCopy(tile, x[first], 8)
        order("MTE2_MTE3")
        ac.DataCopy(y, tile, 8)

    result = launch(kernel, True)
    assert (result.checks, result.run.stopped) == (["bounds"], False)
    assert (result.run.faults[0].overhang, result.run.faults[0].writes) == (overhang, False)
    assert result.outputs[0].tolist() == list(range(128))
    assert result.outputs[1][:2].tolist() == [127 if overhang else None, None]


@pytest.mark.parametrize(("first", "goes_on"), [(121, True), (30_000, True), (2**18, False)])
def test_a_write_past_a_global_tensor_goes_on_while_there_is_memory(first, goes_on):
    def kernel(x, y, faulty):
        tile = holding(np.ones(8, F32))
        ac.DataCopy(y[first], tile, 8)
        ac.DataCopy(y, tile, 8)

    result = launch(kernel, True)
    assert (result.checks, result.run.stopped) == (["bounds"], not goes_on)
    assert result.outputs[1][0].tolist() == (1 if goes_on else None)


def test_a_write_past_a_local_buffer_lands_in_its_neighbour():
    def kernel(x, y, faulty):
        tile, neighbour = empty(8, F32), holding(np.zeros(8, F32))
        ac.Duplicate(tile, 1.0, 10)
        order("V_MTE3")
        ac.DataCopy(y, neighbour, 8)

    result = launch(kernel, True)
    assert result.checks == ["bounds"]
    assert result.outputs[1][:4].tolist() == [1, 1, 0, 0]


def test_a_write_outranks_the_read_beside_it():
    def kernel(x, y, faulty):
        source, target = holding(np.zeros(64, F32)), empty(64, F32)
        ac.Adds(target[32], source[32], 1.0, 32 + faulty)

    assert twins("bounds", kernel, "writes bytes 128 to 259").writes


def test_a_write_before_a_global_tensor():
    def kernel(x, y, faulty):
        ac.DataCopy(y[-faulty], holding(np.ones(8, F32)), 8)

    assert twins("bounds", kernel, "4 before its start").buffer == "tensor 1"


def test_a_stride_that_takes_the_last_repeat_out():
    def kernel(x, y, faulty):
        ac.Duplicate(empty(128, F32), 1.0, 64, 2, 1, 8 + faulty)

    twins("bounds", kernel, "32 past its end")


@pytest.mark.parametrize(("chip", "size"), [("910b", 196_608), ("950", 253_952)])
def test_buffers_that_exceed_the_unified_buffer(chip, size):
    def kernel(x, y, faulty):
        ac.InitQueue("GM", "VECIN", 1, 2, size // 2 + faulty)

    twins("bounds", kernel, f"has {size}", chip=chip)


def test_a_tensor_that_was_never_given_memory():
    def kernel(x, y, faulty):
        ac.Duplicate(ac.LocalTensor(-1, 0, F32, -1) if faulty else empty(8, F32), 1.0, 8)

    twins("bounds", kernel, "no buffer")


def test_a_huge_count_is_refused_before_anything_is_built():
    def kernel(x, y, faulty):
        tile = empty(64, F32)
        ac.SetMaskCount()
        ac.SetVectorMask(F32, "COUNTER", 2**31 - 1 if faulty else 64)
        ac.Duplicate(tile, 1.0, None, 1, 0 if faulty else 1, 0)
        ac.SetMaskNorm()

    twins("bounds", kernel, "far more than")


def test_only_the_enabled_lanes_of_a_register_store_count():
    def kernel(x, y, faulty):
        tile, _neighbour = empty(8, F32), empty(64, F32)
        with reg.scope():
            mask = reg.UpdateMask(F32, 8 + faulty)
            reg.StoreAlign(F32, tile.address, reg.Duplicate(F32, 1.0), 0, mask, "DIST_NORM")

    twins("bounds", kernel, "4 past its end", chip="950")
