import numpy as np

from kernels_py import ascendc as ac
from support.emulated import empty, holding
from support.twins import F32, twins


def test_two_cores_that_write_one_element():
    def kernel(x, y, faulty):
        burst = ac.DataCopyExtParams(1, 4 * (5 + faulty), 0, 0, 0)
        ac.DataCopyPad(y[5 * ac.GetBlockIdx()], holding(np.ones(8, F32)), burst)

    fault = twins("core-race", kernel, "core 1 writes bytes that core 0 writes", cores=2)
    assert (fault.buffer, fault.offset, fault.related[0].call.core) == ("tensor 1", 20, 0)


def test_interleaved_columns_are_judged_by_their_exact_bytes():
    def kernel(x, y, faulty):
        bursts = ac.DataCopyExtParams(4, 8, 0, 8, 0)
        ac.DataCopyPad(y[(2 - faulty) * ac.GetBlockIdx()], holding(np.ones(32, F32)), bursts)

    twins("core-race", kernel, "no SyncAll", cores=2)


def test_atomics_may_share_bytes():
    def kernel(x, y, faulty):
        if not (faulty and ac.GetBlockIdx() == 2):
            ac.SetAtomicAdd(F32)
        ac.DataCopy(x, holding(np.ones(8, F32)), 8)
        ac.SetAtomicNone()

    twins("core-race", kernel, "core 2 writes", cores=3)


def test_reading_another_cores_result_needs_a_rendezvous():
    def kernel(x, y, faulty):
        core = ac.GetBlockIdx()
        ac.DataCopy(y[8 * core], holding(np.ones(8, F32)), 8)
        if not faulty:
            ac.SyncAll()
            yield
        if core == 0:
            ac.DataCopy(empty(8, F32), y[8], 8)

    twins("core-race", kernel, "core 1 writes bytes that core 0 reads", cores=2)


def test_scalar_reads_do_not_hide_a_copy_that_reads():
    def kernel(x, y, faulty):
        tile = holding(np.ones(8, F32))
        ac.GetValue(x, 0)
        if faulty:
            ac.DataCopy(empty(8, F32), x, 8)
        ac.GetValue(x, 0)
        ac.DataCopy(x, tile, 8)

    twins("race", kernel, "pipe MTE2 may still be reading")
