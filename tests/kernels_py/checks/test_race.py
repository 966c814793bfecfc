import numpy as np
import pytest

from kernels_py import ascendc as ac
from kernels_py.ascendc import reg
from support.emulated import empty, emulate, holding
from support.twins import F32, launch, order, twins

DENSE = ac.CopyRepeatParams(1, 1, 8, 8)


@pytest.mark.parametrize("chip", ["910b", "950"])
def test_a_read_of_a_load_in_flight_names_both_sides_and_the_flag(chip):
    def kernel(x, y, faulty):
        tile = empty(64, F32)
        ac.DataCopy(tile, x, 64)
        order("MTE2_MTE3" if faulty else "MTE2_V")
        ac.Copy(empty(64, F32), tile, 64, 1, DENSE)

    fault = twins("race", kernel, "HardEvent::MTE2_V", chip=chip)
    assert (fault.call.name, fault.related[0].call.name) == ("Copy", "DataCopy")


def test_overwriting_what_is_still_being_stored():
    def kernel(x, y, faulty):
        tile = holding(np.ones(128, F32))
        ac.DataCopy(y, tile, 64)
        ac.Duplicate(tile[64 - 8 * faulty], 0.0, 64)

    assert twins("race", kernel, "HardEvent::MTE3_V").offset == 224


def test_a_flag_covers_only_what_came_before_it():
    def kernel(x, y, faulty):
        tile = empty(64, F32)
        steps = [lambda: ac.DataCopy(tile, x, 64), lambda: ac.SetFlag("MTE2_MTE3", 0)]
        for step in reversed(steps) if faulty else steps:
            step()
        ac.WaitFlag("MTE2_MTE3", 0)
        ac.DataCopy(y, tile, 64)

    twins("race", kernel, "MTE2_MTE3")


def test_order_passes_through_a_third_pipe():
    def kernel(x, y, faulty):
        tile = empty(64, F32)
        ac.DataCopy(tile, x, 64)
        for event in ("V_MTE3", "MTE2_V") if faulty else ("MTE2_V", "V_MTE3"):
            order(event)
        ac.DataCopy(y, tile, 64)

    twins("race", kernel, "MTE2_MTE3")


@pytest.mark.parametrize("chip", ["910b", "950"])
def test_a_queue_orders_its_two_pipes(chip):
    def kernel(x, y, faulty):
        queue = ac.InitQueue("GM", "VECIN", 1, 1, 256)
        tile = ac.AllocTensor(queue, F32)
        ac.DataCopy(tile, x, 64)
        if not faulty:
            ac.EnQue(queue, tile)
            tile = ac.DeQue(queue, F32)
        ac.Copy(empty(64, F32), tile, 64, 1, DENSE)

    twins("race", kernel, "MTE2_V", chip=chip)


def vector_chain(x, y, faulty):
    first, second = empty(64, F32), empty(64, F32)
    ac.Duplicate(first, 1.0, 64)
    if not faulty:
        ac.PipeBarrier("PIPE_V")
    ac.Copy(second, first, 64, 1, DENSE)


def test_a_vector_read_after_a_vector_write_needs_a_barrier_on_the_910b():
    twins("race", vector_chain, "PipeBarrier<PIPE_V>", auto_sync=False)


@pytest.mark.parametrize(("chip", "auto_sync"), [("910b", True), ("950", False)])
def test_the_compiler_or_the_950_orders_vector_calls(chip, auto_sync):
    assert launch(vector_chain, True, chip=chip, auto_sync=auto_sync).checks == []


def test_a_vector_overwrite_is_only_noted():
    def kernel(x, y, faulty):
        tile = empty(64, F32)
        ac.Duplicate(tile, 1.0, 64)
        ac.Duplicate(tile, 2.0, 64)

    result = launch(kernel, True, auto_sync=False)
    assert (result.checks, len(result.notes)) == ([], 1)


def scalar_read(x, y, faulty):
    tile = empty(64, F32)
    ac.Duplicate(tile, 1.0, 64)
    if not faulty:
        order("V_S")
    ac.GetValue(tile, 3)


