"""A case that is too large to hold runs on addresses alone, under `run` and `replay` too."""

import json
from random import Random

import numpy as np
import pytest

from ascdiff.case.huge import prepare_any_size
from ascdiff.case.layout import Buffer
from ascdiff.common.errors import TooLarge
from ascdiff.run.lookup import load_kernel
from ascdiff.spec.blank import Blank
from kernels_py import ascendc as ac
from kernels_py import machine
from kernels_py.core.chips import ASCEND_910B
from kernels_py.core.dtypes import I8
from kernels_py.core.global_memory import GlobalMemory
from support.command_line import ascdiff, ascdiff_json
from support.huge_specs import SPEC, line_of

PAST_31, PAST_32 = 2**31 + 2**20, 2**32 + 2**20


def run(total=PAST_31, **case):
    return ascdiff_json("run", SPEC, "--case", json.dumps({"total": total, **case}))


def test_a_right_kernel_passes_and_says_that_values_were_not_checked():
    result = ascdiff("run", SPEC, "--case", json.dumps({"total": PAST_31}), "--backend", "emulator")
    assert result.exit_code == 0
    assert "values were not checked" in result.stdout and "agrees" not in result.stdout


@pytest.mark.parametrize(
    ("total", "mistake", "check", "line", "text"),
    [
        (PAST_31, "signed", "bounds", "load", "before its start"),
        (PAST_32, "unsigned", "core-race", "store", "core 47 writes bytes that core 0 writes"),
        (PAST_32, "endless", "core-race", "store", "core 47 writes bytes that core 0 writes"),
        (PAST_31, "short", "unwritten", "store", "has 1 of 2,148,532,224 elements never stored"),
        (PAST_31, "no flag", "race", "load", "pipe MTE2 writes bytes that pipe MTE3"),
        (PAST_31, "half asked", "unwritten", "count", "count has 1 of 48 elements never stored"),
        (PAST_31, "no count", "unwritten", "count", "count has 1 of 48 elements never stored"),
    ],
)
def test_a_fault_has_its_line(total, mistake, check, line, text):
    status, output = run(total, mistake=mistake)
    [finding] = output["findings"]
    assert (status, finding["check"], finding["line"]) == (1, check, line_of(line))
    assert text in finding["message"]
    assert all(each["step"]["line"] for each in finding["related"])
    assert bool(finding["related"]) == check.endswith("race")


@pytest.mark.parametrize(
    ("mistake", "reason"),
    [
        ("branches", "may depend on values"),
        ("reads one", "scalar code or threads"),
        ("small tiles", "too many calls"),
        ("same sum", "only the values can tell"),
    ],
)
def test_what_needs_values_or_too_many_calls_is_neither_passed_nor_blamed(mistake, reason):
    case = json.dumps({"total": PAST_31, "mistake": mistake})
    result = ascdiff("run", SPEC, "--case", case, "--backend", "emulator")
    assert result.exit_code == 3
    assert reason in " ".join(result.output.split())


def test_an_output_that_the_case_does_not_ask_for_may_be_left_unstored():
    assert run(mistake="unasked")[0] == 0


def test_a_campaign_that_draws_no_huge_case_says_so(tmp_path):
    options = "--huge", "--max-examples", 2, "--backend", "emulator", "--out", tmp_path
    result = ascdiff("fuzz", "concat", *options)
    assert "no case ran on addresses alone; the campaign reached none" in result.stdout


def test_it_cannot_be_saved_or_traced():
    result = ascdiff("run", SPEC, "--case", json.dumps({"total": PAST_31}), "--trace")
    assert result.exit_code == 2 and "addresses alone" in result.output


@pytest.mark.parametrize("mistake", ["own array", "sorted"])
def test_a_spec_that_needs_real_tensors_is_refused(mistake):
    with pytest.raises(TooLarge, match=r"limit is 2 GiB. Nor can it run on addresses alone"):
        prepare_any_size(load_kernel(SPEC), {"total": PAST_31, "mistake": mistake})


@pytest.mark.parametrize(
    "reference",
    [
        lambda x: np.maximum(x * 2.5, np.ones(5, "f8")) > -x,
        lambda x: x.astype("i2")[1:, ..., None, ::2].T,
        lambda x: x.reshape(-1, 4).sum(axis=0, dtype="f8"),
        lambda x: np.max(x, axis=(0, 2), keepdims=True) - x.mean(),
    ],
)
def test_a_blank_gives_the_shape_and_dtype_that_numpy_does(reference):
    real, blank = reference(np.ones((4, 3, 5), "f2")), reference(Blank((4, 3, 5), "f2"))
    assert (blank.shape, blank.dtype) == (real.shape, real.dtype)


def random_copies(seed, is_blank):
    """Whether there is a race, and else the first byte that is left unwritten."""
    memory = GlobalMemory([Buffer("y", 4096, is_blank=is_blank)])
    y = ac.GlobalTensor.at(memory.buffers[0].address, I8)

    def program(core):
        random = Random(4 * seed + core.index)
        tiles = [ac.InitBuffer(512).viewed(I8) for _ in range(4)]
        for tile in tiles:
            start = 1024 * core.index + 128 * random.choice((0, 0, 0, 1, 2, 3, 4, 5, 6))
            shape = ac.DataCopyParams(random.choice((1, 2)), 4, 0, random.choice((0, 4)))
            if random.random() < 0.3:
                ac.DataCopy(tile, y[start], shape)
            else:
                ac.DataCopy(y[start], tile, shape)
            if barrier := random.choice(("PIPE_ALL",) * 3 + ("PIPE_MTE3", None)):
                ac.PipeBarrier(barrier)

    run = machine.launch(program, memory, ASCEND_910B, 3)
    if run.faults:
        return "race" if run.faults[0].check.endswith("race") else run.faults[0].check
    if is_blank:
        return run.stored["y"].first_hole(), run.stored["y"].whole_elements(4096, 1)
    is_written = memory.buffers[0].validity() != 2
    return int(is_written.argmin()), int(is_written.sum())


def test_races_and_holes_are_the_same_as_with_real_bytes():
    verdicts = [random_copies(seed, False) for seed in range(200)]
    assert verdicts == [random_copies(seed, True) for seed in range(200)]
    assert 40 < verdicts.count("race") < 160
