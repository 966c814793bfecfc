"""A campaign passes only if it checked each of its kernels, and leaves nothing stale."""

import json
import os
import subprocess
import sys

import pytest

from support.chain import SPEC, fuzz, plant, run
from support.command_line import ascdiff, ascdiff_json


def test_each_kernel_has_its_counts(tmp_path):
    plant(crash=150)
    _, output = fuzz("refuses_odd", tmp_path)
    counts = output["kernels"]["refuses_odd"]
    assert counts["outputs_compared"] + counts["cut_short"] == counts["cases"] == 80
    assert min(counts["outputs_compared"], counts["cut_short"], counts["refused"]) > 0


def test_a_kernel_that_ran_no_case_is_not_covered_by_one_that_did(tmp_path):
    status, output = fuzz("plain", tmp_path, f"{SPEC}::only_cpp")
    assert status == 3
    assert (
        output["error"] == "only_cpp was not checked, since it ran no case: it has no Python port"
    )


def test_known_defects_cannot_excuse_every_case(tmp_path):
    status, output = fuzz("excuses_idleness", tmp_path)
    assert status == 2 and "a kernel that does nothing would pass" in output["error"]
    plant(crash=1)
    status, output = fuzz("always_crashes", tmp_path)
    assert status == 2 and "ended the launch before its outputs" in output["error"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_case_that_the_time_cuts_off_is_named_and_saved(jobs, tmp_path):
    plant(slow=100)
    command = ["fuzz", f"{SPEC}::plain", "--time", 8 * jobs, "-j", jobs, "--out", tmp_path]
    done = subprocess.run(
        [sys.executable, "-m", "ascdiff", *map(str, command)], capture_output=True, text=True
    )
    saved = [json.loads(path.read_text()) for path in (tmp_path / "unfinished").iterdir()]
    assert done.returncode == 3 and "Nothing new" not in done.stdout
    assert saved and all(case["n"] >= 100 and json.dumps(case) in done.stderr for case in saved)


def test_a_sources_folder_must_exist_and_hold_what_is_named(tmp_path):
    def status(*arguments):
        return ascdiff("fuzz", *arguments, "--max-examples", 1, "--out", tmp_path).exit_code

    assert status("concat", "--sources", tmp_path / "absent") == 2
    assert status("concat", "--sources", tmp_path) == status("--sources", tmp_path) == 3
    assert status("concat", "--sources", tmp_path, "--backend", "emulator") == 0


def test_sources_with_no_compiler_are_not_passed_by_a_port(originals, repository, tmp_path):
    os.environ["CXX"] = str(tmp_path / "no-compiler")
    for command in (["fuzz", "--out", tmp_path], ["replay", repository / "fixtures"]):
        result = ascdiff(*command, "--sources", originals)
        assert result.exit_code == 3 and "no C++ compiler" in result.stderr


def test_a_run_that_fails_to_start_leaves_no_green_report(tmp_path):
    assert fuzz("plain", tmp_path)[0] == 0
    assert fuzz("no_such_kernel", tmp_path)[0] == 2
    assert not (tmp_path / "report.html").exists()
    junit = (tmp_path / "junit.xml").read_text()
    assert 'errors="1"' in junit and "no_such_kernel" in junit


def test_a_truncated_fixture_is_written_again(tmp_path):
    plant(factor=1)
    fuzz("plain", tmp_path)
    [fixture] = (tmp_path / "fixtures").iterdir()
    whole = fixture.read_text()
    fixture.write_text(whole[:40])
    fuzz("plain", tmp_path)
    assert fixture.read_text() == whole


@pytest.mark.parametrize(("error", "words"), [("memory", "memory"), ("disk", "disk space")])
def test_too_little_memory_or_disk_is_the_machines_lack(error, words):
    status, output = run("exhausted", error=error)
    assert status == 3 and output["error"].startswith(f"there is too little {words}")


def test_a_fixed_fixture_is_not_judged_by_a_port_that_keeps_the_defect(repository, tmp_path):
    [original] = (repository / "fixtures").glob("*source-restarts*")
    (tmp_path / "fixed.json").write_text(original.read_text().replace('"fail"', '"pass"'))
    status, output = ascdiff_json("replay", tmp_path / "fixed.json")
    assert (status, output["fixtures"][0]["verdict"]) == (3, "not replayed")


@pytest.mark.parametrize(
    ("typed", "own"),
    [("half", "float16"), ("FP16", "float16"), ("bf16", "bfloat16"), ("float", "float32")],
)
def test_a_typed_case_may_name_dtypes_and_chips_as_kernel_authors_do(typed, own):
    case = json.dumps({"dtype": typed, "mode": "half", "chip": "910B"})
    result = ascdiff("run", f"{SPEC}::typed", "--case", case)
    assert result.exit_code == 0 and f"given: {own} half" in result.stdout
