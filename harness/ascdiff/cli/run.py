"""`ascdiff run`."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer

from ascdiff.cli.options import (
    KERNEL_HELP,
    BackendOption,
    ChipOption,
    ForceLaunchOption,
    JsonOption,
    NoKnownOption,
    PaddingOption,
    RealRoutinesOption,
    RecordingsOption,
    SourcesOption,
    backend_options,
    chips_named,
)
from ascdiff.cli.output import console, errors, print_json
from ascdiff.common.errors import BadInput, Status, shortage

if TYPE_CHECKING:
    from ascdiff.case.job import Job
    from ascdiff.findings.summary import Summary
    from ascdiff.run.runner import Outcome

DEFAULT_SIZE_LIMIT = 32
_REACH = {
    "real": "a case that real callers send",
    "scaled": "a real caller's case on a scaled-down UB",
    "wide": "a wide case: accepted, but not sent by real callers",
    None: "the spec does not say whether real callers send this case",
}


def run(
    kernel: Annotated[str, typer.Argument(metavar="KERNEL", help=KERNEL_HELP)],
    case: Annotated[
        str | None, typer.Option(metavar="JSON", help="The case, as a JSON object.")
    ] = None,
    cases: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="A TTK file of an operator's cases.")
    ] = None,
    size_limit: Annotated[
        int | None,
        typer.Option(
            metavar="MIB",
            help=f"Skip a row of --cases whose tensors hold more. {DEFAULT_SIZE_LIMIT} by default.",
        ),
    ] = None,
    chip: ChipOption = None,
    trace: Annotated[bool, typer.Option("--trace", help="Print every call.")] = False,
    trace_lines: Annotated[
        list[str] | None,
        typer.Option(
            "--trace-line",
            metavar="[FILE:]LINE",
            help="Repeatable. Trace only this line, with the data that it reads and writes.",
        ),
    ] = None,
    trace_cores: Annotated[
        list[int] | None,
        typer.Option("--trace-core", metavar="N", help="Repeatable. The same for a core."),
    ] = None,
    trace_elements: Annotated[
        int, typer.Option(metavar="N", help="How many elements of each operand these two show.")
    ] = 64,
    save: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.npz", help="Save the inputs, and the expected and actual outputs."
        ),
    ] = None,
    generator: Annotated[
        int | None,
        typer.Option(metavar="N", help="The data generator's version, as in a fixture."),
    ] = None,
    no_known: NoKnownOption = False,
    backends: BackendOption = None,
    sources: SourcesOption = None,
    padding: PaddingOption = 0,
    real_routines: RealRoutinesOption = False,
    force_launch: ForceLaunchOption = False,
    recordings: RecordingsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run one case, or each row of a TTK file."""
    from ascdiff.campaign.dtype_names import with_own_dtype_names
    from ascdiff.case.huge import prepare_any_size
    from ascdiff.cli.trace import Trace
    from ascdiff.findings.grouping import ranked
    from ascdiff.run.lookup import load_kernel
    from ascdiff.run.runner import Runner
    from ascdiff.run.unchecked import failure_if_idle
    from ascdiff.run.without_reference import failure_of_reference
    from ascdiff.spec import data
    from ascdiff.spec.platform import chip_name

    if (case is None) == (cases is None):
        raise BadInput("give either --case JSON or --cases FILE.csv")
    generator = data.VERSION if generator is None else generator
    data.require_version(generator, "--generator")
    chosen = Trace.typed(trace_lines or (), trace_cores or (), trace_elements)
    trace = trace or chosen.has_data
    if save is not None and save.suffix != ".npz":
        raise BadInput(f"--save takes a name that ends in .npz, not {save}")
    options = backend_options(
        backends, sources, force_launch, recordings, padding=padding, real_routines=real_routines
    )
    if cases is not None and (trace or save):
        raise BadInput("--trace and --save are for one --case; a finding's rerun line gives it")
    most = data.MAX_BYTES >> 20
    if size_limit is not None and (cases is None or not 1 <= size_limit <= most):
        raise BadInput(f"--size-limit goes with --cases, and is from 1 to {most} MiB")
    wanted = chips_named(chip)
    loaded = load_kernel(kernel, options.sources)
    if not (chips := [each for each in loaded.chips if each in wanted]):
        raise BadInput(f"{loaded.name} is for the {loaded.chips[0].name}, not the {wanted[0].name}")
    if cases is not None:
        from ascdiff.cli.case_file import run_case_file

        run_case_file(
            loaded,
            cases.expanduser(),
            chips,
            options,
            limit=(size_limit or DEFAULT_SIZE_LIMIT) << 20,
            generator=generator,
            honour_known=not no_known,
            as_json=as_json,
        )
        return
    typed = with_own_dtype_names(loaded, _parse(case or ""))
    if chip is not None and chip_name(typed.setdefault("chip", chips[0].name)) != chips[0].name:
        raise BadInput(f"the case is for the chip {typed['chip']!r}, and --chip says {chip}")
    job = prepare_any_size(loaded, typed, generator, padding)
    is_huge = job.layout.on_addresses
    if is_huge and (trace or save):
        raise BadInput("this case runs on addresses alone, so it cannot be traced or saved")
    with Runner(options, [job.kernel], honour_known=not no_known) as runner:
        runner.require_sources([loaded], named=True)
        with chosen.keeping_data():
            outcome = runner.run(job, record=trace)
    printed = _printed(outcome)
    _show_printed(printed, as_json)
    # That text is shown once, and whole.
    outcome.findings = [each.model_copy(update={"printed": ""}) for each in outcome.findings]
    if save is not None:
        _save(job, outcome, save.expanduser())
    summary = runner.summary
    summary.findings = ranked(outcome.findings)
    if not outcome.findings:
        runner.require_ran()
        # An empty tensor is a case worth typing, though nothing can come out of it.
        is_empty = any(each.given is not None and not each.nbytes for each in job.layout.buffers)
        results = outcome.results.values()
        proves_nothing = not (is_huge or is_empty) and failure_if_idle(job, results) is None
        if proves_nothing or failure_of_reference(job):
            raise summary.not_checked([loaded.name])[0]
    traces = {
        name: result.calls
        for name, result in outcome.results.items()
        if trace and result.calls is not None
    }
    if as_json:
        print_json(summary)
        print_json({"reach": job.reach, "printed": printed})
        if trace:
            print_json({"trace": {name: chosen.as_json(calls) for name, calls in traces.items()}})
    else:
        for name, calls in traces.items():
            _write(sys.stdout, (f"{line}\n" for line in chosen.as_text(name, calls)))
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


