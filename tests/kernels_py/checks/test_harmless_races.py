import numpy as np
import pytest

from kernels_py import ascendc as ac
from support.emulated import empty, holding
from support.twins import F32, launch, twins


def noted(kernel, words, **options):
    [note] = launch(kernel, False, **options).run.notes
    assert words in note.message
    assert note.site.file == __file__


@pytest.mark.parametrize("odd_one", [0, 1, 2])
def test_cores_may_store_one_value_at_one_address(odd_one):
    def kernel(x, y, faulty):
        ac.SetValue(y, 0, 2 if faulty and ac.GetBlockIdx() == odd_one else 1)

    twins("core-race", kernel, "no SyncAll", cores=3)
    noted(kernel, "the same value", cores=3)


def test_equal_writes_of_more_than_a_cache_line_are_repeated_work():
    def kernel(x, y, faulty):
        ac.DataCopy(y, holding(np.ones(24, F32)), 24 if faulty else 16)

    twins("core-race", kernel, "no SyncAll", cores=2)


@pytest.mark.parametrize("odd_one", range(3))
def test_cores_may_all_clear_the_same_bytes(odd_one):
    def kernel(x, y, faulty):
        values = np.zeros(64, F32)
        values[40] = faulty and ac.GetBlockIdx() == odd_one
        ac.DataCopy(y, holding(values), 64)

    twins("core-race", kernel, "no SyncAll", cores=3)
    noted(kernel, "the same value", cores=3)


def test_a_copy_may_overwrite_what_the_scalar_pipe_has_read_but_not_written():
    def kernel(x, y, faulty):
        tile = holding(np.ones(8, F32))
        at = x.address, np.dtype("int32")
        ac.WriteGmByPassDCache(*at, 1) if faulty else ac.ReadGmByPassDCache(*at)
        ac.DataCopy(x, tile, 8)

    twins("race", kernel, "pipe S may still be writing")
    assert "what the scalar pipe has read" in launch(kernel, False).notes[0]


@pytest.mark.parametrize("undefined_on", [0, 1])
def test_undefined_bytes_are_equal_to_nothing(undefined_on):
    def kernel(x, y, faulty):
        tile = holding(np.zeros(8, F32))
        ac.DataCopy(y, empty(8, F32) if faulty and ac.GetBlockIdx() == undefined_on else tile, 8)

    twins("core-race", kernel, "no SyncAll", cores=2)


def test_a_flag_that_cores_raise_has_no_reader():
    def kernel(x, y, faulty):
        ac.SetValue(x, 0, 1)
        if faulty and ac.GetBlockIdx() == 1:
            ac.GetValue(x, 0)

    twins("core-race", kernel, "core 1 reads", cores=2)


def test_cores_may_test_a_flag_before_they_raise_it_if_nothing_else_depends_on_that():
    def kernel(x, y, faulty):
        if (seen := ac.GetValue(x, 0)) == 0:
            ac.SetValue(x, 0, 1)
        if faulty:
            ac.SetValue(y, 16 * ac.GetBlockIdx(), seen)

    twins("core-race", kernel, "core 1 reads", cores=2)
    noted(kernel, "test and then set", cores=2)


def test_a_shared_counter_is_no_flag():
    def kernel(x, y, faulty):
        index = 0 if faulty else 16 * ac.GetBlockIdx()
        ac.SetValue(x, index, ac.GetValue(x, index) + 1)

    twins("core-race", kernel, "core 1 writes bytes that core 0 writes", cores=2)


@pytest.mark.parametrize("mistake", ["read first", "replaced in part", "added to"])
def test_drafts_may_be_replaced_after_a_rendezvous(mistake):
    def kernel(x, y, faulty):
        tile = holding(np.full(32, ac.GetBlockIdx(), F32))
        ac.DataCopy(y, tile, 32)
        ac.SyncAll()
        yield
        if ac.GetBlockIdx() == 0:
            made = mistake if faulty else None
            if made == "read first":
                ac.DataCopy(tile, y[8], 8)
                ac.PipeBarrier("PIPE_ALL")
            if made == "added to":
                ac.SetAtomicAdd(F32)
            ac.DataCopy(y, tile, 24 if made == "replaced in part" else 32)
            ac.SetAtomicNone()

    twins("core-race", kernel, "core 1 writes bytes that core 0 writes", cores=2)
    noted(kernel, "replaces those bytes", cores=2)
