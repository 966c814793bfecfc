"""The little reading of CMake that is done without CMake: which commands run, with what words."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ascdiff.common.errors import BadInput

_TOKEN = re.compile(
    r"#\[(?P<comment>=*)\[.*?\](?P=comment)\]|#[^\n]*"
    r"|\[(?P<level>=*)\[(?P<bracketed>.*?)\](?P=level)\]"
    r'|"(?P<quoted>(?:\\.|[^"\\])*)"'
    r'|(?P<bare>[()]|(?:\\.|[^\s()#"\\])+)',
    re.DOTALL,
)
_VARIABLE = re.compile(r"\$\{([\w./+-]+)\}")
_FALSE = re.compile(r"|0|off|no|false|n|ignore|(.*-)?notfound", re.IGNORECASE)
_LONGEST_VALUE = 100_000


class Command(NamedTuple):
    file: Path
    name: str
    """In lower case."""
    words: list[str]
    """Its arguments, with lists split. A variable whose value is not known stays as `${NAME}`."""

    def after(self, keyword: str, keywords: Iterable[str]) -> list[str]:
        """The words that belong to `keyword`, which is one of the command's `keywords`."""
        current, found = "", []
        for word in self.words:
            if word.upper() in keywords:
                current = word.upper()
            elif current == keyword:
                found.append(word)
        return found


def commands_of(files: Iterable[Path], given: Mapping[str, str]) -> list[Command]:
    """What may run when `files` are read in turn, with what they include.

    A branch is left out only if its condition is known to be false. The bodies of functions and
    macros are left out. Nothing changes the variables that are `given`.
    """
    reader = _Reader(given)
    for file in files:
        reader.values["CMAKE_CURRENT_SOURCE_DIR"] = str(file.parent)
        for name in ("CMAKE_SOURCE_DIR", "PROJECT_SOURCE_DIR"):
            reader.values.setdefault(name, str(file.parent))
        reader.read(file, True)
    return reader.commands


def starts_project(file: Path) -> bool:
    return any(name == "project" for name, _ in _parsed(file))


@cache
def _parsed(file: Path) -> list[tuple[str, list[str]]]:
    try:
        content = file.read_bytes()
    except OSError as error:
        raise BadInput(f"{file}: {error.strerror}") from None
    is_wide = content.startswith((b"\xff\xfe", b"\xfe\xff"))
    text = content.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")
    commands: list[tuple[str, list[str]]] = []
    name, depth = "", 0
    for token in _TOKEN.finditer(text):
        if token.lastgroup in (None, "comment"):
            continue
        word = token["bare"] or token["quoted"] or token["bracketed"] or ""
        change = (token["bare"] == "(") - (token["bare"] == ")")
        if depth and depth + change:
            commands[-1][1].append(word)
        elif change > 0:
            commands.append((name.lower(), []))
        name, depth = word, max(depth + change, 0)
    return commands


