import sys

import numpy as np
import pytest

from kernels_py import ascendc as ac
from support.emulated import empty, emulate, holding
from support.twins import F32, launch, order, twins

I32 = np.dtype("int32")
CHIPS = pytest.mark.parametrize("chip", ["910b", "950"])
flush = ac.DataCacheCleanAndInvalid


def copy_out(tensor, count, value=1):
    tile = holding(np.full(max(count, 8), value, F32))
    ac.DataCopyPad(tensor, tile, ac.DataCopyExtParams(1, 4 * count))


def others(fault):
    return [(other.call.name, other.call.core) for other in fault.related]


@CHIPS
@pytest.mark.parametrize("flushes", [False, True])
def test_cores_that_store_into_one_line_lose_writes(chip, flushes):
    def kernel(x, y, faulty):
        own = y[ac.GetBlockIdx() * (15 if faulty else 16)]
        ac.SetValue(own, 0, 1)
        if flushes:
            flush(own)

    fault = twins("cache", kernel, "line at bytes 0 to 63 of tensor 1", cores=2, chip=chip)
    assert "WriteGmByPassDCache" in fault.message
    assert (fault.call.core, others(fault), fault.offset) == (0, [("SetValue", 1)], 60)


def test_a_raw_pointer_goes_through_the_cache_and_a_bypassing_write_does_not():
    def kernel(x, y, faulty):
        address = y.address + 4 * ac.GetBlockIdx()
        if faulty:
            ac.write_pointer(address, 4, 1)
        else:
            ac.WriteGmByPassDCache(address, I32, 1)

    twins("cache", kernel, "a flush does not help", cores=4)


@pytest.mark.parametrize("storing_core", [0, 1])
def test_a_store_can_undo_another_cores_copy_but_two_copies_share_a_block(storing_core):
    def kernel(x, y, faulty):
        core = ac.GetBlockIdx()
        if faulty and core == storing_core:
            ac.SetValue(y, core, 1)
        else:
            copy_out(y[core], 1)

    fault = twins("cache", kernel, f"core {1 - storing_core} writes there", cores=2)
    assert others(fault) == [("DataCopyPad", 1 - storing_core)]


def test_each_burst_of_a_strided_copy_counts():
    def kernel(x, y, faulty):
        if ac.GetBlockIdx() == 0:
            ac.DataCopy(y, holding(np.ones(16, F32)), ac.DataCopyParams(2, 1, 0, 3))
        else:
            ac.SetValue(y, 40 if faulty else 16, 1)

    twins("cache", kernel, "bytes 128 to 191", cores=2)


def test_a_store_to_the_tail_of_a_copied_line_waits_for_the_copy():
    def kernel(x, y, faulty):
        copy_out(y, 8)
        if not faulty:
            order("MTE3_S")
        ac.SetValue(y, 8, 1)
        flush(y, "ENTIRE_DATA_CACHE")

    twins("cache", kernel, "HardEvent::MTE3_S")


@pytest.mark.parametrize("first", [0, 8])
def test_a_store_is_flushed_before_a_copy_to_its_line(first):
    def kernel(x, y, faulty):
        ac.SetValue(y, 0, 5)
        if not faulty:
            flush(y)
        order("S_MTE3")
        copy_out(y[first], 8)

    twins("cache", kernel, "its own copy")


@pytest.mark.parametrize("index", [0, 1])
def test_cores_take_turns_at_a_line_if_each_flushes(index):
    def kernel(x, y, faulty):
        for turn in range(2):
            if ac.GetBlockIdx() == turn:
                ac.SetValue(y, turn * index, turn)
                if not faulty:
                    flush(y)
            ac.SyncAll()
            yield

    twins("cache", kernel, "core 0 writes back", cores=2)


def test_a_line_that_was_only_read_before_a_rendezvous_is_old_when_it_is_written_back():
    def kernel(x, y, faulty):
        if ac.GetBlockIdx() == 1:
            ac.GetValue(x, 0)
            if not faulty:
                flush(x)
        else:
            copy_out(x[8], 8)
        ac.SyncAll()
        yield
        if ac.GetBlockIdx() == 1:
            ac.SetValue(x, 0, 1)

    twins("cache", kernel, "on each side of the SyncAll", cores=2)


def test_one_value_may_be_stored_on_both_sides_of_a_rendezvous():
    def kernel(x, y, faulty):
        for turn in range(2):
            if ac.GetBlockIdx() == turn:
                ac.SetValue(y, 0, 1 + turn * faulty)
            ac.SyncAll()
            yield

    twins("cache", kernel, "core 1 writes there", cores=2)


READS = {
    "GetValue": lambda y: ac.GetValue(y, 0),
    "DataCopy": lambda y: ac.DataCopy(empty(8, F32), y, 8),
    "ReadGmByPassDCache": lambda y: ac.ReadGmByPassDCache(y.address, I32),
}


