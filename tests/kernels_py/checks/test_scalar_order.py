"""What orders the scalar pipe's accesses against the other pipes."""

import numpy as np
import pytest

from kernels_py import ascendc as ac
from kernels_py import machine
from kernels_py.ascendc import reg
from support.emulated import empty, holding
from support.twins import F32, launch, order, twins


def address_of(tensor):
    return machine.running.core.ub.base + tensor.address


@pytest.mark.parametrize("remedy", [lambda y: order("MTE3_S"), lambda y: ac.GetValue(y, 3)])
def test_auto_sync_covers_a_read_of_global_memory_but_not_set_value(remedy):
    def kernel(x, y, faulty):
        ac.DataCopy(y, holding(np.ones(16, F32)), 16)
        if not faulty:
            remedy(y)
        ac.SetValue(y, 3, 2)

    twins("race", kernel, "HardEvent::MTE3_S")


def test_a_data_barrier_orders_a_scalar_store_before_a_vector_call():
    def kernel(x, y, faulty):
        tile = holding(np.ones(8, F32))
        ac.SetValue(tile, 0, 2)
        if not faulty:
            ac.DataSyncBarrier("UB")
        ac.Abs(empty(8, F32), tile, 8)

    twins("race", kernel, "HardEvent::S_V", auto_sync=False)


@pytest.mark.parametrize(
    "access",
    [
        lambda tile: ac.GetValue(tile, 0),
        lambda tile: ac.SetValue(tile, 0, 1),
        lambda tile: ac.read_pointer(address_of(tile), 4),
        lambda tile: ac.write_pointer(address_of(tile), 4, 1),
    ],
)
def test_a_scalar_access_in_a_vector_scope_is_on_the_vector_pipe(access):
    def kernel(x, y, faulty):
        ac.DataCopy(tile := empty(8, F32), x, 8)
        if not faulty:
            order("MTE2_V")
        with reg.scope():
            access(tile)

    twins("race", kernel, "HardEvent::MTE2_V", chip="950")


@pytest.mark.parametrize(("index", "flag", "notes"), [(0, False, 1), (0, True, 0), (64, False, 0)])
def test_a_scalar_store_before_a_register_load_is_noted_without_a_flag(index, flag, notes):
    def kernel(x, y, faulty):
        tile, result = holding(np.ones(128, F32)), empty(64, F32)
        ac.SetValue(tile, index, 2)
        if flag:
            order("S_V")
        with reg.scope():
            loaded = reg.LoadAlign(F32, tile.address, 0, "DIST_NORM")
            reg.StoreAlign(F32, result.address, loaded, 0, reg.CreateMask(F32), "DIST_NORM")

    result = launch(kernel, False, chip="950")
    assert result.checks == []
    assert ["HardEvent::S_V" in note for note in result.notes] == [True] * notes


@pytest.mark.parametrize("size", [2, 4, 8])
@pytest.mark.parametrize("local", [False, True])
def test_a_raw_pointer_is_aligned_to_its_size(size, local):
    def kernel(x, y, faulty):
        base = address_of(holding(np.ones(8, F32))) if local else x.address
        ac.read_pointer(base + (size // 2 if faulty else size), size)

    twins("alignment", kernel, f"a multiple of {size}")


@pytest.mark.parametrize("by_register", [False, True])
def test_a_scope_races_with_a_raw_access_only_if_both_store(by_register):
    def kernel(x, y, faulty):
        at = address_of(tile := holding(np.ones(64, F32)))
        ac.write_pointer(at, 4) if faulty or not by_register else ac.read_pointer(at, 4)
        with reg.scope():
            if by_register:
                every = reg.CreateMask(F32)
                reg.StoreAlign(F32, tile.address, reg.Duplicate(F32, 2.0), 0, every, "DIST_NORM")
            else:
                ac.write_pointer(at, 4) if faulty else ac.read_pointer(at, 4)

    twins("race", kernel, "HardEvent::S_V", chip="950")
    assert len(launch(kernel, False, chip="950").notes) == 1