class _Reader:
    """A truth value here is None where it depends on how CMake is called."""

    def __init__(self, given: Mapping[str, str]) -> None:
        self.given = given
        self.values = dict(given)
        self.doubtful: set[str] = set()
        """The variables that were set in a branch which may not run."""
        self.commands: list[Command] = []
        self.seen: set[Path] = set()

    def read(self, file: Path, runs: bool | None) -> None:
        if file in self.seen:
            return
        self.seen.add(file)
        # For each open block: whether its current branch runs, and whether an earlier one did.
        blocks: list[tuple[bool | None, bool | None]] = []
        for name, arguments in _parsed(file):
            self.values["CMAKE_CURRENT_LIST_DIR"] = str(file.parent)
            if name in ("if", "function", "macro"):
                blocks.append((name == "if" and self._holds(arguments), False))
            elif name in ("elseif", "else") and blocks:
                earlier = _any(blocks.pop())
                holds = name == "else" or self._holds(arguments)
                blocks.append((_all([_not(earlier), holds]), earlier))
            elif name in ("endif", "endfunction", "endmacro"):
                del blocks[-1:]
            elif (here := _all([runs, *(branch for branch, _ in blocks)])) is not False:
                words = [w for each in arguments for w in self._expanded(each).split(";") if w]
                self._run(Command(file, name, words), here)

    def _run(self, command: Command, runs: bool | None) -> None:
        self.commands.append(command)
        match command.name, command.words:
            case "include", [path, *_]:
                included = Path(self.values["CMAKE_CURRENT_SOURCE_DIR"], path)
                if "${" not in path and is_file(included):
                    self.read(included.resolve(), runs)
            case "set", [name, *values] if "CACHE" in values:
                if name not in self.values or "FORCE" in values:
                    self._set(name, values[: values.index("CACHE")], runs)
            case "set", [name, *values] if "PARENT_SCOPE" not in values:
                self._set(name, values, runs)
            case "option", [name, *rest] if name not in self.values:
                self._set(name, rest[1:][-1:], runs)
            case "list" | "string", ["APPEND", name, *values]:
                self._set(name, [self.values.get(name, ""), *values], runs)
            case "file", ["GLOB" | "GLOB_RECURSE", name, *patterns]:
                self._set(name, patterns, None)

    def _set(self, name: str, values: Sequence[str], runs: bool | None) -> None:
        if name not in self.given:
            self.values[name] = ";".join(filter(None, values))[:_LONGEST_VALUE]
            (self.doubtful.discard if runs else self.doubtful.add)(name)

    def _expanded(self, word: str) -> str:
        return _VARIABLE.sub(lambda match: self.values.get(match[1], match[0]), word)

    def _holds(self, words: Sequence[str]) -> bool | None:
        for operator, combine in (("OR", _any), ("AND", _all)):
            if len(parts := list(_split(words, operator))) > 1:
                return combine(map(self._holds, parts))
        match words:
            case ["NOT", *rest]:
                return _not(self._holds(rest))
            case ["(", *inner, ")"]:
                return self._holds(inner)
            case [word]:
                value = self._operand(word)
                return None if value is None else not _FALSE.fullmatch(value)
            case [left, "STREQUAL" | "IN_LIST" | "MATCHES" as test, right]:
                return _compared(self._operand(left), test, self._operand(right))
        return None

    def _operand(self, word: str) -> str | None:
        """A word in capitals is taken for a variable, which the caller of CMake may set."""
        if self.doubtful & {word, *_VARIABLE.findall(word)}:
            return None
        value = self.values.get(word, self._expanded(word))
        is_constant = word in ("ON", "YES", "TRUE") or _FALSE.fullmatch(word)
        is_unset = word.isidentifier() and word.isupper() and word not in self.values
        return None if "$" in value or (is_unset and not is_constant) else value


def is_file(path: Path) -> bool:
    """False also under a folder that may not be searched, where `Path.is_file` raises."""
    try:
        return path.is_file()
    except OSError:
        return False


def _compared(left: str | None, test: str, right: str | None) -> bool | None:
    if left is None or right is None:
        return None
    if test == "MATCHES":
        try:
            return bool(re.search(right, left, re.IGNORECASE))
        except re.error:
            return None
    return left.lower() in (right.lower().split(";") if test == "IN_LIST" else [right.lower()])


def _split(words: Sequence[str], operator: str) -> Iterator[Sequence[str]]:
    start = depth = 0
    for at, word in enumerate(words):
        depth += (word == "(") - (word == ")")
        if word == operator and not depth:
            yield words[start:at]
            start = at + 1
    yield words[start:]


def _not(value: bool | None) -> bool | None:
    return None if value is None else not value


def _any(values: Iterable[bool | None]) -> bool | None:
    found = set(values)
    return True if True in found else None if None in found else False


def _all(values: Iterable[bool | None]) -> bool | None:
    return _not(_any(map(_not, values)))
