"""`--huge` on an operator's folder."""

import json
import math

from ascdiff import fixtures
from ascdiff.backends.base import Options
from ascdiff.campaign import huge_search
from ascdiff.run.lookup import load_kernel
from support.command_line import ascdiff
from support.operators import copy_of, edit, fuzz, line_of

KERNEL = "op_kernel/clamp_custom.cpp"
LARGE_TILES = "TILE = 4096", "TILE = 24576", "(xQueue, 2", "(xQueue, 1", "(yQueue, 2", "(yQueue, 1"
IN_BYTES = "xGm[int32_t(offset * sizeof(float)) / int32_t(sizeof(float))]"


def test_an_offset_that_wraps_is_found_shrunk_replayed_and_mended(tmp_path, monkeypatch):
    monkeypatch.setattr(huge_search, "_CALLS_OF_A_SHRINK", 100_000)
    operator = copy_of("clamp_custom", tmp_path, {KERNEL: (*LARGE_TILES, "xGm[offset]", IN_BYTES)})
    summary = fuzz(operator, cases=2, huge=True, fixtures=tmp_path / "fixtures")
    [finding] = summary.findings
    assert (finding.check, finding.line) == ("bounds", line_of(operator / KERNEL, IN_BYTES))
    assert 2**29 < math.prod(finding.case["inputs"]["x"]["shape"]) < 1.01 * 2**29
    counts = summary.kernels["clamp_custom"]
    assert (counts.cases, counts.huge.ran) == (2, 1)
    assert json.loads(counts.model_dump_json())["huge"]["values_checked"] is False
    assert ascdiff("run", operator, "--case", json.dumps(finding.case)).exit_code == 1

    [fixture] = map(fixtures.load, (tmp_path / "fixtures").iterdir())
    assert fixtures.replay(fixture, [load_kernel(str(operator))], Options()).as_recorded
    edit(operator / KERNEL, IN_BYTES, "xGm[offset]")
    replayed = fixtures.replay(fixture, [load_kernel(str(operator))], Options())
    assert replayed.verdict == "fixed" and "values were not checked" in replayed.detail
