"""Looking at values from the command line: prints, traces, saved tensors, worst errors and gdb."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from ascdiff.findings.summary import KernelSummary, WorstError
from kernels_py.ascendc import call_data
from kernels_py.core.dtypes import BF16
from support import pages, value_specs
from support.command_line import ascdiff, ascdiff_json
from support.compiled import line_marked, write_entry
from support.fuzzing import require_compiler

SPECS = Path(value_specs.__file__)
DOUBLE = SPECS.read_text().partition("# double\n")[0].count("\n") + 1
LINE = r"[AIV Block 0/1] <i>stored</i> \x1b[31m32"


def run(name, *options, **case):
    return ascdiff("run", f"{SPECS}::{name}", "--case", json.dumps(case), *options)


@pytest.mark.parametrize(("blocks", "status"), [(4, 0), (5, 1)])
def test_run_prints_once(blocks, status):
    result = run("talkative", blocks=blocks)
    assert (result.exit_code, result.stdout.count(LINE)) == (status, 1)
    result = run("talkative", "--json", blocks=blocks)
    assert json.loads(result.stdout)["printed"] == {"emulator": f"{LINE}\n"}
    assert (result.stdout.count("<i>"), result.stderr.count(LINE)) == (1, 1)


def test_fuzz_shows_only_what_the_smallest_case_of_a_finding_printed(tmp_path):
    command = ["fuzz", f"{SPECS}::talkative", "--seed=1", "--max-examples=20", "--out", tmp_path]
    assert re.findall(r"\[AIV.*", ascdiff(*command).output) == [LINE]
    [finding] = ascdiff_json(*command)[1]["findings"]
    assert (finding["case"], finding["printed"]) == ({"blocks": 5}, f"{LINE}\n")
    assert r"&lt;i&gt;stored&lt;/i&gt; \x1b[31m32" in (tmp_path / "report.html").read_text()
    assert LINE in ElementTree.parse(tmp_path / "junit.xml").find(".//failure").text
    [fixture] = (tmp_path / "fixtures").iterdir()
    assert "AIV" not in fixture.read_text()


def test_a_finding_keeps_the_start_and_the_end_of_a_long_text(tmp_path):
    spec = tmp_path / "spec.py"
    spec.write_text(
        "from support import value_specs as v\n"
        "@v._spec()\ndef long(data): return v.talkative.function(data, 5, prints=500)\n"
    )
    _, result = ascdiff_json("fuzz", spec, "--max-examples=1", "--out", tmp_path)
    lines = result["findings"][0]["printed"].splitlines()
    assert (lines.count(LINE), "420 lines are left out" in lines[30]) == (80, True)


def saved(tmp_path, **case):
    result = run("patchy", "--save", tmp_path / "case.npz", **case)
    with np.load(tmp_path / "case.npz") as arrays:
        return result, dict(arrays)


@pytest.mark.parametrize("masked", [False, True])
def test_saved_tensors_are_plain_and_say_what_is_undefined(tmp_path, masked):
    result, arrays = saved(tmp_path, masked=masked)
    x = np.linspace(-3, 3, 48).astype(BF16).astype("f4").reshape(3, 16)
    rows = np.arange(48).reshape(3, 16) // 16
    expected = {
        "input/x": x,
        "expected/y": x,
        "actual/emulator/y": np.where(rows == 0, x, np.float32(0)),
        "undefined/emulator/y": rows == 1,
        "unwritten/emulator/y": rows == 2,
    } | ({"unspecified/y": rows > 0} if masked else {})
    assert (result.exit_code, arrays.keys()) == (not masked, expected.keys())
    for name, array in expected.items():
        np.testing.assert_array_equal(arrays[name], array, strict=True)


def test_a_launch_that_a_fault_ends_saves_no_outputs(tmp_path):
    result, arrays = saved(tmp_path, loaded=2**19)
    assert sorted(arrays) == ["expected/y", "input/x"]
    assert "no outputs of emulator" in result.stderr


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--save=kernel.cpp", "ends in .npz"),
        (f"--save={SPECS}/case.npz", "cannot write"),
        ("--trace-line=add.cpp", "LINE or FILE:LINE"),
        ("--trace-line=0", "LINE or FILE:LINE"),
        ("--trace-core=-1", "counts from 0"),
        ("--trace-elements=0", "at least 1"),
    ],
)
def test_a_bad_option_is_refused(option, cause):
    result = run("talkative", option, blocks=1)
    assert (result.exit_code, cause in result.stderr) == (2, True)


def test_a_trace_shows_what_a_call_in_place_read_and_wrote():
    options = f"--trace-line={SPECS.name}:{DOUBLE}", "--trace-core=1", "--trace-elements=10"
    text = run("talkative", *options, blocks=1, cores=2).stdout
    heading = "...: float32[128], 120 undefined (?), the first at 8"
    shown = [
        f"... core 1 V {SPECS.name}:{DOUBLE} Add(...",
        *(f"read {heading}", "0.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 ? ? ... and 118 more"),
        *(f"wrote {heading}", "0.0 2.0 4.0 6.0 8.0 10.0 12.0 14.0 ? ? ... and 118 more"),
    ]
    assert pages.first_not_printed(shown, text) is None, text
    assert len(re.findall(r"(?m)^ +\d+  core", text)) == 1
    assert "none of its" in run("talkative", f"--trace-line=other.py:{DOUBLE}", blocks=1).stdout


def test_a_trace_says_when_it_stops_showing_data(monkeypatch):
    monkeypatch.setattr(call_data, "MOST_CALLS", 3)
    text = run("talkative", "--trace-core=0", blocks=5).stdout  # It fails, so it is launched again.
    assert (text.count("wrote"), "only the first 3" in text) == (1, True)


REGISTERS = """TPipe pipe;
LocalTensor<half> tile(TPosition::VECCALC, 0, 128);
Duplicate(tile, half(1.5), 3);
__VEC_SCOPE__ {
    Reg::RegTensor<half> narrow;
    Reg::RegTensor<float> wide;
    Reg::MaskReg mask = Reg::CreateMask<half>();
    Reg::LoadAlign(narrow, (__ubuf__ half*)tile.GetPhyAddr());
    Reg::Cast<float, half, kWiden>(wide, narrow, mask);
}
SyncAll();
int64_t twice = 2 * GetBlockIdx();
if (GetBlockIdx() == 1) // stop
    out[0] = twice + 5;"""
WIDEN = """constexpr Reg::CastTrait kWiden = {
    Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN, Reg::MaskMergeMode::ZEROING, RoundMode::UNKNOWN
};"""


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    """The arguments of `ascdiff run` for a kernel on three cores, and its source."""
    require_compiler()
    source = write_entry(tmp_path_factory.mktemp("compiled") / "k.cpp", REGISTERS, WIDEN)
    source.with_name("spec.py").write_text(
        "import ascdiff, numpy as np\n"
        "@ascdiff.kernel(source='k.cpp', entry='entry', chip='950', cases={})\n"
        "def k(data): return ascdiff.Launch(inputs=[], expect=[np.array([7])], cores=3)\n"
    )
    return ["run", source.with_name("spec.py"), "--case={}", "--backend=source"], source


def test_a_trace_shows_registers_and_stores_through_pointers(compiled):
    result = ascdiff(*compiled[0], "--trace-core=1", "--trace-elements=4", "--json")
    data = {
        step["call"]: [(each["writes"], each["dtype"], *each["values"]) for each in step["data"]]
        for step in json.loads(result.stdout)["trace"]["source"]
    }
    halves = "float16", "1.5", "1.5", "1.5", "?"
    assert result.exit_code == 0
    assert data["Reg::LoadAlign"] == [(False, *halves), (True, *halves)]
    assert data["Reg::Cast"] == [
        (False, *halves),
        (False, "mask", *"1111"),
        (True, "float32", "1.5", "1.5", "?", "?"),
    ]
    assert data["write_pointer"] == [(True, "uint64", "7")]


def in_gdb(arguments, *commands):
    if not shutil.which("gdb"):
        pytest.skip("needs gdb")
    script = [f"--eval-command={each}" for each in ("set breakpoint pending on", *commands)]
    command = ["gdb", "-nx", "-batch", *script, "--args", sys.executable, "-m", "ascdiff"]
    done = subprocess.run([*command, *arguments], capture_output=True, text=True, check=False)
    if "ptrace" in done.stderr:
        pytest.skip("gdb may not trace a process here")
    return done.stdout + done.stderr


def test_gdb_stops_at_a_line_on_one_core(compiled):
    arguments, source = compiled
    stop = f"break k.cpp:{line_marked(source, 'stop')} if (int)ascdiff_core == 1"
    output = in_gdb(arguments, stop, "run", "print twice", "continue")
    assert "$1 = 2\n" in output, output
    assert "source: agrees with numpy" in output


def test_run_reports_the_worst_error_of_a_pass():
    result = run("rounded", off=2)
    line = "worst error: rounded on emulator, float16: 2 ULPs, absolute 1, relative 0.000978\n"
    assert (result.exit_code, line in result.stdout) == (0, True)
    assert "worst error" not in run("rounded", off=0, compare="exact").stdout
    failed = run("rounded", off=20)
    assert "(error 10, bound 1.98)" in failed.stdout
    assert (failed.exit_code, "worst error" in failed.stdout) == (1, False)


def test_fuzz_reports_the_worst_error_of_all_its_workers(tmp_path):
    command = [sys.executable, "-m", "ascdiff", "fuzz", f"{SPECS}::rounded", "--json", "-j2"]
    done = subprocess.run(
        [*command, "--max-examples=20", "--seed=1", "--out", tmp_path],
        capture_output=True,
        check=True,
    )
    worst = json.loads(done.stdout)["kernels"]["rounded"]["worst_error"]
    assert worst == {"emulator": {"float16": {"ulps": 2, "absolute": 1, "relative": 1 / 1023}}}
    assert "2 ULPs, absolute 1," in (tmp_path / "report.html").read_text()


def test_each_figure_is_the_worst_of_any_worker():
    total = KernelSummary()
    for error in (WorstError(ulps=9, absolute=1), WorstError(ulps=1, absolute=2, relative=0.1231)):
        total.add(KernelSummary(worst_error={"source": {"float32": error}}))
    assert str(total.worst_error["source"]["float32"]) == "9 ULPs, absolute 2, relative 0.124"
