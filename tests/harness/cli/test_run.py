import json
import subprocess
import sys
import tracemalloc

import pytest

from ascdiff import builtin
from ascdiff.backends import port
from support.command_line import TOYS, ascdiff, ascdiff_json, toy, toy_line


def run(kernel, **case):
    return ascdiff_json("run", kernel, "--case", json.dumps(case))


def test_a_clean_case_passes_and_says_what_ran():
    status, result = run(toy("clean"), blocks=3)
    assert (status, result["findings"], result["notes"]) == (0, [], [])
    assert result["cases"] == {"clean": 1}
    assert result["backends"] == {"emulator": {"ran": 1, "skipped": 0, "reasons": {}}}
    assert "source" in result["unavailable"]


@pytest.mark.parametrize(
    ("fault", "check", "blamed", "offset", "related"),
    [
        ("overwrite", "mismatch", "overwrite", 32, ["store"]),
        ("short store", "unwritten", "store", 64, []),
        ("short load", "uninitialised", "load", 64, ["store"]),
        ("no flag", "race", "store", 0, ["load"]),
    ],
)
def test_a_finding_blames_the_call_that_made_the_fault(fault, check, blamed, offset, related):
    status, result = run(toy("clean"), blocks=3, fault=fault)
    (finding,) = result["findings"]
    assert (status, finding["check"], finding["offset"]) == (1, check, offset)
    assert (finding["file"], finding["line"]) == (str(TOYS), toy_line(blamed))
    assert (finding["function"], finding["core"], finding["known"]) == ("copy", 0, False)
    assert [each["step"]["line"] for each in finding["related"]] == list(map(toy_line, related))
    assert finding["last_calls"][-1] == finding["step"]


def test_a_known_defect_fails_a_run_and_is_known_only_within_its_condition():
    outcomes = [run(toy("listed"), blocks=blocks) for blocks in (99, 100)]
    assert [(s, r["findings"][0]["known"]) for s, r in outcomes] == [(1, True), (1, False)]


def test_trace_prints_every_call_with_its_line():
    result = ascdiff(
        "run", toy("clean"), "--case", '{"blocks": 1}', "--trace", "--backend=emulator"
    )
    calls = [line for line in result.stdout.splitlines() if "toy_specs.py:" in line]
    assert len(calls) == 5
    assert f"MTE3  toy_specs.py:{toy_line('store')}  DataCopy(" in calls[-1]


def test_it_says_whether_real_callers_send_the_case():
    tile = {"dtype": "float32", "src": [1, 8], "dst": [8, 8]}
    assert run("atvc-broadcast", **tile)[1]["reach"] == "real"
    assert run(" ATVC_Broadcast", **tile | {"dtype": "Float16"})[1]["reach"] == "wide"


CAST = '{"dtype": "float32", "out_dtype": "float16", "sizes": %s}'


@pytest.mark.parametrize(
    ("kernel", "case", "cause"),
    [
        ("concatenate", "{}", "unknown kernel 'concatenate'"),
        ("add.cpp", "{}", "ascdiff new add.cpp"),
        ("absent.py", "{}", "no such file"),
        (toy("absent"), "{}", "has no kernel 'absent'"),
        (str(TOYS), "{}", "choose one"),
        ("concat", '{"dtype": ', "not valid JSON"),
        ("concat", "[1]", "a JSON object"),
        ("concat", "[" * 100_000, "not valid JSON"),
        ("concat", '{"dtype": "int8", "rows": 1, "rows": 2, "cols": [1]}', "'rows' twice"),
        ("concat", '{"dtype": "float8", "rows": 1, "cols": [1, 1]}', "float8"),
        ("concat", '{"dtype": "int8", "rows": 1, "cols": [1, 1], "colz": 1}', "field 'colz'"),
        ("concat", '{"dtype": "int8", "rowz": 1, "colz": 1, "x": 1}', "unknown field 'rowz'"),
        ("concat", '{"dtype": "int8", "cols": [1, 1]}', "'rows' is missing"),
        ("concat", '{"dtype": "int8", "rows": true, "cols": [1, 1]}', "rows"),
        ("concat", '{"dtype": "int8", "rows": NaN, "cols": [1, 1]}', "rows"),
        ("concat", '{"dtype": "int8", "rows": 1, "cols": [1, 1], "seed": -1}', "seed"),
        ("concat", '{"dtype": "int8", "rows": 1, "cols": [1, 1], "chip": "910b"}', "chip"),
        ("broadcast-to", '{"dtype": "int8", "src": [2, 3], "dst": [4, 3]}', "broadcast"),
        ("foreach-cast", CAST % "[-1]", "sizes"),
        ("foreach-cast", CAST % f"[{2**31}]", "limit is 2 GiB"),
        ("foreach-cast", CAST % f"[{10**30}]", "GiB"),
        ("foreach-cast", CAST % ([2**26] * 8), "limit is 2 GiB"),
        ("foreach-cast", CAST % f"[{2**29 - 8}]", "limit is 2 GiB"),
        ("broadcast-to", '{"dtype": "int64", "src": [8388608, 1], "dst": [8388608, 99]}', "GiB"),
        (toy("clean"), '{"blocks": 1, "fault": "unknown call"}', "not emulated: Sort32"),
    ],
    ids=lambda value: value[-30:],
)
def test_bad_input_gets_one_line_and_status_2_before_any_allocation(kernel, case, cause):
    ascdiff("list", kernel)  # Imports are not what is measured.
    tracemalloc.start()
    result = ascdiff("run", kernel, "--case", case, "--backend", "emulator")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1
    assert peak < 16 << 20