def test_a_scalar_read_needs_a_flag_only_without_auto_sync():
    twins("race", scalar_read, "HardEvent::V_S", auto_sync=False)
    assert launch(scalar_read, True, auto_sync=True).checks == []


def test_two_loads_into_the_same_bytes_need_a_barrier_even_with_auto_sync():
    def kernel(x, y, faulty):
        tile = empty(64, F32)
        ac.DataCopy(tile, x, 64)
        if not faulty:
            ac.PipeBarrier("PIPE_MTE2")
        ac.DataCopy(tile, x[64], 64)

    twins("race", kernel, "PipeBarrier<PIPE_MTE2>")


def test_tensors_placed_over_one_another_share_their_history():
    def kernel(x, y, faulty):
        ac.DataCopy(ac.PlaceTensor(0, 256).viewed(F32), x, 64)
        ac.Duplicate(ac.PlaceTensor(256 - 32 * faulty, 256).viewed(F32), 0.0, 64)

    twins("race", kernel, "MTE2_V")


def test_reading_back_global_memory_that_is_still_being_stored():
    def kernel(x, y, faulty):
        ac.DataCopy(y, holding(np.ones(64, F32)), 64)
        if not faulty:
            order("MTE3_MTE2")
        ac.DataCopy(empty(64, F32), y, 64)

    twins("race", kernel, "MTE3_MTE2")


def test_a_load_after_a_store_in_one_scope_needs_a_memory_barrier():
    def kernel(x, y, faulty):
        first, second = empty(64, F32), empty(64, F32)
        with reg.scope():
            mask = reg.CreateMask(F32, "ALL")
            reg.StoreAlign(F32, first.address, reg.Duplicate(F32, 1.0), 0, mask, "DIST_NORM")
            reg.LocalMemBar(*(("VEC_LOAD", "VEC_STORE") if faulty else ("VEC_STORE", "VEC_LOAD")))
            value = reg.LoadAlign(F32, first.address, 0, "DIST_NORM")
            reg.StoreAlign(F32, second.address, value, 0, mask, "DIST_NORM")

    twins("race", kernel, "LocalMemBar<VEC_STORE, VEC_LOAD>", chip="950")


def test_a_register_orders_a_store_after_the_load_that_it_came_from():
    def kernel(x, y, faulty):
        tile, other = holding(np.ones(64, F32)), empty(64, F32)
        with reg.scope():
            mask = reg.CreateMask(F32, "ALL")
            value = reg.LoadAlign(F32, tile.address, 0, "DIST_NORM")
            square = reg.Mul(F32, value, value, mask)
            reg.StoreAlign(F32, other.address, square, 0, mask, "DIST_NORM")
            stored = reg.Duplicate(F32, 0.0) if faulty else square
            reg.StoreAlign(F32, tile.address, stored, 0, mask, "DIST_NORM")

    twins("race", kernel, "LocalMemBar<VEC_LOAD, VEC_STORE>", chip="950")


def test_lanes_that_a_register_over_reads_race_only_if_they_are_used():
    def kernel(x, y, faulty):
        tile, other = holding(np.ones(64, F32)), empty(64, F32)
        ac.DataCopy(tile[32], x, 32)
        with reg.scope():
            value = reg.LoadAlign(F32, tile.address, 0, "DIST_NORM")
            mask = reg.UpdateMask(F32, 32 + faulty)
            reg.StoreAlign(F32, other.address, value, 0, mask, "DIST_NORM")

    assert twins("race", kernel, "MTE2_V", chip="950").call.name == "Reg::LoadAlign"


def test_overwriting_what_the_scalar_pipe_has_read_is_only_noted():
    def kernel():
        tensor = holding(np.ones(8, np.float32))
        ac.GetValue(tensor, 0)
        ac.Duplicate(tensor, 0.0, 8)

    result = emulate(kernel, auto_sync=False)
    assert result.checks == []
    assert "scalar pipe has read" in result.notes[0]
