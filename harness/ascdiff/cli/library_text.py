"""A library's summary in the terminal: counts first, then the worst, and the rest by name."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from rich.text import Text

from ascdiff.cli.brief import no_card
from ascdiff.cli.tables import details, labelled, verdict_style
from ascdiff.findings.summary import Summary, Verdict
from ascdiff.report.excerpt import clipped
from ascdiff.report.library import Entry, by_verdict
from ascdiff.report.terminal import render, safe_text
from ascdiff.report.wording import counted

_MOST_IN_FULL = 5
_MOST_LINES = 20
"""For each verdict. The other operators are only named."""
_NO_REFERENCE = "values not compared with a reference"


def library_text(
    summary: Summary, sources: Path | None, is_saved: bool, verbose: bool = False
) -> Iterator[Text]:
    """What could not be saved is known from the terminal alone, so then nothing is left out."""
    groups = {verdict: entries for verdict, entries in by_verdict(summary).items() if entries}
    yield Text(counted(len(summary.kernels), "operator"), "bold")
    for verdict, entries in groups.items():
        yield safe_text(f"{len(entries):7,}  ", (verdict, verdict_style(verdict)))
    if (changes := summary.changes) is not None:
        first_seen = counted(len(changes.findings), "finding")
        verdicts = counted(len(changes.verdicts), "verdict")
        yield Text(f"New since the last run: {first_seen}, {verdicts}")
    yield Text()
    findings = [each for entry in groups.get("findings", []) for each in entry.findings]
    findings = sorted(
        (each for each in findings if not each.finding.known),
        key=lambda each: (not each.is_first_seen, each.finding.overhang),
    )
    shown = findings[:_MOST_IN_FULL] if is_saved and not verbose else findings
    for each in shown:
        yield render(each.finding, sources) + "\n"
    if rest := len(findings) - len(shown):
        yield Text(f"The report has {counted(rest, 'more finding')}.\n", "bold")
    for verdict, entries in groups.items():
        yield from (_line(summary, verdict, entry) for entry in entries[:_MOST_LINES])
        yield from _named(verdict, entries[_MOST_LINES:])
    if verbose or not is_saved:
        yield from details(summary)
        return
    yield from no_card(summary)
    for problem in summary.problems:
        yield labelled("problem", problem, "bold red")


def _line(summary: Summary, verdict: Verdict, entry: Entry) -> Text:
    kernel = entry.kernel
    parts = [counted(kernel.cases, "case")] if kernel.cases else []
    if kernel.without_reference:
        some = f" in {kernel.without_reference:,} of them" * bool(kernel.has_reference)
        why = f": {kernel.why_no_reference}" * (
            verdict == "clean" and bool(kernel.why_no_reference)
        )
        parts.append(_NO_REFERENCE + some + why)
    if kernel.huge and kernel.huge.ran:
        parts.append(f"{kernel.huge.ran:,} more on addresses alone, with no values checked")
    elif kernel.huge and kernel.cases:
        parts.append("no huge case ran")
    limits = sum(each.kernel == entry.name and not each.file for each in summary.notes)
    parts += [f"{counted(limits, 'note')} on its cases, in the report"] * bool(limits)
    parts += ["partly not checked"] * (verdict == "findings" and bool(kernel.cause))
    parts += [f"{entry.first_seen} new since the last run"] * bool(entry.first_seen)
    parts += [entry.change] * bool(entry.change)
    return safe_text(
        (f"{verdict}: ", verdict_style(verdict)),
        (entry.name, "bold"),
        entry.gist and f": {clipped(entry.gist, 200)}",
        (f" ({'; '.join(parts)})" if parts else "", "dim"),
    )


def _named(verdict: Verdict, entries: list[Entry]) -> Iterator[Text]:
    names = defaultdict(list)
    for entry in entries:
        if verdict == "clean" and entry.kernel.without_reference:
            names[f" ({_NO_REFERENCE})"].append(entry.name)
        else:
            has_had_no_turn = verdict == "not checked" and not entry.kernel.seconds
            names[f" ({entry.gist})" * has_had_no_turn].append(entry.name)
    for remark, own in names.items():
        yield safe_text(
            (f"{verdict}, {len(own):,} more{remark}: ", verdict_style(verdict)), ", ".join(own)
        )