@pytest.mark.parametrize("read", READS)
@pytest.mark.parametrize("writer", [0, 1])
def test_a_store_is_flushed_before_the_rendezvous_that_publishes_it(read, writer):
    def kernel(x, y, faulty):
        writes = ac.GetBlockIdx() == writer
        if writes:
            ac.SetValue(x, 0, 1)
            if not faulty:
                flush(x[15])
        ac.SyncAll()
        yield
        flush(x) if writes else READS[read](x)

    fault = twins("cache", kernel, "before the SyncAll", cores=2)
    assert (fault.call.name, others(fault)) == (read, [("SetValue", writer)])


@pytest.mark.parametrize("read", ["DataCopy", "ReadGmByPassDCache"])
@pytest.mark.parametrize("wrong", [(16, "CACHELINE_OUT"), (0, "CACHELINE_UB")])
def test_a_core_flushes_the_right_line_before_it_reads_round_its_cache(read, wrong):
    def kernel(x, y, faulty):
        ac.SetValue(x, 0, 1)
        assert ac.GetValue(x, 0) == 1
        index, target = wrong if faulty else (0, "CACHELINE_ALL")
        flush(x[index], "SINGLE_CACHE_LINE", target)
        order("S_MTE2")
        READS[read](x)

    twins("cache", kernel, "has stored but not flushed")


@pytest.mark.parametrize("reader", [0, 1])
@pytest.mark.parametrize("by_copy", [False, True])
def test_a_line_that_was_loaded_before_another_core_wrote_is_stale(reader, by_copy):
    def kernel(x, y, faulty):
        reads = ac.GetBlockIdx() == reader
        if reads:
            ac.GetValue(x, 0 if faulty else 16)
        elif by_copy:
            copy_out(x[8], 8)
        else:
            ac.SetValue(x, 8, 1)
            flush(x)
        ac.SyncAll()
        yield
        if reads:
            ac.GetValue(x, 1)
            ac.GetValue(x, 8)

    fault = twins("cache", kernel, "may read old bytes", cores=2)
    assert [core for _, core in others(fault)] == [1 - reader, reader]
    assert fault.offset == 32


def test_a_bypassing_read_sees_the_cores_own_copy():
    def kernel(x, y, faulty):
        ac.GetValue(x, 0)
        order("S_MTE3")
        copy_out(x, 128)
        order("MTE3_S")
        READS["GetValue" if faulty else "ReadGmByPassDCache"](x)

    twins("cache", kernel, "its own copy")


def test_a_barrier_keeps_a_bypassing_write_behind_a_flush():
    def kernel(x, y, faulty):
        ac.SetValue(y, 0, 1)
        flush(y)
        if not faulty:
            ac.DataSyncBarrier("DDR")
        ac.WriteGmByPassDCache(y.address, I32, 2)

    fault = twins("cache", kernel, "DataSyncBarrier<MemDsbT::DDR>")
    assert others(fault) == [("DataCacheCleanAndInvalid", 0)]


def test_the_same_bytes_with_no_rendezvous_are_only_a_race():
    def kernel(x, y, faulty):
        ac.SetValue(y, 0, ac.GetBlockIdx())

    assert launch(kernel, True, cores=3).checks == ["core-race"]


@pytest.mark.parametrize("dtype", ["int8", "uint16", "int32", "uint64"])
def test_the_bypassing_calls_move_integers(dtype):
    dtype = np.dtype(dtype)
    value = np.iinfo(dtype).min or np.iinfo(dtype).max

    def kernel(y):
        ac.WriteGmByPassDCache(y[1].address, dtype, value)
        return ac.ReadGmByPassDCache(y[1].address, dtype)

    result = emulate(kernel, (2, dtype))
    assert (result.checks, result.returned) == ([], value)
    assert result.outputs[0].tolist() == [None, value]


def test_the_work_grows_linearly_with_the_accesses():
    def lines_run(count):
        def kernel(y):
            for index in range(count):
                ac.SetValue(y, 32 * index, 1)
                if index % 2:
                    flush(y[32 * index])
                ac.DataCopy(y[32 * index + 16], tile := holding(np.ones(8, F32)), 8)
                ac.SyncAll()
                yield
                ac.DataCopy(tile, y[32 * index + 16], 8)
                ac.DestroyPipe()
                ac.TPipe()

        def trace(frame, event, argument):
            total[0] += 1
            return trace if "cache" in frame.f_code.co_filename else None

        total, earlier = [0], sys.gettrace()
        sys.settrace(trace)
        try:
            assert emulate(kernel, (32 * count, F32)).checks == []
        finally:
            sys.settrace(earlier)
        return total[0]

    assert lines_run(400) < 4.4 * lines_run(100)
