"""The memory-based calls that only the 950 has, and the CTRL register."""

import itertools
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kernels_py import ascendc as ac
from kernels_py.ascendc.control import GetCtrlSpr, ResetCtrlSpr, SetCtrlSpr
from kernels_py.ascendc.loop_mode import LoopModeParams, ResetLoopModePara, SetLoopModePara
from kernels_py.ascendc.vector.interleave import DeInterleave, Interleave
from kernels_py.core.dtypes import I8, I16, I32, I64, U8
from support.emulated import computed, contents, empty, emulate, holding
from support.scalar_model import numbers, sample, seeded


def dealt(call, sources, count):
    def kernel():
        targets = [empty(len(sources[0]), sources[0].dtype) for _ in "ab"]
        call(*targets, *map(holding, sources), count)
        return [numbers(contents(target)) for target in targets]

    return computed(kernel, chip="950")


def test_the_documented_interleave(shared):
    vectors = json.loads((shared / "data/doc_vectors.json").read_text())
    (vector,) = [each for each in vectors if each["api"] == "Interleave"]
    sources = [np.array(vector["inputs"][name], vector["dtype"]) for name in ("src0", "src1")]
    first, second = dealt(Interleave, sources, vector["args"]["count"])
    assert first + second == vector["expected"]


@settings(max_examples=25)
@given(st.sampled_from([I8, I16, I32, I64]), st.integers(1, 150))
def test_interleaving(dtype, pairs):
    count, rest = 2 * pairs, [None] * (300 - 2 * pairs)
    sources = [sample(seeded(name), dtype, 300) for name in "ab"]
    a, b = (numbers(source)[:count] for source in sources)
    woven = [x for pair in zip(a, b, strict=True) for x in pair]
    assert dealt(Interleave, sources, count) == [woven[:count] + rest, woven[count:] + rest]
    assert dealt(DeInterleave, sources, count) == [(a + b)[odd::2] + rest for odd in (0, 1)]
    halves = [a[odd::2] + [None] * pairs + rest for odd in (0, 1)]
    assert dealt(DeInterleave, sources[:1], count) == halves


@pytest.mark.parametrize(
    ("chip", "count", "in_place", "checks"),
    [
        ("950", 8, False, []),
        ("950", 7, False, ["range"]),
        ("910b", 8, False, ["range"]),
        ("950", 8, True, ["overlap"]),
        ("950", 10, False, ["bounds", "overlap"]),
    ],
)
def test_what_interleaving_refuses(chip, count, in_place, checks):
    def kernel():
        tensors = [holding(np.zeros(8, I32)) for _ in range(4)]
        DeInterleave(tensors[2 * in_place], *tensors[1:], count)

    assert emulate(kernel, chip=chip).checks == checks


@settings(max_examples=25)
@given(
    st.integers(1, 3), st.integers(1, 3), st.integers(1, 40), st.integers(0, 50), st.integers(0, 99)
)
def test_loop_mode_repeats_copies_both_ways(inner, outer, length, near, far):
    memory = sample(seeded(), U8, 400)
    burst = ac.DataCopyExtParams(1, length)

    def kernel(source, target):
        local = empty(64 * 9, U8)
        SetLoopModePara(LoopModeParams(inner, outer, near, 64, far, 192), "OUT_TO_UB")
        SetLoopModePara(LoopModeParams(inner, outer, 64, length, 192, inner * length), "UB_TO_OUT")
        ac.DataCopyPad(local, source, burst, ac.DataCopyPadExtParams())
        ac.PipeBarrier("PIPE_ALL")
        ac.DataCopyPad(target, local, burst)
        ResetLoopModePara("UB_TO_OUT")
        ac.DataCopyPad(target[inner * outer * length], local, burst)

    launch = emulate(kernel, memory, ((inner * outer + 1) * length, U8), chip="950")
    turns = [*itertools.product(range(outer), range(inner)), (0, 0)]
    want = [memory[o * far + i * near + at] for o, i in turns for at in range(length)]
    assert (launch.checks, numbers(launch.outputs[1])) == ([], want)


@pytest.mark.parametrize(
    ("loops", "checks"),
    [
        ((2, 1, 0, 32, 0, 0), []),
        ((2, 1, 0, 48, 0, 0), ["alignment"]),
        ((2, 1, 0, 0, 0, 0), ["race"]),
        ((2**20, 2**20, 0, 0, 0, 0), ["overlap"]),
        ((2**21, 1, 0, 32, 0, 0), ["range"]),
        ((3, 1, 0, 32, 0, 0), ["bounds"]),
    ],
)
def test_what_loop_mode_refuses(loops, checks):
    def kernel(source):
        SetLoopModePara(LoopModeParams(*loops), "OUT_TO_UB")
        ac.DataCopy(empty(64, U8), source, 32)

    assert emulate(kernel, np.zeros(32, U8), chip="950").checks == checks


def test_a_new_pipe_resets_every_control_bit_but_that_of_overflow():
    def kernel():
        def bits():
            return [GetCtrlSpr(bit, bit) for bit in (48, 53, 60)]

        seen = [bits()]
        ResetCtrlSpr(48, 48), SetCtrlSpr(53, 53, 1), SetCtrlSpr(60, 60, 0)
        seen.append(bits())
        ac.TPipe()
        return [*seen, bits()]

    assert computed(kernel, chip="950") == [[1, 0, 1], [0, 1, 0], [0, 0, 1]]


@pytest.mark.parametrize(
    ("chip", "bit", "value"), [("910b", 60, 0), ("950", 47, 0), ("950", 60, 2)]
)
def test_a_control_bit_that_cannot_be_set(chip, bit, value):
    assert emulate(lambda: SetCtrlSpr(bit, bit, value), chip=chip).checks == ["range"]


@pytest.mark.parametrize("call", [GetCtrlSpr, ResetCtrlSpr])
def test_a_control_bit_that_does_not_exist(call):
    assert emulate(lambda: call(-1, -1), chip="950").checks == ["range"]
