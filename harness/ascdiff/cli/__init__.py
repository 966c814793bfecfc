"""The `ascdiff` command. Commands import what they need when they run, so `--help` is quick."""

import functools
from collections.abc import Callable
from typing import Annotated, Any

import typer

from ascdiff.cli import build, doctor, execute, fuzz, listing, new, probe, recheck, replay, run
from ascdiff.cli.output import fail
from ascdiff.common.errors import as_shown

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"ascdiff {version('ascdiff')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Differential fuzzing for AscendC kernels: numpy against an emulated AI Core and an NPU."""


def _with_exit_status(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def guarded(**arguments: Any) -> None:
        try:
            command(**arguments)
        except (typer.Exit, typer.BadParameter, BrokenPipeError):
            raise
        except Exception as error:
            shown = as_shown(error)
            fail(str(shown), shown.status)

    return guarded


_COMMANDS: dict[str, Callable[..., None]] = {
    "list": listing.listing,
    "doctor": doctor.doctor,
    "run": run.run,
    "fuzz": fuzz.fuzz,
    "exec": execute.execute,
    "replay": replay.replay,
    "new": new.new,
    "build": build.build,
    "probe": probe.probe,
    "recheck": recheck.recheck,
}
for _name, _command in _COMMANDS.items():
    app.command(_name, cls=execute.Command if _name == "exec" else None)(
        _with_exit_status(_command)
    )


def main() -> None:
    app(prog_name="ascdiff")
