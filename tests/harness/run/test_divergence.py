import pytest

from ascdiff import fixtures
from ascdiff.backends.base import Options
from ascdiff.case.job import prepare
from ascdiff.common.errors import Unavailable
from ascdiff.run.lookup import load_kernel
from ascdiff.run.runner import Runner
from ascdiff.spec.kernel import source_hash
from support.fuzzing import require_compiler

SOURCE = """#include "kernel_operator.h"
using namespace AscendC;
extern "C" __global__ __aicore__ void fill(GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    PipeBarrier<PIPE_V>();
    PipeBarrier<PIPE_ALL>();
}
"""
SPEC = """
import numpy as np
import ascdiff
from kernels_py import ascendc as ac

def port(y, workspace, tiling, variant):
    for pipe in PIPES:
        ac.PipeBarrier(pipe)

@ascdiff.kernel(source="fill.cpp", port=port, chip="910b", cases={}, originals=[ORIGINAL])
def fill(data):
    return ascdiff.Launch(inputs=[], expect=[np.zeros(0)], step_budget=50)
"""


def outcome(folder, pipes, mirrored=None, code=SOURCE):
    require_compiler()
    source = folder / "fill.cpp"
    source.write_text(code)
    original = f"ascdiff.Original('here', 'fill.cpp', [{mirrored or source_hash(source)!r}])"
    (folder / "spec.py").write_text(
        SPEC.replace("PIPES", repr(pipes)).replace("ORIGINAL", original)
    )
    kernel = load_kernel(str(folder / "spec.py"))
    with Runner(Options(backends=("emulator", "source"), sources=folder), [kernel]) as runner:
        return runner.run(prepare(kernel, {}))


def test_a_faithful_port_is_compared_and_passes(tmp_path):
    result = outcome(tmp_path, ["PIPE_V", "PIPE_ALL"])
    assert (result.compared, result.findings) == (True, [])


@pytest.mark.parametrize(
    ("pipes", "ours"), [(["PIPE_V", "PIPE_V"], "PipeBarrier(PIPE_V)"), (["PIPE_V"], "no more")]
)
def test_the_first_difference_shows_both_calls_at_the_originals_line(tmp_path, pipes, ours):
    (finding,) = outcome(tmp_path, pipes).findings
    assert (finding.check, finding.backend, finding.line) == ("divergence", "source", 6)
    assert finding.message.endswith(f"issues PipeBarrier(PIPE_ALL), and the port {ours}")


def test_another_version_of_the_original_is_not_compared(tmp_path):
    result = outcome(tmp_path, [], mirrored="0" * 64)
    assert (result.compared, result.findings) == (False, [])


def test_a_loop_with_no_call_differs_from_one_that_calls_for_ever(tmp_path):
    spinning = SOURCE.replace("PipeBarrier<PIPE_ALL>();", "for (volatile int i = 0; !i;) {}")
    findings = outcome(tmp_path, ["PIPE_V"] * 99, code=spinning).findings
    assert [finding.check for finding in findings] == ["hang", "hang", "divergence"]


def test_a_divergence_is_not_called_fixed_where_nothing_was_compared(tmp_path):
    (finding,) = outcome(tmp_path, ["PIPE_V"]).findings
    fixture = fixtures.load(fixtures.save(finding, tmp_path))
    (tmp_path / "fill.cpp").write_text(SOURCE + "\n")
    options = Options(backends=("emulator", "source"), sources=tmp_path)
    with pytest.raises(Unavailable, match="an original that it mirrors"):
        fixtures.replay(fixture, [load_kernel(str(tmp_path / "spec.py"))], options)
