"""A binary's symbols, and the search for the source file that defines a missing one."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ascdiff.common.errors import Unavailable
from ascdiff.cpp.compiler import ToolFailed, run_tool

# The standard library's, ours, and what runs only while the program starts.
_NOT_USERS = re.compile(
    r"_ZZ?N?[KRO]*(?:S[tabsiod]|9__gnu_cxx|10__cxxabiv1|7ascdiff|4gert|2ge|2fe|16platform_ascendc)"
    r"|_Z(?:n[wa]|d[la])|_GLOBAL_|_Z41__static_init|__cxx_global|asan\.|_sub_[ID]_"
)
_UNDEFINED = re.compile(r"undefined reference to [`'](.+)'$|undefined symbol: (.+)", re.MULTILINE)
_TEMPLATE_ARGUMENTS = re.compile(r"<[^<>]*>|\[abi:\w+\]")


class Symbol(NamedTuple):
    address: int
    size: int
    kind: str
    """nm's letter."""
    name: str
    """Mangled."""

    @property
    def is_users(self) -> bool:
        return not _NOT_USERS.match(self.name)

    @property
    def is_function(self) -> bool:
        return self.kind in "tTwW"


def binutils(tool: str, *arguments: str | Path, text: str | None = None) -> str:
    if not shutil.which(tool):
        raise Unavailable(f"{tool} is not installed; it is in binutils, with the linker")
    try:
        return run_tool([tool, *arguments], text)
    except ToolFailed as failure:
        raise Unavailable(f"{tool} cannot read a build of host code: {failure}") from None


def symbols_of(binary: Path) -> list[Symbol]:
    """In order of address."""
    rows = map(str.split, binutils("nm", "--defined-only", "-n", "-S", binary).splitlines())
    return [Symbol(int(row[0], 16), int(row[1], 16), *row[2:]) for row in rows if len(row) == 4]


def exported_by(binary: Path) -> set[str]:
    """As the linker spells them in its errors."""
    rows = binutils("nm", "--defined-only", "-g", "-C", binary).splitlines()
    return {row.split(" ", 2)[-1] for row in rows}


def undefined_in(message: str) -> list[str]:
    """The symbols that a linker has missed."""
    return list(dict.fromkeys(map("".join, _UNDEFINED.findall(message))))


def likely_definitions(symbol: str, files: Iterable[Path | str]) -> Iterator[Path]:
    """Those of the files whose text seems to define it. Only compiling one can make sure.

    A file may know the symbol's class only by an alias. Its own name is then part of the class's.
    """
    plain = symbol
    while (shorter := _TEMPLATE_ARGUMENTS.sub("", plain)) != plain:
        plain = shorter
    *scopes, name = os.fsencode(plain.partition("(")[0].split()[-1]).split(b"::")
    owner = scopes[-1] if scopes else b""
    if plain.startswith(("vtable for", "typeinfo for")):
        definition = rb"%s::~?\w+\s*\([^;{}]*\{" % name
    elif "operator" in plain:
        name, definition = b"operator", rb"operator\W[^;{}]*\{"
    elif "(" in plain or not scopes:
        ending = rb"\s*\((?:[^;{}()]|\((?:[^;{}()]|\([^()]*\))*\))*\)[\w\s]*(?::[^;]*)?\{"
        definition = re.escape(name) + (ending if "(" in plain else rb"(?:%s|\s*[={;\[])" % ending)
    else:
        definition = rb"%s\s*(?:\[[^\]]*\]\s*)*[=({;]" % name
    pattern = re.compile(definition)
    for file in files:
        try:
            with open(file, "rb") as stream:
                text = stream.read()
        except OSError:
            continue
        if (
            name in text
            and (owner in text or os.fsencode(Path(file).stem).lower() in owner.lower())
            and pattern.search(re.sub(rb"//[^\n]*|/\*[^\n]*?\*/", b"", text))
        ):
            yield Path(file)
