import numpy as np
import pytest

from kernels_py import ascendc as ac
from kernels_py import machine
from support.emulated import computed
from support.scalar_model import CHIPS
from support.twins import COUNT, F32, launch, twins

TILE = 4 * COUNT


@pytest.mark.parametrize(("chip", "after_reset"), [("910b", 0), ("950", 32)])
def test_where_pools_put_their_buffers(chip, after_reset):
    def kernel():
        ac.TPipe()
        ac.InitBuffer(32)
        outer = ac.InitBufPool(4, 250)
        first = ac.InitPoolBuffer(outer, 33)
        inner = ac.InitBufPool(2, 64, outer)
        twin = ac.InitBufPool(2, 32, outer, inner)
        tensors = [first, *[ac.InitPoolBuffer(pool, 32) for pool in (inner, twin, twin, outer)]]
        ac.ResetPool(outer)
        return [each.address for each in (*tensors, ac.InitBuffer(32), ac.InitPoolBuffer(outer, 1))]

    assert computed(kernel, chip=chip) == [32, 96, 96, 128, 160, 288, after_reset]


def stage(pool, x, y):
    loads = ac.InitPoolQueue(pool, "GM", "VECIN", 1, 1, TILE)
    stores = ac.InitPoolQueue(pool, "VECOUT", "GM", 1, 1, TILE)
    tile = ac.AllocTensor(loads, F32)
    ac.DataCopy(tile, x, COUNT // 2)
    ac.EnQue(loads, tile)
    tile, result = ac.DeQue(loads, F32), ac.AllocTensor(stores, F32)
    ac.Adds(result, tile, 1, COUNT // 2)
    ac.FreeTensor(loads, tile)
    ac.EnQue(stores, result)
    ac.DataCopy(y, ac.DeQue(stores, F32), COUNT // 2)
    ac.FreeTensor(stores, result)


@pytest.mark.parametrize("chip", CHIPS)
def test_pools_that_share_bytes_need_a_reset_between_them(chip):
    def kernel(x, y, faulty):
        ac.TPipe()
        first = ac.InitBufPool(4, 2 * TILE)
        second = ac.InitBufPool(4, 2 * TILE, None, first)
        stage(first, x, y)
        if not faulty:
            ac.ResetPool(first)
        stage(second, x[COUNT // 2], y[COUNT // 2])
        ac.DestroyPool(first)
        ac.DestroyPool(second)

    clean = launch(kernel, False, chip=chip)
    assert (clean.checks, clean.outputs[1].tolist()) == ([], list(range(1, COUNT + 1)))
    assert set(launch(kernel, True, chip=chip).checks) == {"race"}


@pytest.mark.parametrize(
    ("check", "saying", "use"),
    [
        ("bounds", "that has 64", lambda pool, more: ac.InitPoolBuffer(pool, 64 + more)),
        ("bounds", "that has 64", lambda pool, more: ac.InitBufPool(1, 64 + more, pool)),
        ("bounds", "that has 64", lambda pool, more: ac.InitBufPool(1, 64 + more, None, pool)),
        (
            "range",
            "of buffers",
            lambda pool, more: [ac.InitPoolBuffer(pool, 0) for _ in range(2 + more)],
        ),
        ("sync", "no memory", lambda pool, more: ac.InitPoolBuffer(pool - more, 32)),
    ],
)
def test_a_misused_pool(check, saying, use):
    twins(check, lambda x, y, faulty: use(ac.InitBufPool(2, 64), faulty), saying)


def test_a_pointer_into_shared_bytes_belongs_to_the_buffer_that_reaches_furthest():
    def kernel():
        wide = ac.InitBufPool(4, 256)
        narrow = ac.InitBufPool(4, 256, None, wide)
        ac.InitPoolBuffer(wide, 256)
        ac.InitPoolBuffer(narrow, 32)
        ac.write_pointer(machine.running.core.ub.base + 128, 4, 7)

    computed(kernel)


@pytest.mark.parametrize(("chip", "end"), [("910b", 196_480), ("950", 253_952)])
def test_the_stack_buffer_is_all_that_is_left(chip, end):
    def kernel(x, y, faulty):
        ac.TPipe()
        ac.InitBuffer(end - 64)
        stack = ac.PopStackBuffer().viewed(F32)
        assert (stack.address, stack.size, ac.PopStackBuffer().address) == (end - 64, 16, end - 64)
        ac.Duplicate(stack, 0, 16 + faulty)

    twins("bounds", kernel, "the stack buffer", chip=chip)


def test_nothing_is_left_to_pop():
    def kernel(x, y, faulty):
        ac.TPipe()
        ac.InitBuffer(253_952 - 32 * (not faulty))
        ac.PopStackBuffer()

    twins("bounds", kernel, "nothing to pop", chip="950")


def test_what_is_popped_with_no_pipe_may_not_be_used():
    def kernel(x, y, faulty):
        stack = ac.PopStackBuffer().viewed(F32)
        if faulty:
            ac.DataCopy(stack, x, 8)

    twins("bounds", kernel, "with no TPipe", chip="950")


def test_what_a_queue_says_of_itself():
    def kernel():
        queue, answers = ac.InitQueue("GM", "VECIN", 2, 2, 32), []
        for _ in range(2):
            ac.EnQue(queue, ac.AllocTensor(queue, F32))
            answers += [ac.GetTensorCountInQue(queue), ac.HasIdleBuffer(queue)]
        for _ in range(2):
            ac.FreeTensor(queue, ac.DeQue(queue, F32))
        answers.append(ac.FetchEventID("V_MTE2"))
        ac.FreeAllEvent(queue)
        return [*answers, ac.FetchEventID("V_MTE2")]

    assert computed(kernel) == [1, True, 2, False, 2, 0]


def test_the_system_cycle_rises():
    assert np.diff(computed(lambda: [ac.GetSystemCycle(), ac.GetSystemCycle()])) > 0


def test_the_reserved_memory_is_there_for_who_asks_where_it_starts():
    def kernel(x, y, faulty):
        ac.InitBuffer(32)
        start = 253_952 if faulty else ac.GetRuntimeUBSize()
        ac.write_pointer(machine.running.core.ub.base + start, 4, 7)

    twins("bounds", kernel, "past its end", chip="950")
