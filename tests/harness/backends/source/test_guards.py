"""Whatever a kernel does, the process lives, and the finding has the kernel's line."""

import subprocess
import sys
from pathlib import Path

import pytest

from ascdiff.backends.base import Options
from ascdiff.backends.source.backend import SourceBackend
from support.compiled import COMPILERS, job_for, line_marked, run_source, use_compiler, write_entry
from support.fuzzing import fuzz_source, require_compiler

FAULTS = Path(__file__).parent / "kernels/faults.cpp"
EXPECTED = [
    ("division", "crash", "division by zero"),
    ("division in a utility", "crash", "division by zero"),
    ("null pointer", "crash", "a read through a null pointer"),
    ("wild pointer", "crash", "a write through a wild pointer"),
    ("recursion", "crash", "the stack overflowed"),
    ("assertion", "crash", 'assertion failed: n != 0 && "some rows"'),
    ("loop", "hang", "still running"),
    ("loop of calls", "hang", "still running after 2000 calls"),
    ("overflow", "crash", "a signed addition overflows"),
    ("shift", "crash", "a shift by 40 bits"),
    ("index", "crash", "index 4 is outside its array"),
    ("no result", "crash", "without returning a value"),
    ("past the output", "bounds", ""),
    ("undefined", "uninitialised", ""),
    ("before a crash", "bounds", ""),
    ("abort", "crash", "aborts"),
    ("wild call", "crash", "wild pointer"),
    ("no pipe", "crash", "null pointer"),
]


@pytest.fixture(scope="module", params=COMPILERS)
def findings_of(request):
    with pytest.MonkeyPatch.context() as monkeypatch:
        use_compiler(request.param, monkeypatch)
        backend = SourceBackend(Options())
        tiling = {"fault": 0, "n": 0, "table": []}
        job = job_for(FAULTS, [1], tiling=tiling, step_budget=2000)

        def run(fault, n):
            tiling.update(fault=fault, n=n)
            return backend.run(job, [], False).findings

        yield run


@pytest.mark.parametrize("fault", range(len(EXPECTED)), ids=[each[0] for each in EXPECTED])
def test_a_fault_has_its_line_and_leaves_the_next_launch_clean(findings_of, fault, capfd):
    mark, check, words = EXPECTED[fault]
    [finding] = findings_of(fault, 0)
    assert (finding.check, finding.file) == (check, str(FAULTS))
    assert finding.line == line_marked(FAULTS, mark)
    assert words in finding.message
    assert finding.runaway == (mark == "loop of calls")
    assert finding.function == {"recursion": "Descend", "no result": "Sign"}.get(mark, "Misbehave")
    # The output is the count in a global variable, so this also shows that it starts afresh.
    assert findings_of(fault, 1) == []
    assert capfd.readouterr().out == ""


def test_a_crash_and_a_hang_shrink_and_the_campaign_goes_on(tmp_path):
    write_entry(
        tmp_path / "kernel.cpp",
        """GET_TILING_DATA_WITH_STRUCT(Size, size, tiling);
        out[0] = 0 * (1 / (size.n < 70 || size.n >= 700));
        while (size.n >= 700) {}""",
        before="struct Size { int32_t n; };",
    )
    (tmp_path / "spec.py").write_text(
        "import ascdiff, numpy\n"
        "from hypothesis import strategies as st\n"
        "@ascdiff.kernel(source='kernel.cpp', chip='910b', cases={'n': st.integers(0, 720)})\n"
        "def entry(data, n):\n"
        "    return ascdiff.Launch(inputs=[], expect=[numpy.zeros(1, 'int64')], tiling={'n': n})\n"
    )
    summary = fuzz_source(tmp_path / "spec.py", 300)
    found = {(finding.check, finding.case["n"]) for finding in summary.findings}
    assert found == {("crash", 70), ("hang", 700)}


def test_a_fault_outside_any_kernel_still_ends_the_process():
    require_compiler()
    script = (
        "import ctypes, resource\n"
        "from ascdiff.backends.source.bridge import runtime_for\n"
        "from ascdiff.cpp.compiler import find_compiler\n"
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n"
        "runtime_for(find_compiler()).take_signals()\n"
        "ctypes.string_at(8)\n"
    )
    ended = subprocess.run([sys.executable, "-Xfaulthandler", "-c", script], capture_output=True)
    assert ended.returncode == -11
    assert b"Segmentation fault" in ended.stderr


def test_a_librarys_assertion_of_a_stated_size_is_only_a_note(tmp_path):
    check = "inline void %s(int GetSize, int n) { ASSERT(GetSize > 0); ASSERT(n > 0); }"
    (tmp_path / "adv_api").mkdir()
    (tmp_path / "adv_api/routine.h").write_text(check % "Library")
    body = "Library(0, 1); out[0] = 1; if (GetBlockNum() == 2) Library(1, 0);"
    body += "if (GetBlockNum() == 3) Own(0, 1);"
    source = write_entry(tmp_path / "k.cpp", body, f'#include "adv_api/routine.h"\n{check % "Own"}')
    results = [run_source(source, [1], cores=cores) for cores in (1, 2, 3)]
    assert [[f.check for f in each.findings] for each in results] == [[], ["crash"], ["crash"]]
    assert "GetSize" in results[0].notes[0].message
