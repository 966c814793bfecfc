"""A summary as the terminal shows it."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from ascdiff.findings.summary import FileCoverage, KernelSummary, Summary, Verdict
from ascdiff.report.facts import activity, uncovered
from ascdiff.report.paths import location, nearby
from ascdiff.report.terminal import safe_text
from ascdiff.report.wording import spans

_VERDICT_STYLES = {"findings": "bold red", "clean": "green"}


def verdict_style(verdict: Verdict | None) -> str:
    return _VERDICT_STYLES.get(verdict or "", "yellow")


def kernel_table(summary: Summary) -> Iterator[Text]:
    """Aligned here, since a table that is fitted to the terminal cuts long names and figures."""
    backends = [name for name, tally in summary.backends.items() if tally.ran]
    rows = [["kernel", "cases", *backends, "new", "known", "verdict"]]
    for name, kernel in summary.kernels.items():
        known = Counter(each.known for each in summary.findings if each.kernel == name)
        ran = [kernel.backends[each].ran if each in kernel.backends else 0 for each in backends]
        counts = [kernel.cases, *ran, known[False], known[True]]
        rows.append([name, *(f"{count:,}" for count in counts), kernel.verdict or ""])
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    styles = ["bold", *(verdict_style(kernel.verdict) for kernel in summary.kernels.values())]
    for row, style in zip(rows, styles, strict=True):
        figures = "".join(map(str.rjust, row[1:-1], (width + 2 for width in widths[1:])))
        start = set_cell_size(row[0], widths[0]) + figures
        yield safe_text((start, "bold" if row is rows[0] else ""), "  ", (row[-1], style))


def details(summary: Summary) -> Iterator[Text]:
    """All that `fuzz --verbose` says under its table."""
    for name, kernel in summary.kernels.items():
        yield from _kernel_lines(name, kernel)
    yield from map(coverage_line, summary.coverage)
    yield from remarks(summary)


def remarks(summary: Summary) -> Iterator[Text]:
    """Worst errors, notes, what did not run and why, and problems."""
    for name, kernel in summary.kernels.items():
        for backend, errors in kernel.worst_error.items():
            for dtype, error in sorted(errors.items()):
                yield labelled("worst error", f"{name} on {backend}, {dtype}: {error}", "cyan")
        for label, text in uncovered(kernel):
            yield labelled(label, f"{name}: {text}", "yellow")
    for note in summary.notes:
        place = f"{location(note)}: " if note.file else ""
        yield labelled("note", f"{note.kernel}: {place}{note.message}", "cyan")
    builds = defaultdict(list)
    for name, kernel in summary.kernels.items():
        for chip, setting in kernel.auto_sync.items():
            builds[setting].append(f"{name} on the {chip}" if len(kernel.auto_sync) > 1 else name)
    for setting, names in builds.items():
        yield labelled("build", f"{', '.join(names)}: {setting}", "dim")
    skipped = defaultdict(list)
    for name, kernel in summary.kernels.items():
        for backend, tally in kernel.backends.items():
            for reason, count in tally.reasons.items():
                some = f" ({count:,} of {kernel.cases:,})" if tally.ran else ""
                skipped[backend, reason].append(name + some)
    for (backend, reason), names in skipped.items():
        yield labelled("skipped", f"{backend}, for {', '.join(names)}: {reason}", "dim")
    absent = defaultdict(list)
    for backend, reason in summary.unavailable.items():
        absent[reason].append(backend)
    for reason, names in absent.items():
        yield labelled("did not run", f"{', '.join(names)}: {reason}", "dim")
    for problem in summary.problems:
        yield labelled("problem", problem, "bold red")


def mended_lines(name: str, kernel: KernelSummary) -> Iterator[Text]:
    for mended, why in kernel.mended.items():
        advice = "Remove it from the spec or, if its symptom has changed, delete that fixture"
        yield labelled("mended", f"{name}/{mended} excuses nothing ({why}). {advice}.", "yellow")


def _kernel_lines(name: str, kernel: KernelSummary) -> Iterator[Text]:
    counts = f"{kernel.outputs_compared:,} compared, {kernel.refused:,} refused"
    counts += f", {kernel.cut_short:,} cut short"
    counts += "".join(f"; {n:,} {reach}" for reach, n in kernel.reach.items() if reach != "real")
    yield labelled("cases", f"{name}: {counts}", "dim")
    yield from mended_lines(name, kernel)
    for defect in [each for each in kernel.known if each.name not in kernel.mended]:
        hits = f"in {defect.hits:,} of the cases" if defect.hits else "not hit"
        if defect.hits or defect.reachable:
            yield labelled("known", f"{name}/{defect.name} ({hits}): {defect.summary}", "yellow")
    if out_of_reach := [each.name for each in kernel.known if not (each.hits or each.reachable)]:
        yield labelled("known", f"{name}, from no real caller: {', '.join(out_of_reach)}", "dim")
    for label, text in activity(kernel):
        yield labelled(label, f"{name}: {text}", "dim")


def coverage_line(file: FileCoverage) -> Text:
    text = f"{file.kernel}: {nearby(file.file)}: {len(file.lines_hit)} of {len(file.lines)} lines"
    if file.branches:
        text += f", {len(file.branches_hit)} of {len(file.branches)} branches"
    if file.never_reached:
        text += f"; never reached: {spans(file.never_reached, among=file.lines)}"
    return labelled("coverage", text, "cyan")


def labelled(label: str, text: str, style: str) -> Text:
    return safe_text((f"{label}: ", style), text)
