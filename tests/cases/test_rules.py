"""Small kernels that keep or break a rule of the hardware, each with its right verdict."""

import json
from pathlib import Path

import pytest

from support.command_line import ascdiff
from support.fuzzing import require_compiler

FOLDER = Path(__file__).with_name("rules")
ROWS = json.loads((FOLDER / "expected.json").read_text())


def run(spec, case):
    require_compiler()
    options = "--case", json.dumps(case), "--backend", "source", "--json"
    result = ascdiff("run", FOLDER / spec, *options)
    return result.exit_code, json.loads(result.stdout)


def name_of(row):
    return "-".join([row["spec"].partition("/")[0], *map(str, row["case"].values())])


@pytest.mark.parametrize("row", ROWS, ids=name_of)
def test_a_case_gets_its_verdict(row):
    status, summary = run(row["spec"], row["case"])
    checks = {finding["check"] for finding in summary["findings"]}
    if row["want"] == "clean":
        assert (status, checks) == (0, set())
    else:
        assert status == 1
        assert summary["findings"][0]["check"] in row["want"]
        assert checks <= {*row["want"], *row.get("effects", ())}


@pytest.mark.parametrize(
    ("folder", "case", "words", "code"),
    [
        ("register_then_scalar", {"variant": "faulty"}, "HardEvent::V_S", "GetValue"),
        ("same_value", {"n": 8}, "the same value", "SetValue"),
        ("dead_store", {"n": 8}, "replaces those bytes", "DataCopy"),
    ],
)
def test_a_bent_rule_gets_a_note_at_its_line(folder, case, words, code):
    status, summary = run(f"{folder}/spec.py", case)
    [note] = summary["notes"]
    assert status == 0
    assert words in note["message"]
    assert code in Path(note["file"]).read_text().splitlines()[note["line"] - 1]


def test_a_flag_after_a_register_store_removes_the_note():
    status, summary = run("register_then_scalar/spec.py", {"variant": "clean"})
    assert (status, summary["notes"]) == (0, [])
