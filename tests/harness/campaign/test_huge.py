"""`--huge` on an operator's folder."""

import json
import math

import pytest

from ascdiff import fixtures
from ascdiff.backends.base import Options
from ascdiff.campaign import huge_search
from ascdiff.common.errors import Unavailable
from ascdiff.run.lookup import load_kernel
from kernels_py.core import pace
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


def test_a_launch_too_long_to_finish_still_checks_its_first_and_last_cores(tmp_path, monkeypatch):
    monkeypatch.setattr(huge_search, "_CALLS_OF_A_SHRINK", 0)
    monkeypatch.setattr(pace, "MOST_CALLS", 1000)
    wrapped = "yGm[uint32_t(offset)]"
    operator = copy_of("clamp_custom", tmp_path, {KERNEL: (*LARGE_TILES, "yGm[offset]", wrapped)})
    summary = fuzz(operator, cases=1, huge=True, fixtures=tmp_path / "fixtures")
    [finding] = summary.findings
    assert (finding.check, finding.line) == ("core-race", line_of(operator / KERNEL, wrapped))
    assert summary.kernels["clamp_custom"].huge.reasons == {pace.ONLY_ENDS: 1}

    [fixture] = map(fixtures.load, (tmp_path / "fixtures").iterdir())
    edit(operator / KERNEL, wrapped, "yGm[offset]")
    with pytest.raises(Unavailable, match="only its first and last cores"):
        fixtures.replay(fixture, [load_kernel(str(operator))], Options())
