"""`ascdiff run`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ascdiff.cli.options import (
    KERNEL_HELP,
    BackendOption,
    ForceLaunchOption,
    JsonOption,
    NoKnownOption,
    PaddingOption,
    RecordingsOption,
    SourcesOption,
    backend_options,
)
from ascdiff.cli.output import console, print_json
from ascdiff.common.errors import BadInput, Status

if TYPE_CHECKING:
    from ascdiff.findings.finding import Step
    from ascdiff.findings.summary import Summary
    from ascdiff.run.runner import Outcome

_REACH = {
    "real": "a case that real callers send",
    "scaled": "a real caller's case on a scaled-down UB",
    "wide": "a wide case: accepted, but not sent by real callers",
    None: "the spec does not say whether real callers send this case",
}


def run(
    kernel: Annotated[str, typer.Argument(metavar="KERNEL", help=KERNEL_HELP)],
    case: Annotated[str, typer.Option(metavar="JSON", help="The case, as a JSON object.")],
    trace: Annotated[bool, typer.Option("--trace", help="Print every call.")] = False,
    generator: Annotated[
        int | None,
        typer.Option(metavar="N", help="The data generator's version, as in a fixture."),
    ] = None,
    no_known: NoKnownOption = False,
    backends: BackendOption = None,
    sources: SourcesOption = None,
    padding: PaddingOption = 0,
    force_launch: ForceLaunchOption = False,
    recordings: RecordingsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run one case."""
    from ascdiff.backends.explain import step_of
    from ascdiff.campaign.dtype_names import with_own_dtype_names
    from ascdiff.case.compare import idle_failure
    from ascdiff.case.job import prepare
    from ascdiff.findings.grouping import ranked
    from ascdiff.run.lookup import load_kernel
    from ascdiff.run.runner import Runner
    from ascdiff.spec import data

    generator = data.VERSION if generator is None else generator
    data.require_version(generator, "--generator")
    options = backend_options(backends, sources, force_launch, recordings, padding=padding)
    loaded = load_kernel(kernel)
    typed = with_own_dtype_names(loaded, _parse(case))
    job = prepare(loaded, typed, generator=generator, padding=padding)
    with Runner(options, [job.kernel], honour_known=not no_known) as runner:
        runner.require_sources([loaded], named=True)
        outcome = runner.run(job, record=trace)
    summary = runner.summary
    summary.findings = ranked(outcome.findings)
    if not outcome.findings:
        runner.require_ran()
        # An empty tensor is a case worth typing, though nothing can come out of it.
        is_empty = any(each.given is not None and not each.nbytes for each in job.layout.buffers)
        if idle_failure(job) is None and not is_empty:
            raise summary.not_checked([loaded.name])[0]
    traces = {
        name: [step_of(call) for call in result.calls]
        for name, result in outcome.results.items()
        if trace and result.calls is not None
    }
    if as_json:
        print_json(summary)
        print_json({"reach": job.reach} | ({"trace": traces} if trace else {}))
    else:
        for name, steps in traces.items():
            _print_trace(name, steps)
        heading = f"{job.kernel.name} on {job.chip.name}: {_REACH[job.reach]}"
        _print_outcome(outcome, summary, heading, options.sources)
    if outcome.findings:
        raise typer.Exit(Status.FINDING)


def _parse(text: str) -> dict[str, Any]:
    from ascdiff.common.json_files import without_repeats

    try:
        case = json.loads(text.lstrip("\ufeff"), object_pairs_hook=without_repeats)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"--case is not valid JSON: {error}") from None
    if not isinstance(case, dict):
        raise BadInput('--case must be a JSON object, such as {"n": 1}')
    return case


def _print_trace(backend: str, steps: list["Step"]) -> None:
    places = [f"{Path(step.file).name}:{step.line}" if step.file else "" for step in steps]
    width = max(map(len, places), default=0)
    print(f"calls on {backend}:")
    for step, place in zip(steps, places, strict=True):
        print(
            f"{step.step:6}  core {step.core:<2} {step.pipe or '':4}  {place:{width}}  {step.text}"
        )
    print()


def _print_outcome(
    outcome: "Outcome", summary: "Summary", heading: str, sources: Path | None
) -> None:
    from ascdiff.cli.tables import remarks
    from ascdiff.findings.grouping import across_backends
    from ascdiff.report.terminal import render

    for finding in across_backends(outcome.findings):
        console.print(render(finding, sources), end="\n\n", soft_wrap=True)
    console.print(heading, soft_wrap=True)
    for name in outcome.results:
        checks = dict.fromkeys(f.check for f in outcome.findings if f.backend == name)
        verdict = ", ".join(checks) or "agrees with numpy"
        console.print(f"{name}: {verdict}", style="red" if checks else "green")
    for line in remarks(summary):
        console.print(line, soft_wrap=True)
