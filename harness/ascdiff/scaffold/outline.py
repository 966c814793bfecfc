"""Finds a kernel's entry, tensors and tiling by patterns. The compiler checks them later."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ascdiff.common.errors import BadInput
from ascdiff.cpp.host_tiling import HostTiling
from ascdiff.scaffold.reading import host_files, with_headers
from ascdiff.scaffold.tensors import Tensor, tensors_of

_ATTRIBUTE = re.compile(r"\[\[[^\[\]]*\]\]|__attribute__\s*\(\(\s*\w+\s*\)\)")
_DEFINITION = r"\b(\w+)\s*\(([^(){};]{0,4000})\)\s*\{"
_FUNCTION = re.compile(rf"\bvoid\s+{_DEFINITION}", re.ASCII)
_ENTRY = re.compile(rf"\b__global__\b[^;{{}}]{{0,200}}?{_DEFINITION}", re.ASCII)
_PARAMETER = re.compile(r"(?:const\s+)?(?:GM_ADDR\b|__gm__\b[\w\s]+\*)\s*(\w*)", re.ASCII)
_TILING_TYPE = re.compile(r"\b(?:REGISTER_TILING_DEFAULT|\w+_WITH_STRUCT)\s*\(\s*(?:\w+::)*(\w+)")
_TILING_KEY = re.compile(r"\bTILING_KEY_IS\s*\(\s*(\d{1,20})[uUlL]*\s*\)", re.ASCII)
_BODY = r"((?:[^{}]|\{[^{}]*\})*+)"
_FIELD = re.compile(r"\s*(?:[\w:]+\s+)*?(\w+)\s*(\[[^\]]*\])?\s*(?:=.*)?", re.DOTALL | re.ASCII)
_REGISTER_API = re.compile(r"\b(?:Reg::|MicroAPI\b|__VEC_SCOPE__\b|__simd_vf__\b)")


@dataclass(frozen=True)
class Outline:
    entry: str
    tensors: list[Tensor]
    """The parameters before the workspace and the tiling."""
    tiling: dict[str, bool] | None
    """Each field of the tiling struct and whether it is an array; None if it was not found."""
    dtype_macros: list[str]
    tiling_keys: list[int]
    for_950: bool


def outline(source: Path, entry: str | None = None) -> Outline:
    own, *headers = (_ATTRIBUTE.sub(" ", code) for code in with_headers(source))
    entry, declarations = _entry(source, own, entry)
    everything = "\n".join([own, *headers])
    keys = sorted(set(map(int, _TILING_KEY.findall(own))))
    for_950 = source.stem.endswith("_apt") or bool(_REGISTER_API.search(everything))
    host = HostTiling(host_files(source, for_950))
    return Outline(
        entry,
        tensors_of(source, _parameters(f"{source}: {entry}", declarations)[:-2]),
        _tiling_fields(everything, host, host.default(entry, min(keys, default=0))),
        sorted(set(re.findall(r"\b(?:ORIG_)?(DTYPE_[A-Z0-9_]+)\b", everything))),
        keys,
        for_950,
    )


def _entry(source: Path, code: str, wanted: str | None) -> tuple[str, str]:
    """The entry's name, and the declarations of its parameters."""
    entries = dict(_ENTRY.findall(code))
    # The vendor's operators name the file after the entry. Some mark helpers `__global__` too, and
    # some hide the word in a macro.
    name = wanted or (
        next(iter(entries)) if len(entries) == 1 else source.stem.removesuffix("_apt")
    )
    functions = dict(_FUNCTION.findall(code)) | entries
    if name in functions:
        return name, functions[name]
    if entries:
        raise BadInput(f"{source}: choose an entry with --entry: {', '.join(entries)}")
    raise BadInput(f"{source}: no `__global__` function is defined here")


def _parameters(where: str, declarations: str) -> list[str]:
    names = []
    for position, declaration in enumerate(filter(None, map(str.strip, declarations.split(",")))):
        if not (match := _PARAMETER.fullmatch(declaration)):
            raise BadInput(
                f"{where} takes {declaration!r}, and an entry takes only addresses; "
                "call it from an entry that reads this value from its tiling"
            )
        names.append(match[1] or f"tensor{position}")
    if len(names) < 3:
        raise BadInput(f"{where} must take its inputs, its outputs, a workspace and a tiling")
    return names


def _tiling_fields(code: str, host: HostTiling, default: str | None) -> dict[str, bool] | None:
    name = next(iter(_TILING_TYPE.findall(code)), default)
    if name is None:
        return None
    with suppress(ValueError):  # Running the spec explains what is wrong with the host's files.
        code += host.declarations([name])
    struct = re.search(rf"\b(?:struct|class)\s+{name}\s*\{{{_BODY}\}}", code)
    if not struct:
        return None
    body = re.sub(r"\b(?:public|private)\s*:|\{[^{}]*\}", "", struct[1])
    declarations = [each for each in body.split(";") if not re.search(r"\bstatic\b", each)]
    fields = [_FIELD.fullmatch(part) for each in declarations for part in each.split(",")]
    return {field[1]: bool(field[2]) for field in fields if field}
