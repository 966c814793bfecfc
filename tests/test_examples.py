from pathlib import Path

import pytest

from support.fuzzing import fuzz_source

SPECS = sorted(Path(__file__).parent.parent.glob("examples/*/spec.py"))


@pytest.mark.parametrize("spec", SPECS, ids=lambda spec: spec.parent.name)
def test_an_example_has_no_finding_and_bends_no_rule(spec):
    if "import torch" in spec.read_text():
        pytest.importorskip("torch")
    summary = fuzz_source(spec, cases=30)
    assert (summary.findings, summary.notes) == ([], [])
