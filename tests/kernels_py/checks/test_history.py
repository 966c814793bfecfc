"""The race check's shortcuts, against a model that keeps every access and every ordering."""

from itertools import permutations
from unittest.mock import patch

from hypothesis import example, given, settings
from hypothesis import strategies as st

from kernels_py import machine
from kernels_py.checks import race
from kernels_py.checks.history import History
from kernels_py.core.chips import ASCEND_910B
from kernels_py.core.global_memory import GlobalMemory
from kernels_py.core.pipes import MTE2, MTE3, PIPES, Pipes, S
from kernels_py.core.regions import Region, strided
from kernels_py.core.unified_buffer import UnifiedBuffer

UB = UnifiedBuffer(4096)
BUFFER = UB.buffers[UB.allocate("buffer", 0, 4096, 0)]
regions = st.builds(
    lambda start, length, axes: strided(BUFFER, start, length, *axes),
    st.integers(0, 200),
    st.integers(1, 40),
    st.lists(st.tuples(st.integers(1, 4), st.integers(0, 64)), max_size=2),
)


def bytes_of(region):
    return set(region.addresses().tolist())


@settings(max_examples=200, derandomize=True, deadline=None)
@given(regions, regions)
def test_regions_agree_with_their_addresses(first, second):
    assert first.first_shared(second) == min(bytes_of(first) & bytes_of(second), default=None)
    assert first.pattern() == sum(1 << place - first.start for place in bytes_of(first))
    assert first.covers_a_byte_twice() == (len(bytes_of(first)) < first.nbytes)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.tuples(regions, st.booleans(), regions, st.integers(0, 6)), max_size=15))
def test_a_history_knows_which_bytes_were_touched_since(steps):
    first = strided(BUFFER, 300, 8)
    history, accesses, epoch = History(0, True, first, 1), [(bytes_of(first), 1)], 1
    for region, new_epoch, asked, since in steps:
        epoch += new_epoch
        with patch("kernels_py.checks.history._MOST_RECENT", 4):
            history.add(region, epoch)
        accesses.append((bytes_of(region), epoch))
        touched = any(when > since and place & bytes_of(asked) for place, when in accesses)
        assert history.touched_since(since, asked) == touched


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*permutations(PIPES, 2), *PIPES]), max_size=12))
def test_clocks_agree_with_sets_of_finished_work(steps):
    pipes, work = Pipes(vector_in_order=False), []
    finished = {pipe: set() for pipe in PIPES}
    for step in steps:
        if step in PIPES:
            work.append((step, pipes.epoch))
            continue
        source, target = step
        pipes.wait(target, pipes.signal(source))
        own = {number for number, (pipe, _) in enumerate(work) if pipe == source}
        covered = finished[source] | own
        for waiter in PIPES if target == S else [target]:
            finished[waiter] |= covered
    for number, (pipe, epoch) in enumerate(work):
        for later in PIPES:
            ordered = number in finished[later] or pipe == later == S
            assert (epoch <= pipes.known[later][pipe]) == ordered


flags = st.sampled_from(list(permutations(PIPES, 2)))
copies = st.tuples(
    st.sampled_from([MTE2, MTE3]), st.booleans(), st.integers(0, 2), st.sampled_from([0, 32])
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(copies | st.sampled_from([MTE2, MTE3]) | flags, max_size=14))
@example([(MTE2, True, 0, 0), (MTE3, True, 0, 32), MTE2, (MTE2, True, 0, 32)])
def test_accesses_that_are_only_listed_still_race_with_later_ones(steps):
    """Each step is an access, a barrier on a pipe, or a flag. The third buffer overlaps both."""
    expected = []

    def program(core):
        buffers, earlier = {}, []
        for step in steps:
            if isinstance(step, int):
                core.pipes.barrier(step)
            elif len(step) == 2:
                core.pipes.wait(step[1], core.pipes.signal(step[0]))
            else:
                pipe, writes, number, offset = step
                if number not in buffers:
                    start = (0, 64, 32)[number]
                    buffers[number] = core.ub.buffers[core.ub.allocate("", start, start + 64, 0)]
                start = buffers[number].start + offset
                known = core.pipes.known[pipe]
                if any(
                    place == start and (writes or wrote) and epoch > known[other]
                    for other, wrote, place, epoch in earlier
                ):
                    expected.append("race")
                earlier.append((pipe, writes, start, core.pipes.epoch))
                region = Region(buffers[number], start, start + 32)
                core.access(pipe, *(((), region) if writes else ((region,), None)))
                assert not expected

    with patch.object(race, "_MOST_LISTED", 3):
        run = machine.launch(program, GlobalMemory([]), ASCEND_910B, 1)
    assert [fault.check for fault in run.faults] == expected
