"""`ascdiff new`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from ascdiff.cli.options import (
    DefineOption,
    IncludeOption,
    chips_named,
    header_folders,
    macros_defined,
)


def new(
    source: Annotated[Path, typer.Argument(help="The C++ file that defines the entry.")],
    entry: Annotated[
        str | None,
        typer.Option(help="The __global__ function, if there are several; or as in 'add<half>'."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="The spec to write. By default NAME_spec.py, beside it.")
    ] = None,
    include: IncludeOption = None,
    defines: DefineOption = None,
    chip: Annotated[
        str | None,
        typer.Option(metavar="910b|950", help="By default as the kernel's files suggest."),
    ] = None,
    tiling_key: Annotated[
        int | None,
        typer.Option(min=0, max=2**64 - 1, help="By default the first that the kernel has."),
    ] = None,
) -> None:
    """Build a kernel, and write a spec to fill in for it. Never overwrites a file."""
    from ascdiff.report.command import as_argument
    from ascdiff.scaffold.draft import write_spec
    from ascdiff.scaffold.reading import Request

    folders, macros = header_folders(include), macros_defined(defines)
    chip_name = chips_named(chip)[0].name if chip else None
    spec = out or source.parent / f"{source.stem}_spec.py"
    write_spec(Request(source, entry, chip_name, folders, macros, tiling_key), spec)
    command = shlex.join(["ascdiff", "fuzz", as_argument(spec)])
    typer.echo(f"Wrote {spec}. Fill in each `...` there, then run:\n\n    {command}")
