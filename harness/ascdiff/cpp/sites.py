"""The source lines of a build's code addresses."""

import os
import re
from functools import cache, lru_cache
from pathlib import Path

from ascdiff.cpp.address_map import AddressMap
from ascdiff.cpp.compiler import PACKAGE
from kernels_py.core.recording import Site


@cache
def _real(file: str) -> str:
    return os.path.realpath(file) if file else file


def site(file: str, line: int, function: str) -> Site:
    """A site whose function name has no scope, parameters or template arguments."""
    while (plainer := re.sub(r"<[^<>]*>|\([^()]*\)|\[[^][]*\]", "", function)) != function:
        function = plainer
    bare = function.removesuffix(" const").rpartition("::")[2].rpartition(" ")[2]
    return Site(_real(file), line, bare)


@lru_cache(maxsize=32)
def _address_map(library: Path) -> AddressMap:
    return AddressMap(library)


@lru_cache(maxsize=1024)
def users_sites(library: Path, offsets: tuple[int, ...]) -> list[Site]:
    """The lines of these addresses. Lines in our headers are left out if there are any others."""
    places = map(_address_map(library).place, offsets)
    sites = [site(*place) if place else Site("", 0, "") for place in places]
    return [each for each in sites if each.line and not is_our_header(each.file)] or sites


def is_our_header(file: str) -> bool:
    return file.startswith(f"{PACKAGE}/")
