"""The code blocks of the manual, and what it means for a command to print what a page shows."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

REPOSITORY = Path(__file__).parent.parent.parent
PAGES = sorted([*REPOSITORY.glob("README*.md"), *REPOSITORY.glob("docs/*.md")])

_BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
_COMMAND = re.compile(
    r"\$ |[A-Z_]+=\S|(\S*/)?(ascdiff|pytest|tox|python3?|pip|git|gdb|bash) |\S+\.sh\b"
)
_SECONDS = re.compile(r"\b[\d.]+ ?s\b")


class Block(NamedTuple):
    language: str
    text: str


def blocks(page):
    found = _BLOCK.findall(page.read_text(encoding="utf-8"))
    return [Block(name, re.sub(f"(?m)^{indent}", "", text)) for indent, name, text in found]


def prose(page):
    return _BLOCK.sub("", page.read_text(encoding="utf-8"))


def original_of(page):
    """The English page of a translation, or else the page itself."""
    return page.with_name(page.name.replace(".zh-CN", ""))


def bare_commands(page):
    """Those with no output to check: all of an `sh` block, and any in a block of plain text."""
    for language, text in blocks(page):
        if language not in ("console", "diff", "python", "cpp", "json"):
            for line in text.replace("\\\n", "").splitlines():
                if language == "sh" or _COMMAND.match(line):
                    parts = re.sub(r"^\$ |\s+# .*|^#.*", "", line).split(" && ")
                    yield from filter(None, (" ".join(part.split()) for part in parts))


def ascdiff_arguments(command):
    """None if it runs another program."""
    program, *arguments = shlex.split(command)
    return arguments if Path(program).name == "ascdiff" else None


def exchanges(console):
    """Each command after a `$`, with the lines that are shown under it."""
    for exchange in re.split(r"(?m)^\$ ", console.replace("\\\n", ""))[1:]:
        command, *shown = exchange.splitlines()
        yield command, shown


def first_not_printed(shown, output):
    """Lines must come in order, with any between. `...` is any text, and timings are ignored."""
    printed = map(_comparable, output.splitlines())
    for line in filter(None, map(_comparable, shown)):
        pattern = ".*".join(re.escape(part.strip()) for part in line.split("..."))
        if line != "..." and not any(re.fullmatch(pattern, each) for each in printed):
            return line
    return None


def _comparable(line):
    return _SECONDS.sub("N s", " ".join(line.split()))


def apply_diff(diff, folder):
    """Edits the file that `+++` names. Each hunk must match in one place, at any line."""
    _, target, *lines = diff.splitlines()
    path = folder / target.removeprefix("+++ ")
    text = path.read_text(encoding="utf-8")
    for hunk in filter(None, re.split(r"(?m)^@@.*\n", "\n".join(lines) + "\n")):
        old, new = (
            "".join(line[1:] + "\n" for line in hunk.splitlines() if not line.startswith(other))
            for other in "+-"
        )
        assert text.count(old) == 1, f"{path.name} should have this once:\n{old}"
        text = text.replace(old, new)
    path.write_text(text, encoding="utf-8")
