"""Small kernels that are wrong, or that no case checks. None may pass or mislead."""

import json
from pathlib import Path

import pytest

from support.command_line import ascdiff
from support.fuzzing import require_compiler

CASES = Path(__file__).with_name("pass")
SEEDS = range(1, 6)


def outcome(*arguments):
    require_compiler()
    result = ascdiff(*arguments, "--json")
    output = json.loads(result.stdout)
    return result.exit_code, [each for each in output["findings"] if not each["known"]], output


def fuzz(spec, seed, tmp_path):
    return outcome("fuzz", CASES / spec, "--max-examples", 200, "--seed", seed, "--out", tmp_path)


def run(spec, case):
    return outcome("run", CASES / spec, "--case", json.dumps(case))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("spec", "check"),
    [
        ("first_tile_only/spec.py::maximum", "mismatch"),
        ("first_tile_only/spec.py::ranged_maximum", "mismatch"),
        ("first_tile_only/spec.py::total", "mismatch"),
        ("endless_loop/spec.py", "hang"),
        ("known_overrun/spec.py", "mismatch"),
    ],
)
def test_a_wrong_kernel_fails(spec, check, seed, tmp_path):
    status, new, _ = fuzz(spec, seed, tmp_path)
    assert (status, [each["check"] for each in new]) == (1, [check])


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("reference_in_place", "already holds its expected value"),
        ("mask_inverted", "every element is masked"),
        ("always_empty", "every expected output is empty"),
    ],
)
def test_a_spec_that_checks_nothing_says_why(name, reason, seed, tmp_path):
    status, new, output = fuzz(f"nothing_checked/spec.py::{name}", seed, tmp_path)
    assert (status, new) == (2, [])
    assert reason in output["error"]
    assert reason in (tmp_path / "junit.xml").read_text()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("spec", "check"), [("writes_input", "input-write"), ("library_auto_sync", "race")]
)
def test_a_faulty_kernel_and_its_clean_twin(spec, check, seed):
    status, new, _ = run(f"{spec}/spec.py", {"variant": "faulty", "chip": "910b", "seed": seed})
    assert (status, {each["check"] for each in new}) == (1, {check})
    assert run(f"{spec}/spec.py", {"variant": "clean", "chip": "910b", "seed": seed})[:2] == (0, [])


def test_a_race_says_where_auto_sync_was_turned_off():
    _, new, output = run("library_auto_sync/spec.py", {"variant": "faulty"})
    assert new[0]["auto_sync"] == output["kernels"]["library_auto_sync"]["auto_sync"]["910b"]
    assert "is off" in new[0]["auto_sync"] and "CMakeLists.txt" in new[0]["auto_sync"]


def test_a_single_case_that_checks_nothing_is_no_pass():
    require_compiler()
    result = ascdiff("run", CASES / "nothing_checked/spec.py::mask_inverted", "--case", '{"n": 5}')
    assert result.exit_code == 2 and "every element is masked" in result.stderr


def test_a_race_asks_for_the_flag_that_mends_it():
    for step in (0, 1):
        [race] = run("wrong_advice/spec.py", {"step": step})[1]
        assert "HardEvent::MTE3_MTE2" in race["message"]
        assert race["related"][0]["step"]["pipe"] == "MTE3"
    assert run("wrong_advice/spec.py", {"step": 2})[:2] == (0, [])


def test_a_copy_that_takes_the_wrong_bytes_is_blamed_and_not_the_load():
    [mismatch] = run("innocent_load/spec.py", {"n": 8})[1]
    assert (mismatch["call"], mismatch["line_is_certain"]) == ("DataCopyPad", True)
    assert "takes byte 32 of TBuf at 0, and the right value is at byte 4" in mismatch["message"]


def test_an_output_that_keeps_its_initial_value_was_never_stored():
    [mismatch] = run("never_stored/spec.py", {"n": 8})[1]
    assert "nothing stored it" in mismatch["message"]
