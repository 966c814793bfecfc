"""`ascdiff fuzz`."""

import math
import re
import secrets
import tempfile
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ascdiff.cli.options import (
    BackendOption,
    ForceLaunchOption,
    JsonOption,
    KernelsArgument,
    NoKnownOption,
    RecordingsOption,
    SourcesOption,
    backend_options,
)
from ascdiff.cli.output import console, errors, print_json
from ascdiff.common.errors import BadInput, Status

if TYPE_CHECKING:
    from ascdiff.campaign.alarm import Alarm
    from ascdiff.campaign.plan import Plan
    from ascdiff.campaign.results import Results
    from ascdiff.findings.summary import Summary
    from ascdiff.spec.kernel import Kernel

DEFAULT_EXAMPLES = 200
MAX_JOBS = 1024
_REPORT_SECONDS = 0.5
"""Kept back from `--time`, for writing the report."""


def fuzz(
    kernels: KernelsArgument = None,
    max_examples: Annotated[
        int | None,
        typer.Option(
            metavar="N", help=f"Cases for each kernel. {DEFAULT_EXAMPLES}, unless --time is given."
        ),
    ] = None,
    seconds: Annotated[
        float | None,
        typer.Option("--time", metavar="SECONDS", help="In all, shrinking included."),
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="By default, a fresh one.")] = None,
    jobs: Annotated[
        int | None, typer.Option("-j", "--jobs", metavar="N", help="Processes on this machine.")
    ] = None,
    remote: Annotated[
        list[str] | None,
        typer.Option(
            "--tx",
            metavar="SPEC",
            help="Repeatable. A pytest-xdist worker: ssh=HOST, or socket=HOST:PORT.",
        ),
    ] = None,
    no_known: NoKnownOption = False,
    wide: Annotated[
        bool, typer.Option("--wide", help="Also draw what the signature merely accepts.")
    ] = False,
    coverage: Annotated[
        bool, typer.Option("--coverage", help="Measure which lines and branches of the C++ ran.")
    ] = False,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="For fixtures, the report and the database.")
    ] = Path(".ascdiff"),
    backends: BackendOption = None,
    sources: SourcesOption = None,
    force_launch: ForceLaunchOption = False,
    recordings: RecordingsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Draw cases, compare every back end with numpy, and shrink what fails."""
    started = time.monotonic()
    _check_budget(max_examples, seconds, jobs, bool(remote))
    for worker in remote or []:
        if not re.match(r"(\d+\*)?(ssh=.|socket=[^:/]+:\d+($|//)|popen($|//))", worker):
            raise BadInput(f"--tx takes ssh=HOST or socket=HOST:PORT, not {worker!r}")
    from ascdiff.campaign.alarm import Alarm

    alarm = Alarm(seconds and seconds - min(_REPORT_SECONDS, seconds / 20))

    from ascdiff.campaign.plan import Plan
    from ascdiff.campaign.results import Results
    from ascdiff.cli.progress import progress
    from ascdiff.run.lookup import load_kernels

    out = out.expanduser()
    plan = Plan(
        options=backend_options(backends, sources, force_launch, recordings, coverage),
        seed=secrets.randbelow(10**9) if seed is None else seed,
        max_examples=max_examples or (None if seconds else DEFAULT_EXAMPLES),
        seconds=seconds,
        wide=wide,
        honour_known=not no_known,
        database=out.resolve() / "database",
        # A seed and a count are a request for the very same cases again.
        reuse=seed is None or seconds is not None,
    )
    loaded = load_kernels(kernels)
    _check_writable(out)
    names = [kernel.name for kernel in loaded]
    errors.print(f"Fuzzing {', '.join(names)} with seed {plan.seed}")
    with alarm.armed():
        with progress(names, plan) as show:
            results = Results(out / "fixtures", show)
            try:
                _conduct(plan, loaded, alarm, results, ["popen"] * (jobs or 0) + (remote or []))
            except Exception:
                if results.findings:
                    _publish(
                        results.close(), plan.seed, started, out, plan.options.sources, as_json
                    )
                raise
        summary = results.close()
        summary.interrupted = alarm.signal is not None
        found = any(not finding.known for finding in summary.findings)
        if not (found or summary.interrupted or summary.problems):
            summary.require_ran(plan.options.backends)
        _publish(summary, plan.seed, started, out, plan.options.sources, as_json)
    if alarm.signal is not None:
        raise typer.Exit(128 + alarm.signal)
    if found or summary.problems:
        raise typer.Exit(Status.FINDING if found else Status.UNAVAILABLE)


def _conduct(
    plan: "Plan", kernels: list["Kernel"], alarm: "Alarm", results: "Results", workers: list[str]
) -> None:
    if workers in ([], ["popen"]):
        from ascdiff.campaign.worker_loop import keep_caches_with, work

        keep_caches_with(plan)
        work(plan, kernels, alarm, results.receive)
    else:
        from ascdiff.campaign.controller import distribute

        distribute(plan, kernels, alarm, results, workers)


def _check_budget(examples: int | None, seconds: float | None, jobs: int | None, tx: bool) -> None:
    if examples is not None and examples < 1:
        raise BadInput(f"--max-examples must be at least 1, not {examples}")
    if seconds is not None and not 0 < seconds < math.inf:
        raise BadInput(f"--time must be a positive number of seconds, not {seconds:g}")
    if jobs is not None and not (0 if tx else 1) <= jobs <= MAX_JOBS:
        raise BadInput(f"-j must be from 1 to {MAX_JOBS}, not {jobs}")


def _check_writable(out: Path) -> None:
    """Now, rather than at the end of a night."""
    try:
        (out / "fixtures").mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out / "fixtures").close()
    except OSError as error:
        raise BadInput(f"cannot write in {out}: {error.strerror}") from None


def _publish(
    summary: "Summary", seed: int, started: float, out: Path, sources: Path | None, as_json: bool
) -> None:
    from ascdiff.cli.tables import summary_table
    from ascdiff.report.html import write_report
    from ascdiff.report.junit import write_junit
    from ascdiff.report.terminal import render

    summary.seed, summary.seconds = seed, time.monotonic() - started
    for write, path in ((write_junit, out / "junit.xml"), (write_report, out / "report.html")):
        try:
            write(summary, path, sources)
        except OSError as error:
            summary.problems.append(f"could not write {path}: {error.strerror}")
    if as_json:
        print_json(summary)
        return
    new = [finding for finding in summary.findings if not finding.known]
    # What could not be saved is known from the terminal alone.
    for finding in summary.findings if summary.problems else new:
        console.print(render(finding, sources), end="\n\n", soft_wrap=True)
    console.print(summary_table(summary), soft_wrap=True)
    verdict = _counted(len(new), "new finding") if new else "Nothing new"
    cases = _counted(sum(summary.cases.values()), "case")
    ending = f"{verdict} in {cases} and {summary.seconds:.1f} s, with seed {seed}"
    ending += " (interrupted)." if summary.interrupted else "."
    if not summary.problems:
        ending += f" Report: {out / 'report.html'}"
    console.print(f"\n{ending}", style="bold red" if new else "bold green", soft_wrap=True)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
