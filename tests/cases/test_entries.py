"""Launches with `args`, on the kernels' own C++."""

import json
import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import ascdiff as api
from ascdiff.backends.base import Options
from ascdiff.backends.source.backend import SourceBackend
from ascdiff.case.job import prepare
from ascdiff.common.errors import SpecError
from ascdiff.cpp.build import binder_of
from ascdiff.cpp.compiler import find_compiler
from ascdiff.cpp.program import program_of
from ascdiff.cpp.recipe import recipe_of
from ascdiff.run.lookup import load_kernel
from ascdiff.scaffold.recipes import recipe_for
from support.command_line import ascdiff
from support.compiled import COMPILERS, line_marked, use_compiler
from support.fuzzing import require_compiler

SPEC = Path(__file__).with_name("entries") / "spec.py"
SOURCE = SPEC.with_name("entries.cpp")
every_kind = runpy.run_path(str(SPEC))["every_kind"]
EVERYTHING = (
    "everything(int8_t small, const float* x, int64_t* y, uint8_t* absent, void* list, "
    "uint64_t huge, bool flag, float scale, half narrow, bfloat16_t coarse, Mode mode, "
    "const Window window, Typed* typed, uint8_t* scratch, uint8_t* read, uint8_t* cast, "
    "uint8_t* total)"
)


def signature_of(entry, **defines):
    compiler, recipe = find_compiler(), recipe_for(SOURCE, entry, "910b", defines=defines)
    return binder_of(program_of(recipe, None, compiler), compiler).signature


def run(name, /, *options, **case):
    require_compiler()
    result = ascdiff("run", f"{SPEC}::{name}", "--case", json.dumps(case), "--json", *options)
    return result.exit_code, json.loads(result.stdout)


@pytest.fixture(scope="module")
def launched():
    """Runs `everything` with some arguments changed. `...` leaves one out."""
    require_compiler()
    backend, kernel = SourceBackend(Options()), load_kernel(f"{SPEC}::everything")
    job = prepare(kernel, {})

    def launch(**changes):
        args = [value for value in (every_kind() | changes).values() if value is not ...]
        changed = prepare(replace(kernel, function=lambda data: api.Launch(args=args)), {})
        # With the first kernel, so that the back end keeps its build.
        return backend.run(replace(changed, kernel=job.kernel), [], False)

    return launch


@pytest.mark.parametrize("compiler", COMPILERS)
def test_every_kind_of_argument_arrives(compiler, monkeypatch):
    use_compiler(compiler, monkeypatch)
    status, output = run("everything")
    assert (status, output["findings"]) == (0, [])
    signature = signature_of("everything", DTYPE_X="float")
    assert str(signature) == EVERYTHING


def test_structs_may_be_bytes(launched):
    read = np.int32([1, 70_000]).tobytes()
    assert launched(typed=np.int16(-8).tobytes(), read=read, small=b"\xfd").findings == []


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"flag": ...}, "the launch passes 16 arguments, but its entry takes 17"),
        ({"small": 128}, "small is an 8-bit signed integer, which cannot hold 128"),
        ({"huge": -1}, "huge is a 64-bit unsigned integer, which cannot hold -1"),
        ({"mode": 0.5}, "mode is an 8-bit unsigned integer, which cannot hold 0.5"),
        ({"flag": 2}, "flag is a bool, which cannot hold 2"),
        ({"narrow": 70_000}, "narrow is a float16, which cannot hold 70000"),
        ({"scale": 10**400}, "scale is a float32, which cannot hold 1000"),
        ({"scale": {"a": np.eye(3)}}, "scale is a float32, which cannot hold {'a'"),
        ({"scale": np.ones(1)}, "scale takes a number, not an array of float64"),
        ({"scale": None}, "scale takes a number, not None"),
        ({"scale": api.Output(np.array(1.0))}, "scale takes a number, not an array"),
        ({"window": 3}, "window is a struct, so it takes a dict, not 3"),
        ({"window": api.Workspace(4)}, "window takes a dict, not a workspace"),
        ({"window": b"1"}, "window has 440 bytes, not 1"),
        ({"window": {"gain": 1}}, "window needs a value for 'axes', 'starts'"),
        ({"x": np.zeros(2, "float16")}, "x takes an array of float32, not an array of float16"),
        ({"y": api.Output(np.zeros(17))}, "y takes an array of int64, not an array of float64"),
        ({"x": [np.zeros(2, "float32")]}, "x takes an array of float32, not a tensor list"),
        ({"x": {"rows": 1}}, "x takes an array, not a dict"),
        ({"absent": 0}, "absent is a pointer, so it takes an array, not the number 0"),
        ({"typed": {"rows": 2**15}}, "typed.rows is a 16-bit signed integer, which cannot hold"),
        ({"typed": b"1"}, "typed points to 2 bytes, not 1"),
        ({"read": {"first": 1}}, "read needs a value for 'second'"),
        ({"cast": {"low": 1, "hihg": 2}}, "cast has no field 'hihg' (did you mean 'high'?)"),
    ],
)
def test_an_argument_that_does_not_suit_is_one_line_with_the_signature(launched, changes, message):
    with pytest.raises(SpecError) as error:
        launched(**changes)
    [line] = str(error.value).splitlines()
    assert line.startswith(f"everything: {message}")
    assert line.endswith(f"; the entry is {EVERYTHING}")


