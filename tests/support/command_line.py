"""Running the `ascdiff` command in this process."""

import json
from pathlib import Path

from typer.testing import CliRunner

from ascdiff.cli import app

TOYS = Path(__file__).with_name("toy_specs.py")


def toy(name):
    return f"{TOYS}::{name}"


def toy_line(comment):
    lines = TOYS.read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith(f"# {comment}"))


def ascdiff(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)


def ascdiff_json(*arguments):
    """The exit status and the one object that was printed, on the emulator alone."""
    result = ascdiff(*arguments, "--backend", "emulator", "--json")
    return result.exit_code, json.loads(result.stdout)
