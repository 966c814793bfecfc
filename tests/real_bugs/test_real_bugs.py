"""Fuzzing finds each fault of specs.py, once and at its line, and nothing in its mended twin."""

from pathlib import Path

import pytest

from support.compiled import line_marked
from support.fuzzing import fuzz_source

HERE = Path(__file__).parent

# The check that must report it, and its smallest case where there is only one.
FAULTS = {
    "narrow_gap": ("range", {"rows": 2, "row_blocks": 65_537}),
    "wrapped_offset": ("core-race", {}),
    "bytes_as_count": ("bounds", {"count": 1}),
    "fixed_window": ("bounds", {"rows": 1, "cols": 1}),
    "untiled_buffer": ("bounds", {"total": 31_745}),
    "small_workspace": ("bounds", {"cores": 65}),
    "absent_tail": ("uninitialised", {"rows": 2}),
    "whole_blocks": ("alignment", {"count": 1}),
    "padded_rows": ("uninitialised", {"rows": 2}),
    "reused_output": ("race", {"rows": 2, "cols": 1}),
    "unpaired_flag": ("hang", {"total": 257}),
    "nan_comparison": ("mismatch", {}),
}


def fuzz(name, cases=50):
    return fuzz_source(f"{HERE / 'specs.py'}::{name}", cases, huge=True)


def blamed(name):
    file = HERE / f"kernels/{name}.cpp"
    return str(file), line_marked(file, "blamed")


@pytest.mark.parametrize("name", FAULTS)
def test_the_fault_is_found(name):
    check, smallest = FAULTS[name]
    [finding] = fuzz(name, cases=120).findings
    assert (finding.check, (finding.file, finding.line)) == (check, blamed(name))
    assert smallest.items() <= finding.case.items()
    if name == "wrapped_offset":
        cores, total = finding.case["cores"], finding.case["total"]
        assert 2**32 <= (cores - 1) * -(-total // cores) < 1.001 * 2**32


def test_an_empty_copy_is_noted_since_the_documents_call_it_a_no_op():
    summary = fuzz("empty_batch")
    [note] = summary.notes
    assert "count of zero" in note.message
    assert (note.file, note.line) == blamed("empty_batch")
    assert summary.findings == []


@pytest.mark.parametrize("name", sorted(file.stem for file in HERE.glob("kernels/*.cpp")))
def test_the_mended_twin_is_clean(name):
    summary = fuzz(f"{name}_mended")
    assert (summary.findings, summary.notes) == ([], [])
    if name == "wrapped_offset":
        assert summary.kernels[f"{name}_mended"].huge.most_elements > 2**32
