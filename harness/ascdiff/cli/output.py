"""Where commands write: text, JSON and errors."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any, NoReturn

import typer
from rich.console import Console

from ascdiff.common.errors import Status

# Users' text is full of brackets and colons, so none of it is read as markup.
console = Console(markup=False, emoji=False, highlight=False)
errors = Console(markup=False, emoji=False, highlight=False, stderr=True, soft_wrap=True)

_pending_json: list[dict[str, Any]] = []


@contextmanager
def reserve_stdout() -> Iterator[None]:
    """Sends whatever a spec, a kernel or a compiler prints to standard error, then prints JSON."""
    _pending_json.append({})
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(saved, 1)
        os.close(saved)
        if document := _pending_json.pop():
            print(json.dumps(document, indent=2))


def print_json(document: Any) -> None:
    """Takes a dict or a pydantic model. It is printed when the command ends."""
    from pydantic_core import to_jsonable_python

    _pending_json[-1].update(to_jsonable_python(document))


def fail(message: str, status: Status) -> NoReturn:
    errors.print(f"ascdiff: {message}")
    if _pending_json:
        print_json({"error": message, "status": status})
    raise typer.Exit(status)
