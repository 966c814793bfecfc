"""The names that the vendor's toolkit has, emulated or not: of its API and of its headers."""

from functools import cache
from pathlib import Path

from ascdiff.cpp.cache import cached, folder
from ascdiff.cpp.compiler import PACKAGE


@cache
def api_names() -> frozenset[str]:
    return frozenset(_listed("api_names.txt"))


def header_folder() -> Path:
    """An empty file for each header, since our kernel_operator.h is included before them all."""
    return _header_folder(folder())


@cache
def _header_folder(_cache: Path) -> Path:
    headers = _listed("header_names.txt")

    def fill(entry: Path) -> None:
        for header in headers:
            (entry / header).parent.mkdir(parents=True, exist_ok=True)
            (entry / header).touch()

    return cached(["vendor headers", *headers], fill)


def _listed(file: str) -> list[str]:
    lines = (PACKAGE / file).read_text().splitlines()
    return [name for line in lines if not line.startswith("#") for name in line.split()]
