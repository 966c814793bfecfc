"""`ascdiff new`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer


def new(
    source: Annotated[Path, typer.Argument(help="The C++ file that defines the entry.")],
    entry: Annotated[
        str | None, typer.Option(help="The __global__ function, if there are several.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="The spec to write. By default NAME_spec.py, beside it.")
    ] = None,
) -> None:
    """Write a spec to fill in, from a kernel's signature. Never overwrites a file."""
    from ascdiff.report.command import as_argument
    from ascdiff.scaffold.draft import write_spec

    spec = out or source.parent / f"{source.stem}_spec.py"
    write_spec(source, spec, entry)
    command = shlex.join(["ascdiff", "fuzz", as_argument(spec)])
    typer.echo(f"Wrote {spec}. Fill in each `...` there, then run:\n\n    {command}")