def test_a_struct_that_is_too_short_is_read_out_of_bounds(launched):
    finding = launched(cast=b"\x01").findings[0]
    assert (finding.check, finding.buffer) == ("bounds", "cast")


def test_a_kernel_that_only_a_card_can_run_gets_the_same_bytes():
    require_compiler()
    job, compiler = prepare(load_kernel(f"{SPEC}::everything"), {}), find_compiler()

    def passed(*defines):
        program = program_of(recipe_of(job)._replace(defines=defines), None, compiler)
        _, layout, values = binder_of(program, compiler).bind(job)
        return values, [(each.name, bytes(each.initial)) for each in layout.buffers[-3:]]

    assert passed(("CUBE", int, 1)) == passed()


@pytest.mark.parametrize(
    ("case", "found"),
    [
        ({}, []),
        ({"dtype": "float16", "by": 0.5}, []),
        ({"in_place": True}, []),
        ({"fault": "wrong"}, [("mismatch", "y")]),
        ({"fault": "idle"}, [("unwritten", "y")]),
        ({"fault": "writes input"}, [("input-write", "x")]),
        ({"fault": "reads past"}, [("bounds", "x")]),
    ],
)
def test_an_input_may_follow_its_output_and_findings_name_parameters(case, found):
    status, output = run("shift", **case)
    assert [(each["check"], each["buffer"]) for each in output["findings"]][:1] == found
    assert status == bool(found)


def test_padding_follows_each_tensor():
    _, output = run("shift", "--padding", 32, fault="reads past")
    assert "bounds" not in [each["check"] for each in output["findings"]]


def test_a_case_that_an_idle_kernel_passes_is_no_pass():
    status, output = run("shift", in_place=True, by=0, fault="idle")
    assert status == 2 and "already holds its expected value" in output["error"]


@pytest.mark.parametrize(("fault", "known"), [("wrong", True), ("none", False)])
def test_a_known_defect_gets_the_args(fault, known):
    _, output = run("shift", fault=fault, by=2, asked=7, excused=True)
    assert [each["known"] for each in output["findings"]] == [known]


def test_a_value_that_does_not_fit_is_status_2():
    require_compiler()
    result = ascdiff("run", f"{SPEC}::shift", "--case", '{"by": 1e39}')
    assert result.exit_code == 2
    assert result.stderr.splitlines() == [
        "ascdiff: shift: by is a float32, which cannot hold 1e+39; the entry is "
        "ops::shift<float>(float* y, float by, uint32_t n, float* x, Fault fault)"
    ]


def test_a_case_chooses_among_entries_that_a_macro_makes():
    assert run("size_of", name="half", expected=22)[0] == 0
    assert run("size_of", name="double", expected=82)[0] == 0
    status, output = run("size_of", name="float")
    assert status == 2
    assert output["error"].endswith("shift, size_of_half, size_of_double, with_cube_cores")


def test_coverage_counts_the_lines_of_a_launch_with_args():
    require_compiler()
    kernel, backend = load_kernel(f"{SPEC}::shift"), SourceBackend(Options(coverage=True))
    backend.run(prepare(kernel, {}), [], False)
    [file] = backend.coverage(kernel)
    backend.close()
    assert line_marked(SOURCE, "the work") in file.lines_hit


def test_the_signature_gives_each_parameters_dtype():
    require_compiler()
    parameters = signature_of("ops::shift<T>", T="half").parameters
    assert [(each.name, each.passing, each.dtype) for each in parameters[:3]] == [
        ("y", "pointer", np.float16),
        ("by", "value", np.float16),
        ("n", "value", np.uint32),
    ]


def test_saved_tensors_are_named_after_the_parameters(tmp_path):
    assert run("shift", "--save", tmp_path / "case.npz")[0] == 0
    with np.load(tmp_path / "case.npz") as arrays:
        assert {name.rpartition("/")[2] for name in arrays} == {"x", "y"}
        assert arrays["actual/source/y"].tolist() == (arrays["input/x"] + 2).tolist()


def test_pointers_are_a_plain_array_of_addresses_with_bounds_of_its_own():
    assert run("swap_pages")[0] == 0
    first = run("swap_pages", pages=1)[1]["findings"][0]
    assert (first["check"], first["buffer"]) == ("bounds", "pages")
    status, output = run("swap_pages", as_list=True)
    assert (status, "pages takes ascdiff.Pointers" in output["error"]) == (2, True)