def _printed(outcome: "Outcome") -> dict[str, str]:
    """By back end."""
    return {
        name: text
        for name, result in outcome.results.items()
        if result.printout and (text := "".join(result.printout.pieces()))
    }


def _show_printed(printed: dict[str, str], as_json: bool) -> None:
    """A port and its original that print the same text show it once."""
    for text in dict.fromkeys(printed.values()):
        backends = " and ".join(name for name in printed if printed[name] == text)
        _write(sys.stderr if as_json else sys.stdout, [f"printed on {backends}:\n{text}\n"])


def _write(stream: TextIO, pieces: Iterable[str]) -> None:
    """Far quicker than the console. A kernel's text may have what the stream cannot encode."""
    encoding = stream.encoding or "utf-8"
    stream.writelines(each.encode(encoding, "backslashreplace").decode(encoding) for each in pieces)
    stream.flush()


def _save(job: "Job", outcome: "Outcome", path: Path) -> None:
    from ascdiff.report.npz import write_npz

    # One name for each tensor. The C++ runs after a port, so its parameters' names win.
    layouts = [job.layout, *(each.layout for each in outcome.results.values() if each.layout)]
    try:
        write_npz(layouts[-1], outcome.results.values(), path)
    except OSError as error:
        raise shortage(error) or BadInput(f"cannot write {path}: {error.strerror}") from None
    ended = [name for name, result in outcome.results.items() if result.outputs is None]
    lacking = f", with no outputs of {' or '.join(ended)}: a fault ended the launch" * bool(ended)
    errors.print(f"Saved {path}{lacking}")


def _print_outcome(
    outcome: "Outcome", summary: "Summary", heading: str, sources: Path | None
) -> None:
    from ascdiff.cli.tables import remarks
    from ascdiff.findings.grouping import across_backends
    from ascdiff.report.terminal import render

    for finding in across_backends(outcome.findings):
        console.print(render(finding, sources), end="\n\n", soft_wrap=True)
    console.print(heading, soft_wrap=True)
    has_reference = all(each.has_reference is not False for each in summary.kernels.values())
    passed = "agrees with numpy" if has_reference else "no check failed"
    if any(each.huge for each in summary.kernels.values()):
        passed = "no check failed on addresses alone; values were not checked"
    for name in outcome.results:
        checks = dict.fromkeys(f.check for f in outcome.findings if f.backend == name)
        verdict = ", ".join(checks) or passed
        console.print(f"{name}: {verdict}", style="red" if checks else "green")
    for line in remarks(summary):
        console.print(line, soft_wrap=True)
