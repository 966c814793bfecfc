"""The lifetimes of a queue's tensors, and of a TPipe."""

import pytest

from kernels_py import ascendc as ac
from kernels_py.ascendc import reg
from support.emulated import empty
from support.twins import F32, launch, twins

CHIPS = pytest.mark.parametrize("chip", ["910b", "950"])


def only_noted(kernel, words, **options):
    clean, bent = (launch(kernel, faulty, **options) for faulty in (False, True))
    assert (clean.checks, clean.notes, bent.checks) == ([], [], [])
    [note] = bent.notes
    assert words in note


def filled_queue(depth=1):
    ac.TPipe()
    queue = ac.InitQueue("GM", "VECIN", depth, 1, 256)
    tile = ac.AllocTensor(queue, F32)
    ac.Duplicate(tile, 1, 64)
    ac.PipeBarrier("PIPE_ALL")
    return queue, tile


def by_registers(tile):
    result = empty(64, F32)
    with reg.scope():
        loaded = reg.LoadAlign(F32, tile.address, 0, "DIST_NORM")
        reg.StoreAlign(F32, result.address, loaded, 0, reg.CreateMask(F32), "DIST_NORM")


@pytest.mark.parametrize(
    "use",
    [
        lambda tile: ac.Abs(empty(8, F32), tile[8], 8),
        lambda tile: ac.Duplicate(tile, 0, 8),
        lambda tile: ac.GetValue(tile, 0),
        by_registers,
    ],
)
def test_a_use_after_free_is_noted(use):
    def kernel(x, y, faulty):
        queue, tile = filled_queue()
        ac.FreeTensor(queue, tile)
        if not faulty:
            tile = ac.AllocTensor(queue, F32)
        use(tile)

    only_noted(kernel, "used after FreeTensor", chip="950")


@CHIPS
@pytest.mark.parametrize("end", [ac.DestroyPipe, ac.ResetPipe])
def test_a_tensor_that_is_never_freed_is_noted(chip, end):
    def kernel(x, y, faulty):
        queue, tile = filled_queue()
        if not faulty:
            ac.FreeTensor(queue, tile)
        end()

    only_noted(kernel, "still allocated", chip=chip)


def test_a_tensor_that_is_left_queued_is_noted_where_it_leaves_no_flag():
    def kernel(x, y, faulty):
        queue, tile = filled_queue()
        ac.EnQue(queue, tile)
        if not faulty:
            ac.FreeTensor(queue, ac.DeQue(queue, F32))
        ac.DestroyPipe()

    only_noted(kernel, "still in its queue", chip="950")


@CHIPS
def test_a_tensor_is_dequeued_before_it_is_queued_again(chip):
    def kernel(x, y, faulty):
        queue, tile = filled_queue(depth=2)
        ac.EnQue(queue, tile)
        if not faulty:
            ac.DeQue(queue, F32)
        ac.EnQue(queue, tile)
        ac.DeQue(queue, F32)

    twins("sync", kernel, "already in VECIN queue 0", chip=chip)


def test_a_second_live_pipe_is_noted():
    def kernel(x, y, faulty):
        ac.TPipe()
        if not faulty:
            ac.DestroyPipe()
        ac.TPipe()

    only_noted(kernel, "a second TPipe")
