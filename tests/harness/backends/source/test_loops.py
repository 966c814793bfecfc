"""An endless loop is told from a long one by its lack of progress, long before the step budget."""

from pathlib import Path

import numpy as np
import pytest

from ascdiff import Output
from ascdiff.common.errors import Unsupported
from support.compiled import COMPILERS, line_marked, run_source, use_compiler

LOOPS = Path(__file__).parent / "kernels/loops.cpp"
ENDLESS = {
    "the offset wraps": 0,
    "nothing counts down": 1,
    "it steps over its end": 2,
    "the limit wraps": 3,
    "the flag never changes": 4,
    "it counts down past zero": 10,
    "the wrong counter": 11,
}
LONG = ["the same call", "a row and a column", "a value in memory", "a pointer", "growing loops"]
N = 400_000


def run(loop, elements, cores=1):
    inputs, tiling = [np.zeros(elements, "i4")], {"loop": loop, "n": N}
    return run_source(LOOPS, [1], inputs=inputs, tiling=tiling, cores=cores)


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("mark", ENDLESS)
def test_an_endless_loop_is_found_in_a_number_of_calls_that_no_tensor_raises(
    mark, compiler, monkeypatch
):
    use_compiler(compiler, monkeypatch)
    result = run(ENDLESS[mark], 4_000_000)
    [finding] = result.findings
    assert (finding.check, finding.line) == ("hang", line_marked(LOOPS, mark))
    assert result.steps < 150_000


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("loop", LONG)
def test_a_long_loop_runs_to_its_end(loop, compiler, monkeypatch):
    use_compiler(compiler, monkeypatch)
    result = run(5 + LONG.index(loop), N // 4 if loop == "a pointer" else 8)
    assert result.findings == []
    assert loop != "the same call" or result.steps > N


FLAG = """
    __gm__ int64_t* flag = reinterpret_cast<__gm__ int64_t*>(x);
    GlobalTensor<int64_t> tensor;
    tensor.SetGlobalBuffer(flag);
    int64_t raiser = ReadGmByPassDCache(flag + 1), waits = ReadGmByPassDCache(flag + 2);
    if (GetBlockIdx() == raiser) WriteGmByPassDCache<int64_t>(flag, 1);
    else if (waits < 2) while (!ReadGmByPassDCache(flag) && waits) {}
    else do DataCacheCleanAndInvalid<int64_t, CacheLine::SINGLE_CACHE_LINE>(tensor); while (!*flag);
"""


def flagged(folder, raiser, waits, cores):
    source = folder / "flag.cpp"
    source.write_text(
        '#include "kernel_operator.h"\nusing namespace AscendC;\n'
        f"__global__ __aicore__ void entry(GM_ADDR x, GM_ADDR, GM_ADDR) {{{FLAG}}}"
    )
    before, after = np.int64([0, raiser, waits]), np.int64([1, raiser, waits])
    return run_source(source, {"x": Output(after, initial=before)}, cores=cores)


@pytest.mark.parametrize(("raiser", "waits"), [(0, 1), (1, 1), (1, 2)])
def test_waiting_for_another_cores_flag_is_unsupported_and_no_finding(tmp_path, raiser, waits):
    with pytest.raises(Unsupported, match="polling global memory"):
        flagged(tmp_path, raiser, waits, cores=2)


@pytest.mark.parametrize(
    ("raiser", "waits", "cores", "check"), [(0, 0, 2, "core-race"), (1, 1, 1, "hang")]
)
def test_a_flag_that_is_not_waited_for_or_never_raised_is_a_finding(
    tmp_path, raiser, waits, cores, check
):
    assert [each.check for each in flagged(tmp_path, raiser, waits, cores).findings] == [check]
