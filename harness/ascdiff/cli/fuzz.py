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
    ChipOption,
    ForceLaunchOption,
    JsonOption,
    KernelsArgument,
    NoKnownOption,
    PaddingOption,
    RealRoutinesOption,
    RecordingsOption,
    SourcesOption,
    backend_options,
    chips_named,
)
from ascdiff.cli.output import errors, fail
from ascdiff.common.errors import BadInput, Status, as_shown, shortage

if TYPE_CHECKING:
    from ascdiff.campaign.alarm import Alarm
    from ascdiff.campaign.plan import Plan
    from ascdiff.campaign.results import Results
    from ascdiff.spec.kernel import Kernel
    from kernels_py.core.chips import Chip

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
    chip: ChipOption = None,
    no_known: NoKnownOption = False,
    wide: Annotated[
        bool, typer.Option("--wide", help="Also draw what the signature merely accepts.")
    ] = False,
    huge: Annotated[
        bool,
        typer.Option("--huge", help="Also run tensors past 2^31 elements, on addresses alone."),
    ] = False,
    coverage: Annotated[
        bool, typer.Option("--coverage", help="Measure which lines and branches of the C++ ran.")
    ] = False,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="For fixtures, the report and the database.")
    ] = Path(".ascdiff"),
    backends: BackendOption = None,
    sources: SourcesOption = None,
    padding: PaddingOption = 0,
    real_routines: RealRoutinesOption = False,
    force_launch: ForceLaunchOption = False,
    recordings: RecordingsOption = None,
    verbose: Annotated[
        bool,
        typer.Option("-v", "--verbose", help="Also list known defects, notes, builds and skips."),
    ] = False,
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
    from ascdiff.campaign.verdict import failure_of, give_verdicts, shortfalls
    from ascdiff.cli.progress import progress
    from ascdiff.cli.publishing import Publisher
    from ascdiff.fixtures.mended import fixtures_of_known
    from ascdiff.report.terminal import safe_text
    from ascdiff.report.wording import listed
    from ascdiff.run.lookup import left_out, load_kernels, split_folders

    out = out.expanduser()
    with Publisher(out, started, as_json, verbose) as publisher:
        options = backend_options(
            backends, sources, force_launch, recordings, coverage, padding, real_routines
        )
        folders, others = split_folders(kernels or [])
        if folders and (lacking_part := [each.name for each in left_out(kernels or [])]):
            message = f"Left out, with no op_kernel/ or no OP_ADD: {listed(lacking_part, 20)}"
            errors.print(safe_text(message))
        if is_library := len(folders) > 1:
            if remote:
                raise BadInput("a library runs on this machine only, so it takes -j and not --tx")
            loaded = load_kernels(others, options.sources) if others else []
        else:
            publisher.operator = folders[0].name if folders and not others else None
            loaded = load_kernels(kernels, options.sources)
            if len(loaded) == 1 and loaded[0].operator:
                publisher.operator = loaded[0].name
        if chip is not None:
            loaded = _for_chip(loaded, chips_named(chip)[0], named=bool(kernels))
        plan = Plan(
            options=options,
            seed=secrets.randbelow(10**9) if seed is None else seed,
            max_examples=max_examples or (None if seconds else DEFAULT_EXAMPLES),
            seconds=seconds,
            wide=wide,
            huge=huge,
            chip=chip and chips_named(chip)[0].name,
            honour_known=not no_known,
            database=out.resolve() / "database",
            # A seed and a count are a request for the very same cases again.
            reuse=seed is None or seconds is not None,
            named=bool(kernels),
            fixtures=fixtures_of_known(loaded, [out / "fixtures", Path("fixtures")]),
        )
        _check_writable(out)
        if is_library:
            from ascdiff.cli.library import fuzz_library

            fuzz_library(folders, loaded, plan, alarm, jobs or 1, out, publisher)
            return
        names = [kernel.name for kernel in loaded]
        errors.print(f"Fuzzing {', '.join(names)} with seed {plan.seed}")
        workers = ["popen"] * (jobs or 0) + (remote or [])
        with alarm.armed():
            with progress(names, plan) as show:
                results = Results(out / "fixtures", show)
                try:
                    _conduct(plan, loaded, alarm, results, workers)
                except Exception as error:
                    if results.findings:
                        summary = results.close()
                        give_verdicts(summary, plan, [failure_of(error)])
                        publisher.publish(summary, plan, [as_shown(error)])
                    raise
            summary = results.close()
            summary.interrupted = alarm.signal is not None
            lacking = [] if summary.interrupted else shortfalls(summary, plan, out)
            give_verdicts(summary, plan)
            publisher.publish(summary, plan, lacking)
    if alarm.signal is not None:
        raise typer.Exit(128 + alarm.signal)
    if any(not finding.known for finding in summary.findings):
        raise typer.Exit(Status.FINDING)
    if lacking:
        fail("\n".join(map(str, lacking)), lacking[0].status)
    if summary.problems:
        raise typer.Exit(Status.UNAVAILABLE)


def _for_chip(kernels: list["Kernel"], chip: "Chip", named: bool) -> list["Kernel"]:
    for kernel in kernels if named else ():
        if chip not in kernel.chips:
            raise BadInput(f"{kernel.name} is for the {kernel.chips[0].name}, not the {chip.name}")
    return [kernel for kernel in kernels if chip in kernel.chips]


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
        raise shortage(error) or BadInput(f"cannot write in {out}: {error.strerror}") from None
