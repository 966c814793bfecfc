"""What an operator's README and its graph prototype say of each parameter."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

_HTML_ROW = re.compile(r"<tr\b", re.IGNORECASE)
_HTML_CELL = re.compile(r"<t[dh]\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_DIRECTION = re.compile(
    r"[\W可选必动态计算]*(输入|输出|属性)\W*(输[入出]|属性|张量|数组|可选|动态|原地|更新|in-?place|\W)*"
    r"|(optional|required|input|output|attribute|attr|in-?place|\W)+",
    re.IGNORECASE,
)
"""A cell with any other words is a description."""
_LONGEST_CELL = 2000
_PARAGRAPH = re.compile(r"@li\s+(\w+)\s*:((?:(?!@li|@par|\*/).)*)", re.DOTALL)
_LIST_ITEM = re.compile(r"^[ \t]*[-*] +`?([A-Za-z]\w*)(.*)", re.MULTILINE | re.ASCII)
_SUFFIX = re.compile(r"(?<=[a-z\d])(Optional|Out|Ref)+$")


class Remark(NamedTuple):
    direction: str = ""
    """The README's cell for it, such as "输入/输出"."""
    text: str = ""
    rules: str = ""
    """The README's list items that start with its name."""


class Documents:
    def __init__(self, folder: Path) -> None:
        self.readme = "\n".join(_texts(folder, "[Rr][Ee][Aa][Dd][Mm][Ee]*.[Mm][Dd]"))
        builds = "".join(_texts(folder, "**/CMakeLists.txt"))
        ways_in = [*folder.glob("op_graph/*_proto.h"), *folder.glob("op_*/**/aclnn_*.cpp")]
        self.is_internal = "aclnn_exclude" in builds and not ways_in
        self._remarks: defaultdict[str, list[Remark]] = defaultdict(list)
        for name, remark in _remarks(self.readme, _texts(folder, "op_graph/*_proto.h")):
            self._remarks[_plain(name)].append(remark)

    def remark_on(self, name: str, is_output: bool) -> Remark:
        """An input and an output may have one name, so a row counts only for its own side."""
        side = re.compile("输出|output" if is_output else "输入|input", re.IGNORECASE)
        found = [each for each in self._remarks[_plain(name)] if _is_for(each, side)]
        return Remark(*(" ".join(filter(None, column)) for column in zip(*found, strict=True)))


def _is_for(remark: Remark, side: re.Pattern[str]) -> bool:
    return not remark.direction or bool(side.search(remark.direction))


def _plain(name: str) -> str:
    """Documents often spell a name as the aclnn layer does, such as runningMeanRef."""
    words = re.findall(r"[A-Za-z]\w*", name.replace("\\", ""), re.ASCII)
    return _SUFFIX.sub("", words[0]).replace("_", "").lower() if words else ""


def _remarks(readme: str, prototypes: Iterable[str]) -> Iterator[tuple[str, Remark]]:
    for name, direction, description, *_ in (row for row in _rows(readme) if len(row) > 2):
        if len(direction) < 40 and _DIRECTION.fullmatch(direction):
            yield name, Remark(direction, description)
    for name, rest in _LIST_ITEM.findall(readme):
        yield name, Remark(rules=rest.strip())
    for name, paragraph in (each for text in prototypes for each in _PARAGRAPH.findall(text)):
        yield name, Remark(text=" ".join(paragraph.replace("*", " ").split()))


def _texts(folder: Path, pattern: str) -> Iterator[str]:
    for file in sorted(filter(Path.is_file, folder.glob(pattern))):
        yield file.read_text(encoding="utf-8-sig", errors="replace")


def _rows(text: str) -> Iterator[list[str]]:
    """Of its HTML tables and its Markdown ones."""
    rows = [_HTML_CELL.split(row.partition("</tr")[0])[1:] for row in _HTML_ROW.split(text)[1:]]
    rows += [line.strip().strip("|").split("|") for line in text.splitlines() if "|" in line]
    for row in rows:
        yield [" ".join(html.unescape(_TAG.sub(" ", cell)[:_LONGEST_CELL]).split()) for cell in row]
