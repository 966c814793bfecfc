"""What `ascdiff fuzz` leaves: junit.xml, report.html, and a summary in the terminal or as JSON."""

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from ascdiff.campaign.plan import Plan
from ascdiff.cli.output import console, print_json
from ascdiff.cli.tables import summary_table
from ascdiff.common.errors import AscdiffError, as_shown
from ascdiff.findings.summary import Summary
from ascdiff.report.junit import write_junit
from ascdiff.report.terminal import render


class Publisher:
    """A context manager. However the run ends, no file of an earlier run can pass for its own."""

    def __init__(self, out: Path, started: float, as_json: bool) -> None:
        self._junit, self._report = out / "junit.xml", out / "report.html"
        self._started = started
        self._as_json = as_json

    def __enter__(self) -> Self:
        for path in (self._junit, self._report):
            with suppress(OSError):  # Writing there fails too, with a better message.
                path.unlink(missing_ok=True)
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        with suppress(OSError):
            if (
                isinstance(error, Exception)
                and self._junit.parent.is_dir()
                and not self._junit.exists()
            ):
                write_junit(Summary(problems=[str(as_shown(error))]), self._junit)

    def publish(self, summary: Summary, plan: Plan, lacking: Sequence[AscdiffError]) -> None:
        from ascdiff.report.html import write_report

        summary.seed, summary.seconds = plan.seed, time.monotonic() - self._started
        troubles = len(summary.problems)
        summary.problems += map(str, lacking)
        for write, path in ((write_report, self._report), (write_junit, self._junit)):
            try:
                write(summary, path, plan.options.sources)
            except OSError as error:
                summary.problems.append(f"could not write {path}: {error.strerror}")
                troubles += 1
        if self._as_json:
            print_json(summary)
        else:
            self._print(summary, plan, is_saved=not troubles)

    def _print(self, summary: Summary, plan: Plan, is_saved: bool) -> None:
        new = [finding for finding in summary.findings if not finding.known]
        # What could not be saved is known from the terminal alone.
        for finding in new if is_saved else summary.findings:
            console.print(render(finding, plan.options.sources), end="\n\n", soft_wrap=True)
        console.print(summary_table(summary), soft_wrap=True)
        passed = not (new or summary.problems)
        verdict = (
            "Nothing new" if passed else _counted(len(new), "new finding") if new else "No verdict"
        )
        cases = _counted(sum(summary.cases.values()), "case")
        ending = f"{verdict} in {cases} and {summary.seconds:.1f} s, with seed {plan.seed}"
        ending += " (interrupted)." if summary.interrupted else "."
        if is_saved:
            ending += f" Report: {self._report}"
        console.print(f"\n{ending}", style="bold green" if passed else "bold red", soft_wrap=True)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
