"""The layouts of tiling structs, read from a build's debug information."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

from ascdiff.cpp.compiler import run_tool

Shape: TypeAlias = dict[str, Any]
"""A type, as JSON. It has a `size` and a `kind`: "signed", "unsigned", "bool" or "float"; a numpy
name for the 16-bit floats; "array", with `count` and `element`; "struct" or "union", with `name`
and `fields`, each a name (empty for a base or an anonymous member), an offset and a shape; or
"opaque"."""

_TILING_VARIABLE = re.compile(r"DW_AT_name .*\bascdiff_(read|registered)_tiling\d*$", re.MULTILINE)
_HEAD = re.compile(r" <(\d+)><[0-9a-f]+>: Abbrev Number: \d+(?: \(DW_TAG_(\w+)\))?\n((?:  .*\n)*)")
_ATTRIBUTE = re.compile(r"DW_AT_(\w+)\s*: (?:\([^()\n]*\):? )*(.*)")
_ENCODINGS = {2: "bool", 4: "float", 5: "signed", 6: "signed", 7: "unsigned", 8: "unsigned"}
_HALVES = {"Float16<10>": "float16", "Float16<7>": "bfloat16"}


def tiling_structs(library: Path) -> dict[str, list[Shape]]:
    """The structs that the kernel has "read", and those that it has "registered"."""
    info = _Info(run_tool(["readelf", "--debug-dump=info", library]) + "\n")
    structs: dict[str, list[Shape]] = {"read": [], "registered": []}
    for variable in _TILING_VARIABLE.finditer(info.text):
        entry = _Entry(info.text, info.text.rfind("\n <", 0, variable.start()) + 1)
        shape = info.shape(info.type_of(info.type_of(entry)))
        if shape not in structs[variable[1]]:
            structs[variable[1]].append(shape)
    return structs


class _Entry:
    def __init__(self, text: str, start: int) -> None:
        head = _HEAD.match(text, start)
        assert head is not None
        self.text, self.end = text, head.end()
        self.depth, self.tag = int(head[1]), head[2]
        self.attributes: dict[str, str] = dict(_ATTRIBUTE.findall(head[3]))

    def number(self, attribute: str, default: int = 0) -> int:
        text = self.attributes.get(attribute)
        return default if text is None else int(text.split()[0].strip("<>,"), 0)

    def children(self, *tags: str) -> Iterator["_Entry"]:
        entry = self
        while _HEAD.match(self.text, entry.end):
            entry = _Entry(self.text, entry.end)
            if entry.depth <= self.depth:
                return
            if entry.depth == self.depth + 1 and entry.tag in tags:
                yield entry


class _Info:
    """readelf's listing, of which only the entries that are asked for are parsed."""

    def __init__(self, text: str) -> None:
        self.text = text

    def type_of(self, entry: _Entry) -> _Entry:
        """Past any typedef and qualifier."""
        while True:
            at = self.text.index(f"><{entry.number('type'):x}>: Abbrev")
            entry = _Entry(self.text, self.text.rfind("\n", 0, at) + 1)
            if entry.tag not in ("typedef", "const_type", "volatile_type"):
                return entry

    def shape(self, entry: _Entry) -> Shape:
        size, name = entry.number("byte_size"), entry.attributes.get("name", "")
        match entry.tag:
            case "base_type":
                return {"kind": _ENCODINGS.get(entry.number("encoding"), "opaque"), "size": size}
            case "enumeration_type":
                return self.shape(self.type_of(entry))
            case "pointer_type":
                return {"kind": "unsigned", "size": 8}
            case "array_type":
                shape = self.shape(self.type_of(entry))
                for axis in reversed(list(entry.children("subrange_type"))):
                    count = axis.number("count", axis.number("upper_bound", -1) + 1)
                    size = count * shape["size"]
                    shape = {"kind": "array", "size": size, "count": count, "element": shape}
                return shape
            case "structure_type" if name in _HALVES:
                return {"kind": _HALVES[name], "size": size}
            case "structure_type" | "class_type" | "union_type":
                kind = "union" if entry.tag == "union_type" else "struct"
                return {"kind": kind, "size": size, "name": name, "fields": self._fields(entry)}
        return {"kind": "opaque", "size": size}

    def _fields(self, struct: _Entry) -> list[tuple[str, int, Shape]]:
        fields = []
        for member in struct.children("member", "inheritance"):
            if "declaration" not in member.attributes:  # As a static member is.
                is_bit_field = "bit_size" in member.attributes
                shape = {"kind": "opaque"} if is_bit_field else self.shape(self.type_of(member))
                name = member.attributes.get("name", "")
                fields.append((name, member.number("data_member_location"), shape))
        return fields
