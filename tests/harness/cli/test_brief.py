"""What `fuzz` prints with and without `--verbose`."""

from collections import Counter

import pytest

from ascdiff.cli.brief import brief
from ascdiff.cli.library_text import library_text
from ascdiff.cli.tables import kernel_table
from ascdiff.findings.finding import Note
from ascdiff.findings.summary import FileCoverage, Huge, KernelSummary, Summary, Tally
from support.command_line import ascdiff

NO_CARD = "no card: nothing ran on hardware"


def test_the_first_command_is_short_and_the_rest_is_in_the_report_and_behind_the_flag(tmp_path):
    command = ["fuzz", "concat", "atvc-broadcast", "--max-examples=3", "--seed=1"]
    lines = ascdiff(*command, "--out", tmp_path).stdout.splitlines()
    assert lines[:4] == [
        "kernel          cases  emulator  new  known  verdict",
        "concat              3         3    0      0  clean",
        "atvc-broadcast      3         3    0      0  clean",
        "",
    ]
    assert lines[4].startswith("ports only: the C++ did not run (")
    assert lines[5] == f"{NO_CARD} (no CANN toolkit)"
    assert len(lines) <= 9 and max(map(len, lines[:-1])) <= 80
    verbose = ascdiff(*command, "--out", tmp_path, "--verbose").stdout
    report = (tmp_path / "report.html").read_text()
    for fact in ("brcb-repeats-overflow", "auto-sync is off", "only with --backend sim"):
        assert fact in verbose and fact in report and fact not in "".join(lines)


def shown(kernel=None, with_coverage=False, **summary):
    """For a kernel beside another that ran in full, on a card too."""
    whole = {"cases": 9, "backends": {"source": Tally(ran=9), "npu": Tally(ran=9)}}
    kernels = {"op": KernelSummary(**whole | (kernel or {})), "other": KernelSummary(**whole)}
    return [line.plain for line in brief(Summary(kernels=kernels, **summary), with_coverage)]


def skipping(reason, ran=0):
    return Tally(ran=ran, skipped=9 - ran, reasons=Counter({reason: 9 - ran}))


@pytest.mark.parametrize(
    ("kernel", "line"),
    [
        ({"without_reference": 9}, "no reference: op: values were not compared with a reference"),
        (
            {"unsupported_cases": {"Mmad": 2}},
            "unsupported: op: 2 cases reached Mmad, which is not emulated",
        ),
        ({"keys": {"950": {7}}}, "keys never reached: op: 7 on the 950"),
        (
            {"huge": Huge()},
            "huge: op: no case ran on addresses alone; the campaign reached none that large",
        ),
        ({"too_long": 2}, "too long: op: 2 cases stopped, and not judged"),
        (
            {"backends": {"source": Tally(ran=9), "npu": skipping("it hangs", ran=5)}},
            "skipped: op: npu, in 4 of 9 cases: it hangs",
        ),
        (
            {"backends": {"emulator": Tally(ran=9), "source": skipping("it has no C++ source")}},
            "ports only: op: the C++ did not run (it has no C++ source)",
        ),
    ],
)
def test_what_limits_a_pass_needs_no_flag(kernel, line):
    assert shown(kernel) == [line]


def test_a_library_says_what_ran_on_addresses_alone_and_that_there_was_no_card():
    summary = Summary(kernels={"op": KernelSummary(verdict="clean", cases=9, huge=Huge(ran=2))})
    *_, line, card = (each.plain for each in library_text(summary, None, is_saved=True))
    assert line == "clean: op (9 cases; 2 more on addresses alone, with no values checked)"
    assert card == NO_CARD


def test_a_kernel_with_no_port_lacks_nothing():
    backends = {"emulator": skipping("it has no Python port"), "source": Tally(ran=9)}
    assert shown({"backends": backends}) == []


def test_a_missing_original_names_the_option(tmp_path):
    text = ascdiff("fuzz", "concat", "--max-examples=1", "--out", tmp_path).stdout
    assert "--sources DIR" in text or "no C++ compiler" in text


def test_a_note_on_the_cases_is_shown_and_one_on_a_line_is_counted():
    notes = [
        Note(kernel="op", message="no case has int4"),
        Note(kernel="op", message="a count is zero", file="k.cpp", line=3),
    ]
    assert shown(notes=notes) == [
        "note: op: no case has int4",
        "not shown: 1 note (see the report, or --verbose)",
    ]


def test_coverage_is_a_count_unless_it_was_asked_for():
    coverage = [FileCoverage(kernel="op", file="t.cpp", lines={1, 2, 3}, lines_hit={1})]
    assert shown(coverage=coverage) == ["lines never reached: op: 2 of the host code's 3"]
    assert shown(coverage=coverage, with_coverage=True) == [
        "coverage: op: t.cpp: 1 of 3 lines; never reached: 2-3"
    ]


def test_a_failed_build_keeps_its_chip_and_its_first_error():
    problem = "op was not checked on the 950:\nIn file a.h\nk.cpp:3: error: no ';'\n  3 | x"
    assert shown(problems=[problem]) == [
        "problem: op was not checked on the 950:\n  k.cpp:3: error: no ';'"
    ]


def test_the_table_aligns_wide_characters_and_cuts_no_name():
    names = ["算子", "x" * 90]
    kernels = {name: KernelSummary(cases=1200, verdict="clean") for name in names}
    lines = list(kernel_table(Summary(kernels=kernels)))
    assert [line.plain.split()[:2] for line in lines[1:]] == [[name, "1,200"] for name in names]
    assert lines[1].cell_len == lines[2].cell_len