def test_an_error_is_one_json_object_too():
    status, result = run("nothing")
    assert (status, result["status"]) == (2, 2)
    assert "unknown kernel" in result["error"]


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ("return 1 // 0", "spec.py:5: the spec raised ZeroDivisionError"),
        ("raise SystemExit(0)", "spec.py:5: the spec raised SystemExit"),
        ("return ascdiff.Launch(inputs=[], expect=[], cores=2.0)", "5: the spec raised TypeError"),
        ("return (", "spec.py:5: the spec raised SyntaxError"),
        ("return data.tensor(4, 'int8')", "returned ndarray, not a Launch"),
        ("return ascdiff.Launch(inputs=[], expect=[[1]])", "must be a numpy array"),
    ],
)
@pytest.mark.parametrize("command", [["run", "--case", "{}"], ["fuzz"]], ids=["run", "fuzz"])
def test_an_exception_in_a_spec_is_shown_as_the_specs(tmp_path, monkeypatch, command, body, shown):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "spec.py").write_text(
        "import ascdiff\nprint('noise')\n@ascdiff.kernel(port=print, chip='910b', cases={})\n"
        f"def broken(data):\n    {body}\n"
    )
    status, result = ascdiff_json(*command, "spec.py")
    assert status == 2
    assert shown in result["error"]
    assert "Traceback" not in result["error"]


def test_an_exception_in_a_users_port_is_shown_at_its_line():
    status, result = run(toy("clean"), blocks=1, fault="typo")
    assert status == 2
    assert result["error"].startswith(f"{TOYS}:{toy_line('typo')}: the spec raised AttributeError")


def test_a_fault_in_ascdiff_is_status_4_and_no_finding(monkeypatch):
    monkeypatch.setattr(port, "emulate", None)
    status, result = run(toy("clean"), blocks=1)
    assert (status, "findings" in result) == (4, False)
    assert "a fault in ascdiff itself" in result["error"]


def test_a_back_end_that_is_named_and_runs_nothing_is_status_3():
    result = ascdiff("run", toy("clean"), "--case", '{"blocks": 1}', "--backend", "source")
    assert result.exit_code == 3
    assert "source back end" in result.stderr


def test_list_names_kernels_chips_and_known_defects():
    kernels = json.loads(ascdiff("list", "--json").stdout)["kernels"]
    # A fixture finds its built-in by this name.
    assert [kernel["name"] for kernel in kernels] == list(builtin.NAMES)
    text = ascdiff("list").stdout
    for kernel in kernels:
        assert f"{kernel['name']} ({', '.join(kernel['chips'])})" in text
        assert all(defect["name"] in text for defect in kernel["known"])


def test_doctor_says_what_a_missing_back_end_needs(monkeypatch):
    monkeypatch.setenv("CXX", "no-such-compiler")
    result = ascdiff("doctor", "--json", "--backend", "emulator", "--backend", "source")
    states = json.loads(result.stdout)["backends"]
    assert (states["emulator"]["available"], states["source"]["available"]) == (True, False)
    assert "no-such-compiler" in states["source"]["detail"]
    assert result.exit_code == 3


def test_help_loads_neither_numpy_nor_hypothesis():
    command = [sys.executable, "-X", "importtime", "-m", "ascdiff", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "hypothesis"}
