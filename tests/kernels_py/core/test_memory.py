"""Validity's short form, against a model that always has a value for each byte."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from ascdiff.case.layout import Buffer
from kernels_py.core.global_memory import GlobalMemory
from kernels_py.core.regions import Region, strided
from kernels_py.core.unified_buffer import UnifiedBuffer
from kernels_py.core.validity import DEFINED, UNDEFINED, UNWRITTEN

SIZE = 64
UB = UnifiedBuffer(4 * SIZE)
# Few distinct places, so that a store often starts just where the last one ended.
runs = st.tuples(st.sampled_from([0, 0, 0, 8, 16, 24]), st.sampled_from([8, 16]), st.integers(1, 2))
stores = st.tuples(runs, st.sampled_from([DEFINED, DEFINED, DEFINED, UNDEFINED]))


def region_of(buffer, run):
    offset, length, count = run
    return strided(buffer, buffer.start + offset, length, (count, length + 8))


def store(region, state, model):
    blank = np.zeros(region.nbytes, np.uint8)
    region.write(blank, None if state == DEFINED else blank)
    model[region.addresses()] = state


def assert_agrees(region, model):
    expected = model[region.addresses()] == DEFINED
    defined = region.defined()
    assert expected.all() if defined is None else defined.tolist() == expected.tolist()


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 3), stores, st.none() | runs), max_size=8))
def test_local_buffers_even_where_they_share_bytes(steps):
    UB.clear()
    model, buffers = np.full(UB.size, UNDEFINED), {}
    for number, (run, state), asked in steps:
        if number not in buffers:
            start = (0, SIZE, 3 * SIZE, SIZE // 2)[number]
            buffers[number] = UB.buffers[UB.allocate("buffer", start, start + SIZE, 0)]
        store(region_of(buffers[number], run), state, model)
        if asked:
            assert_agrees(region_of(buffers[number], asked), model)
    for buffer in buffers.values():
        assert_agrees(Region(buffer, buffer.start, buffer.end), model)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.booleans(), st.lists(st.tuples(stores, st.none() | runs), max_size=8))
def test_a_global_buffer_tells_unwritten_from_undefined(is_input, steps):
    initial = np.zeros(SIZE, np.uint8) if is_input else None
    (buffer,) = GlobalMemory([Buffer("tensor", SIZE, initial)]).buffers
    model = np.full(SIZE, DEFINED if is_input else UNWRITTEN)
    for (run, state), asked in steps:
        store(region_of(buffer, run), state, model)
        if asked:
            assert_agrees(region_of(buffer, asked), model)
    validity = buffer.validity()
    assert (model == DEFINED).all() if validity is None else validity.tolist() == model.tolist()


def test_a_later_launch_leaves_alone_the_outputs_that_are_still_held():
    def contents_after_launch(value):
        return (
            GlobalMemory([Buffer("y", SIZE, np.full(SIZE, value, np.uint8))]).buffers[0].contents()
        )

    contents_after_launch(0)
    held = [contents_after_launch(value).view(np.uint16)[1:] for value in (1, 2, 3)]
    assert [set(each.tolist()) for each in held] == [{0x101}, {0x202}, {0x303}]
