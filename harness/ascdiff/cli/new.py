"""`ascdiff new`."""

import re
import shlex
from pathlib import Path
from typing import Annotated

import typer

from ascdiff.cli.options import chips_named
from ascdiff.common.errors import BadInput


def new(
    source: Annotated[Path, typer.Argument(help="The C++ file that defines the entry.")],
    entry: Annotated[
        str | None,
        typer.Option(help="The __global__ function, if there are several; or as in 'add<half>'."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="The spec to write. By default NAME_spec.py, beside it.")
    ] = None,
    include: Annotated[
        list[Path] | None, typer.Option("-I", metavar="DIR", help="Repeatable. Headers' folder.")
    ] = None,
    defines: Annotated[
        list[str] | None, typer.Option("-D", metavar="NAME=VALUE", help="Repeatable. A macro.")
    ] = None,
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

    folders = [folder.expanduser() for folder in include or ()]
    for folder in folders:
        if not folder.is_dir():
            raise BadInput(f"-I {folder} is not a folder")
    macros = dict(map(_macro, defines or ()))
    chip_name = chips_named(chip)[0].name if chip else None
    spec = out or source.parent / f"{source.stem}_spec.py"
    write_spec(Request(source, entry, chip_name, folders, macros, tiling_key), spec)
    command = shlex.join(["ascdiff", "fuzz", as_argument(spec)])
    typer.echo(f"Wrote {spec}. Fill in each `...` there, then run:\n\n    {command}")


def _macro(define: str) -> tuple[str, str]:
    name, equals, value = define.partition("=")
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) or "\n" in value:
        raise BadInput(f"-D takes NAME or NAME=VALUE on one line, not {define!r}")
    return name, value if equals else "1"
