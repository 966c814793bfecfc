"""What `fuzz` prints under its table by default: whatever limits the meaning of a pass."""

from collections import defaultdict
from collections.abc import Iterator

from rich.text import Text

from ascdiff.cli.tables import coverage_line, labelled, mended_lines
from ascdiff.findings.summary import KernelSummary, Summary
from ascdiff.report.excerpt import clipped
from ascdiff.report.facts import uncovered
from ascdiff.report.wording import counted

_MISSING_ORIGINAL = "its original is missing"


def brief(summary: Summary, with_coverage: bool) -> Iterator[Text]:
    """`with_coverage` says that coverage was asked for. That of host code is always measured."""
    names = defaultdict(list)
    for name, kernel in summary.kernels.items():
        yield from mended_lines(name, kernel)
        rows = [*_not_run(summary, kernel), *uncovered(kernel)]
        # A note with no line is about how the cases were made, and not about a bent rule.
        rows += [("note", n.message) for n in summary.notes if n.kernel == name and not n.file]
        rows += [] if with_coverage else _host_lines(summary, name)
        for row in rows:
            names[row].append(name)
    for (label, text), own in names.items():
        subject = "" if len(own) == len(summary.kernels) else f"{', '.join(own)}: "
        yield labelled(label, subject + text, "yellow")
    yield from map(coverage_line, summary.coverage if with_coverage else ())
    yield from no_card(summary)
    yield from _left_out(summary)
    for problem in summary.problems:
        yield labelled("problem", _without_compiler_text(problem), "bold red")


def no_card(summary: Summary) -> Iterator[Text]:
    if not any(name == "npu" and tally.ran for name, tally in summary.backends.items()):
        why = f" ({_gist(summary.unavailable['npu'])})" if "npu" in summary.unavailable else ""
        yield labelled("no card", f"nothing ran on hardware{why}", "yellow")


def _not_run(summary: Summary, kernel: KernelSummary) -> Iterator[tuple[str, str]]:
    ran = {name for name, tally in kernel.backends.items() if tally.ran}
    explained = {"emulator"} if ran - {"emulator"} and "emulator" not in ran else set()
    if ran == {"emulator"}:
        explained.add("source")
        skips = kernel.backends["source"].reasons if "source" in kernel.backends else ()
        why = _gist(next(iter(skips), summary.unavailable.get("source", "")))
        why = "give the originals with --sources DIR" if why == _MISSING_ORIGINAL else why
        yield "ports only", "the C++ did not run" + (why and f" ({why})")
    for backend, tally in kernel.backends.items():
        for reason, count in () if backend in explained else tally.reasons.items():
            some = f", in {count:,} of {kernel.cases:,} cases" if tally.ran else ""
            yield "skipped", f"{backend}{some}: {_gist(reason)}"


def _host_lines(summary: Summary, name: str) -> list[tuple[str, str]]:
    files = [file for file in summary.coverage if file.kernel == name]
    missed = sum(len(file.never_reached) for file in files)
    text = f"{missed:,} of the host code's {sum(len(file.lines) for file in files):,}"
    return [("lines never reached", text)] * bool(missed)


def _left_out(summary: Summary) -> Iterator[Text]:
    known = sum(finding.known for finding in summary.findings)
    notes = sum(bool(note.file) for note in summary.notes)
    parts = [counted(known, "known defect")] * bool(known) + [counted(notes, "note")] * bool(notes)
    if parts:
        yield labelled("not shown", f"{' and '.join(parts)} (see the report, or --verbose)", "dim")


def _gist(reason: str) -> str:
    """What follows the colon is advice."""
    return reason.partition(": ")[0]


def _without_compiler_text(problem: str) -> str:
    first, *rest = problem.splitlines() or [""]
    error = next((line.strip() for line in rest if "error: " in line), None)
    return f"{first}\n  {clipped(error, 200)}" if error else problem
