"""What `ascdiff fuzz` leaves: junit.xml, report.html, and a summary in the terminal or as JSON."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Self

from ascdiff.campaign.history import History
from ascdiff.campaign.plan import Plan
from ascdiff.campaign.verdict import failure_of, give_verdict
from ascdiff.cli.brief import brief
from ascdiff.cli.library_text import library_text
from ascdiff.cli.output import console, print_json
from ascdiff.cli.tables import details, kernel_table
from ascdiff.common.errors import AscdiffError, as_shown
from ascdiff.findings.summary import KernelSummary, Summary
from ascdiff.report.junit import write_junit
from ascdiff.report.terminal import render
from ascdiff.report.wording import counted


class Publisher:
    """A context manager. However the run ends, no file of an earlier run can pass for its own."""

    def __init__(self, out: Path, started: float, as_json: bool, verbose: bool = False) -> None:
        self._junit, self._report = out / "junit.xml", out / "report.html"
        self.history = History(out)
        self.operator: str | None = None
        """The only one that is fuzzed. It gets a verdict even if an error ends the run."""
        self._started = started
        self._is_published = False
        self._as_json, self._verbose = as_json, verbose

    def __enter__(self) -> Self:
        for path in (self._junit, self._report):
            with suppress(OSError):  # Writing there fails too, with a better message.
                path.unlink(missing_ok=True)
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        if self._is_published or not isinstance(error, Exception):
            return
        summary = Summary(problems=[str(as_shown(error))])
        if self.operator is not None:
            summary.kernels[self.operator] = KernelSummary()
            give_verdict(summary, self.operator, [failure_of(error)])
            if self._as_json:
                print_json({"kernels": summary.kernels})
        with suppress(OSError):
            if self._junit.parent.is_dir():
                write_junit(summary, self._junit)

    def publish(
        self,
        summary: Summary,
        plan: Plan,
        lacking: Sequence[AscdiffError],
        is_library: bool = False,
    ) -> None:
        from ascdiff.report.html import write_library_report, write_report

        summary.changes = self.history.record(summary)
        summary.seed, summary.seconds = plan.seed, time.monotonic() - self._started
        troubles = len(summary.problems)
        summary.problems += map(str, lacking)
        writers: dict[Path, Callable[[Summary, Path, Path | None], None]] = {
            self._report: write_library_report if is_library else write_report,
            self._junit: partial(write_junit, is_library=is_library),
        }
        for path, write in writers.items():
            try:
                write(summary, path, plan.options.sources)
            except OSError as error:
                summary.problems.append(f"could not write {path}: {error.strerror}")
                troubles += 1
        self._is_published = True
        if self._as_json:
            print_json(summary)
            return
        if is_library:
            sources = plan.options.sources
            for text in library_text(summary, sources, not troubles, self._verbose):
                console.print(text, soft_wrap=True)
        else:
            self._print(summary, plan, is_saved=not troubles)
        self._print_ending(summary, plan, is_saved=not troubles)

    def _print(self, summary: Summary, plan: Plan, is_saved: bool) -> None:
        new = [finding for finding in summary.findings if not finding.known]
        # What could not be saved is known from the terminal alone.
        for finding in new if is_saved else summary.findings:
            console.print(render(finding, plan.options.sources), end="\n\n", soft_wrap=True)
        is_brief = is_saved and not self._verbose
        rest = brief(summary, plan.options.coverage) if is_brief else details(summary)
        for line in (*kernel_table(summary), "", *rest):
            console.print(line, soft_wrap=True)

    def _print_ending(self, summary: Summary, plan: Plan, is_saved: bool) -> None:
        new = [finding for finding in summary.findings if not finding.known]
        passed = not (new or summary.problems)
        verdict = (
            "Nothing new" if passed else counted(len(new), "new finding") if new else "No verdict"
        )
        cases = counted(sum(summary.cases.values()), "case")
        ending = f"{verdict} in {cases} and {summary.seconds:.1f} s, with seed {plan.seed}"
        ending += " (interrupted)." if summary.interrupted else "."
        if is_saved:
            report = f"Report: {self._report}"
            is_cramped = console.is_terminal and len(ending) + len(report) >= console.width
            ending += ("\n" if is_cramped else " ") + report
        console.print(f"\n{ending}", style="bold green" if passed else "bold red", soft_wrap=True)
