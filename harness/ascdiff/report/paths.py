"""Paths as they are shown."""

from pathlib import Path

from ascdiff.findings.finding import Place


def nearby(file: str | Path) -> str:
    """From the working folder if it lies in there, and otherwise as it is."""
    path, here = Path(file), Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def location(place: Place) -> str:
    """`file:line`, or as much of it as is known."""
    if place.file is None:
        return ""
    return nearby(place.file) + (f":{place.line}" if place.line else "")
