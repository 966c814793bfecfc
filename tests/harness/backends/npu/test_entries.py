"""Launches with `args`, on the way to a device."""

import json
from pathlib import Path

import numpy as np
import pytest

from support.standin.toolkit import ascdiff

SPEC = Path(__file__).parents[3] / "cases/entries/spec.py"


def run(name, backend, /, *options, **case):
    arguments = ("--case", json.dumps(case), "--backend", backend, *options)
    return ascdiff("run", f"{SPEC}::{name}", *arguments)


@pytest.mark.parametrize(
    ("name", "backend", "case"),
    [
        ("everything", "npu", {}),
        ("everything", "sim", {}),
        ("swap_pages", "npu", {}),
        ("size_of", "npu", {"name": "half", "expected": 22}),
    ],
)
def test_every_kind_of_argument_arrives(machine, name, backend, case):
    status, output = run(name, backend, **case)
    assert (status, output["findings"], output["backends"][backend]["ran"]) == (0, [], 1)


def test_a_launch_with_args_is_recorded_and_rechecked(machine, tmp_path):
    for by in (1, 2):
        assert run("shift", "npu", "--recordings", tmp_path / "kept", by=by)[0] == 0
    kept = [json.loads(file.read_text()) for file in (tmp_path / "kept").iterdir()]
    assert len({each["launch"] for each in kept}) == 2
    status, output = ascdiff("recheck", tmp_path / "kept", "--spec", SPEC)
    assert (status, json.dumps(output).count("the card and numpy all agree")) == (0, 2)


@pytest.mark.parametrize(
    ("fault", "check", "buffer"), [("wrong", "mismatch", "y"), ("writes input", "input-write", "x")]
)
def test_a_devices_findings_and_tensors_name_parameters(machine, tmp_path, fault, check, buffer):
    _, output = run("shift", "npu", "--save", tmp_path / "case.npz", fault=fault)
    with np.load(tmp_path / "case.npz") as arrays:
        assert sorted(arrays) == ["actual/npu/y", "expected/y", "input/x"]
    found = [(each["backend"], each["check"], each["buffer"]) for each in output["findings"]]
    assert found == [("npu", check, buffer)]


def test_build_says_in_one_line_that_an_argument_is_missing(machine, tmp_path):
    text = SPEC.read_text().replace("[y, by, len(x), x,", "[y, by, x,")
    source = str(SPEC.with_name("entries.cpp"))
    (tmp_path / "spec.py").write_text(text.replace('"entries.cpp"', repr(source)))
    status, output = ascdiff("build", f"{tmp_path}/spec.py::shift", "--max-examples", 1)
    assert status == 2
    assert output["error"].startswith("shift: the launch passes 4 arguments, but its entry takes 5")
    assert not machine.arguments("bisheng")


def test_build_makes_one_build_for_each_instance_of_a_template(machine):
    status, output = ascdiff("build", f"{SPEC}::shift", "--max-examples", 30)
    variants = sorted(each["variant"].split(", ")[1] for each in output["builds"])
    assert (status, variants) == (0, ["ops::shift<float>", "ops::shift<half>"])
