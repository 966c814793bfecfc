"""What a glance at a kernel's source shows. The compiler has the last word, once the spec runs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ascdiff.errors import BadInput

MAX_BYTES = 4 << 20

_COMMENTS_AND_LITERALS = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""", re.DOTALL
)
_LOCAL_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)"', re.MULTILINE)
_ENTRY = re.compile(r"\b__global__\b[^;{}]{0,200}?\b(\w+)\s*\(([^(){};]{0,4000})\)\s*\{", re.ASCII)
_PARAMETER = re.compile(r"(?:const\s+)?(?:GM_ADDR\b|__gm__\b[\w\s]+\*)\s*(\w*)", re.ASCII)
_TILING_TYPE = re.compile(r"\b(?:REGISTER_TILING_DEFAULT|\w+_WITH_STRUCT)\s*\(\s*(?:\w+::)*(\w+)")
_FIELD = re.compile(r"\s*(?:[\w:]+\s+)*?(\w+)\s*(\[[^\]]*\])?\s*(?:=.*)?", re.DOTALL | re.ASCII)
_REGISTER_API = re.compile(r"\b(?:Reg::|MicroAPI\b|__VEC_SCOPE__\b|__simd_vf__\b)")


@dataclass(frozen=True)
class Outline:
    entry: str
    tensors: list[str]
    """The parameters before the workspace and the tiling."""
    outputs_from: int
    """A guess at where the outputs begin."""
    tiling: dict[str, bool] | None
    """Each field of the tiling struct and whether it is an array; None if it was not found."""
    dtype_macros: list[str]
    tiling_keys: list[int]
    uses_registers: bool


def outline(source: Path, entry: str | None = None) -> Outline:
    own, *headers = map(_code, _with_headers(source))
    entries = {match[1]: match[2] for match in _ENTRY.finditer(own)}
    if not entries:
        raise BadInput(f"{source}: no `__global__` function is defined here")
    if entry is None and len(entries) == 1:
        [entry] = entries
    if entry not in entries:
        raise BadInput(f"{source}: choose an entry with --entry: {', '.join(entries)}")

    tensors = _parameters(f"{source}: {entry}", entries[entry])[:-2]
    outputs = [i for i, name in enumerate(tensors) if re.match(r"(?i)out|dst|result", name)]
    everything = "\n".join([own, *headers])
    keys = re.findall(r"\bTILING_KEY_IS\s*\(\s*(\d{1,20})[uUlL]*\s*\)", own, re.ASCII)
    return Outline(
        entry,
        tensors,
        min(outputs, default=len(tensors) - 1),
        _tiling_fields(everything),
        sorted(set(re.findall(r"\b(?:ORIG_)?(DTYPE_[A-Z0-9_]+)\b", everything))),
        sorted(set(map(int, keys))),
        bool(_REGISTER_API.search(everything)),
    )


def _with_headers(source: Path) -> Iterator[str]:
    """The text of a source, then of the headers beside it that it includes."""
    queue, seen = [source], {source.resolve()}
    for path in queue:
        try:
            # Only ASCII matters here, so a comment may be in any encoding that a compiler takes.
            with path.open(encoding="utf-8-sig", errors="replace") as file:
                text = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise BadInput(f"{path}: {error.strerror}") from None
        if len(text) > MAX_BYTES:
            raise BadInput(f"{path}: a source has at most {MAX_BYTES:,} bytes, and this has more")
        if "\0" in text:
            raise BadInput(f"{path}: this is UTF-16 or binary, and a compiler needs UTF-8")
        yield text
        for name in _LOCAL_INCLUDE.findall(text):
            header = path.parent / name
            if header.is_file() and header.resolve() not in seen:
                seen.add(header.resolve())
                queue.append(header)


def _code(text: str) -> str:
    return _COMMENTS_AND_LITERALS.sub(" ", text)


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


def _tiling_fields(code: str) -> dict[str, bool] | None:
    named = _TILING_TYPE.search(code)
    struct = named and re.search(rf"\b(?:struct|class)\s+{named[1]}\s*\{{([^{{}}]*)\}}", code)
    if not struct:
        return None
    body = re.sub(r"\b(?:public|private)\s*:", "", struct[1])
    declarations = [each for each in body.split(";") if not re.search(r"\bstatic\b", each)]
    fields = [_FIELD.fullmatch(part) for each in declarations for part in each.split(",")]
    return {field[1]: bool(field[2]) for field in fields if field}
