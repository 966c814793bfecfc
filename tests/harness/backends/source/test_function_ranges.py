import numpy as np
import pytest

from support.compiled import COMPILERS, line_marked, run_source, use_compiler, write_entry

CONFIGS = """
constexpr SinConfig WIDE{SinAlgo::RADIAN_REDUCTION}, NARROW{SinAlgo::POLYNOMIAL_APPROXIMATION};
constexpr TanhConfig OTHER{TanhAlgo::SUBSECTION_COMPENSATION};
"""
BODY = """
    TPipe pipe;
    TBuf<> buffer;
    pipe.InitBuffer(buffer, 128);
    auto x = buffer.Get<float>(), sine = x[8];
    Duplicate(x, 1e9f, 8);
    Tanh<float, false, OTHER>(x[16], x, 8);
    Gelu<float, true, false>(x[24], x, 8);
    Sin<float, false, CHOICE>(sine, x, 8);  // sine
    PipeBarrier<PIPE_ALL>();
    GlobalTensor<float> result;
    result.SetGlobalBuffer((__gm__ float*)y);
    DataCopy(result, sine, 8);
"""


@pytest.mark.parametrize("compiler", COMPILERS)
def test_the_algorithm_decides_the_range_of_sin(tmp_path, monkeypatch, compiler):
    use_compiler(compiler, monkeypatch)
    source = write_entry(tmp_path / "sine.cpp", BODY, CONFIGS)
    expect = {"y": np.full(8, np.sin(1e9), "f4")}

    def findings(choice):
        defines = {"CHOICE": choice}
        return run_source(source, expect, record=True, chip="950", defines=defines).findings

    assert findings("WIDE") == []
    [finding] = findings("NARROW")
    assert (finding.check, finding.line) == ("uninitialised", line_marked(source, "sine"))
    assert "Sin gets a value outside [-65504, 65504]" in finding.related[0].label
