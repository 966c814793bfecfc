"""A known defect excuses only its own symptom, and nothing once it is mended."""

import json

import pytest

from ascdiff.spec.kernel import source_hash
from support import chain
from support.chain import fuzz, new, plant
from support.command_line import ascdiff, ascdiff_json
from support.fuzzing import require_compiler

SOURCE = """#include "kernel_operator.h"
extern "C" __global__ __aicore__ void count(GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    const int32_t n = *(__gm__ int32_t*)tiling;
    for (int32_t i = 0; i < n; ++i) ((__gm__ int32_t*)y)[i] = i % 4;
}
"""
SPEC = """
import numpy as np
from hypothesis import strategies as st
import ascdiff
from kernels_py import ascendc as ac

def port(y, workspace, tiling, variant):
    for i in range(tiling[0]):
        ac.write_pointer(y + 4 * i, 4, i % 4)

@ascdiff.kernel(
    source="count.cpp", port=port, chip="910b", cases={"n": st.integers(1, 9)},
    originals=[ascdiff.Original("here", "count.cpp", [HASH])],
    known=[ascdiff.Known(name="wraps", summary="", checks=["mismatch"], when=lambda c: c["n"] > 4)],
)
def count(data, n):
    return ascdiff.Launch(inputs=[], expect=[np.arange(n, dtype="i4")], tiling=bytes([n, 0, 0, 0]))
"""


def test_a_users_defect_is_held_to_its_fixture(tmp_path):
    plant(factor=100)
    assert fuzz("listed", tmp_path)[0] == fuzz("listed", tmp_path)[0] == 0
    plant(zero=100)
    status, output = fuzz("listed", tmp_path)
    assert (status, [each["unlike"] for each in new(output)]) == (1, ["listed"])
    assert "fails differently" in output["kernels"]["listed"]["mended"]["listed"]


def test_a_users_defect_excuses_nothing_once_it_is_mended(tmp_path):
    plant(factor=100)
    assert fuzz("listed", tmp_path)[0] == 0
    plant()
    status, output = fuzz("listed", tmp_path)
    assert status == 0 and output["kernels"]["listed"]["mended"]["listed"].endswith(": fixed")
    plant(factor=150)
    status, output = fuzz("listed", tmp_path, "-j", 2)
    assert (status, [each["case"]["n"] for each in new(output)]) == (1, [150])


def test_a_replay_tells_other_wrong_values_from_the_recorded_ones(tmp_path):
    plant(factor=100)
    fuzz("listed", tmp_path)
    plant(zero=100)
    _, output = ascdiff_json("replay", tmp_path / "fixtures", "--spec", chain.SPEC)
    assert [each["verdict"] for each in output["fixtures"]] == ["fails differently"]


@pytest.mark.parametrize(("fault", "status"), [("factor", 0), ("zero", 1)])
def test_a_defect_that_says_what_it_gives_needs_no_fixture(fault, status, tmp_path):
    plant(**{fault: 100})
    assert fuzz("described", tmp_path)[0] == status


@pytest.mark.parametrize(
    ("value", "smallest_new", "replayed"),
    [
        ("i & 3", None, "still fails as recorded"),
        ("i", None, "fixed"),
        ("i < 6 ? i : 77", 7, "fixed"),
        ("i < 4 ? i : -1", 5, "fails differently"),
        ("n > 6 ? 0 : i % 4", 7, "still fails as recorded"),
    ],
)
def test_a_defect_of_an_edited_original_is_held_to_its_port(
    value, smallest_new, replayed, tmp_path
):
    require_compiler()
    source, spec = tmp_path / "count.cpp", tmp_path / "spec.py"
    source.write_text(SOURCE)
    spec.write_text(SPEC.replace("HASH", repr(source_hash(source))))
    common = ["--sources", tmp_path, "--backend", "source", "--json"]

    def fuzzed(out):
        result = ascdiff("fuzz", spec, "--max-examples", 40, "--seed", 1, "--out", out, *common)
        return [each["case"]["n"] for each in new(json.loads(result.stdout))]

    assert fuzzed(tmp_path / "before") == []
    source.write_text(SOURCE.replace("i % 4", value))
    assert fuzzed(tmp_path / "after") == [smallest_new] * bool(smallest_new)
    result = ascdiff("replay", tmp_path / "before/fixtures", "--spec", spec, *common)
    assert [each["verdict"] for each in json.loads(result.stdout)["fixtures"]] == [replayed]


def test_a_known_read_does_not_excuse_a_write_or_adopt_it(tmp_path):
    plant(**{"over-read": 1})
    assert fuzz("overruns", tmp_path)[0] == fuzz("overruns", tmp_path)[0] == 0
    plant(whole_blocks=1)
    for _ in range(2):
        assert [each["writes"] for each in new(fuzz("overruns", tmp_path)[1])] == [True]


def test_a_defect_with_a_read_and_a_write_keeps_both(tmp_path):
    plant(whole_blocks=150, **{"over-read": 1})
    assert fuzz("overruns", tmp_path)[0] == fuzz("overruns", tmp_path)[0] == 0


def test_an_edit_that_leaves_the_wrong_values_alone_is_harmless(tmp_path):
    plant(factor=100)
    fuzz("listed", tmp_path)
    plant(factor=100, harmless=1)
    assert fuzz("listed", tmp_path)[0] == 0


def test_a_fixture_of_format_1_holds_a_defect_to_the_value_in_its_message(tmp_path):
    plant(factor=100)
    fuzz("listed", tmp_path)
    [path] = (tmp_path / "fixtures").iterdir()
    fixture = json.loads(path.read_text()) | {"format": 1}
    for field in ("got", "count", "symptoms"):
        del fixture["seen"][field]
    path.write_text(json.dumps(fixture))
    plant(zero=100)
    assert fuzz("listed", tmp_path)[0] == 1
