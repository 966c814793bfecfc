"""`ascdiff build`."""

from typing import Annotated, Any

import typer

from ascdiff.cli.options import (
    ChipOption,
    JsonOption,
    KernelsArgument,
    SourcesOption,
    backend_options,
    chips_named,
)
from ascdiff.cli.output import console, errors, print_json
from ascdiff.common.errors import CompileError, Status, Unavailable


def build(
    kernels: KernelsArgument = None,
    chip: ChipOption = None,
    probes: Annotated[
        bool, typer.Option("--probes", help="The probes, and only the kernels that are named.")
    ] = False,
    max_examples: Annotated[
        int,
        typer.Option(
            min=1, metavar="N", help="Cases drawn to find a kernel's dtypes and tiling keys."
        ),
    ] = 100,
    sources: SourcesOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compile kernels with CANN. It needs no card."""
    from ascdiff.backends.npu import build as compiler
    from ascdiff.backends.npu.toolkit import find_toolkit
    from ascdiff.backends.source.backend import SourceBackend
    from ascdiff.campaign.build_variants import kernel_units, probe_units
    from ascdiff.run.lookup import load_kernels

    source = SourceBackend(backend_options(None, sources))
    chips, folder = chips_named(chip), source.options.sources
    loaded = load_kernels(kernels) if kernels or not probes else []
    toolkit = find_toolkit()
    skipped: dict[str, str] = {}
    wanted = []
    for kernel in loaded:
        own = [each for each in kernel.chips if each in chips]
        if own and (obstacle := source.obstacle(kernel)):
            if kernels:
                raise Unavailable(f"{kernel.name}: {obstacle}")
            skipped[kernel.name] = obstacle
        elif not own:
            skipped[kernel.name] = f"it is for the {kernel.chips[0].name}"
        else:
            wanted += [(kernel, each) for each in own]

    groups = [(k.name, c, kernel_units(k, c, folder, max_examples)) for k, c in wanted]
    groups += [("probes", each, probe_units(each)) for each in chips if probes]
    builds: list[dict[str, Any]] = []
    for name, target, units in groups:
        title = f"{name} on the {target.name}"
        if obstacle := toolkit.obstacle(target):
            skipped[title] = obstacle
            continue
        for unit in units:
            result: dict[str, Any] = {"kernel": name, "chip": target.name, "variant": unit.label}
            try:
                result["library"] = compiler.build(toolkit, unit)
            except CompileError as error:
                result["error"] = str(error)
                errors.print(f"ascdiff: {error}")
            builds.append(result)
            outcome = result.get("library", "does not compile")
            console.print(f"{title} ({unit.label}): {outcome}", soft_wrap=True)
    for name, reason in skipped.items():
        console.print(f"{name}: skipped, since {reason}", soft_wrap=True)
    if not builds:
        raise Unavailable(f"nothing was built: {'; '.join(dict.fromkeys(skipped.values()))}")
    if as_json:
        print_json({"cann": toolkit.version, "builds": builds, "skipped": skipped})
    if any("error" in each for each in builds):
        raise typer.Exit(Status.BAD_INPUT)
