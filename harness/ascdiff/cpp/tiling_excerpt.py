"""Extracts the entry's head and the tiling structs from a kernel that the host cannot compile.

A card can run such a kernel, but its arguments must still be packed.
"""

import re

from ascdiff.cpp.recipe import IDENTIFIER
from ascdiff.cpp.signature import function_name
from ascdiff.cpp.struct_layouts import CAST

_USED = re.compile(r"\btiling_as<([^;(]*)\(|static ([^;*]*)\*\s*ascdiff_registered_tiling")
_DEFINITION = re.compile(
    r"""(?:\btemplate\s*<[^;{}]*?>\s*|\btypedef\s+)?
            \b(?:struct|class|union|enum(?:\s+class)?)\s+(?:alignas\s*\([^()]*\)\s*)?(\w+)\s*
            (?::[^{};]*)?\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}[^;{}]*;
      | \bconst(?:expr)?\s[\w:\s]*?\b(\w+)\s*[={][^;]*;
      | \busing\s+(\w+)\s*=[^;]*;
      | \btypedef\s[^;{}]*\b(\w+)\s*;
      | \btypedef\s+(?:struct|union|enum)\s*\{(?:[^{}]|\{[^{}]*\})*\}\s*(\w+)\s*;
      | ^\#pragma\ pack.*$""",
    re.VERBOSE | re.MULTILINE,
)


def without_scopes(code: str) -> str:
    """The excerpt has no namespaces, so it keeps only those of our own headers."""
    return re.sub(r"\b(?!(?:std|AscendC|ascdiff)\b)\w+\s*::\s*", "", code)


def excerpt(code: str, callee: str | None) -> str:
    """C++ that registers each struct that the kernel names, with the definitions that they need.

    With a `callee`, it also has that entry with an empty body, and the structs that are cast to.
    """
    definitions: dict[str, re.Match[str]] = {}
    kept = {}
    for match in _DEFINITION.finditer(code):
        if match.lastindex:
            definitions.setdefault(match[match.lastindex], match)
        else:
            kept[match.start()] = match[0]

    named = IDENTIFIER.findall(" ".join(map("".join, _USED.findall(code))))
    structs = [name for name in dict.fromkeys(named) if name in definitions]
    structs = [name for name in structs if not definitions[name][2]]
    head = _head(code, function_name(callee)) if callee else ""
    casts = [name for name in dict.fromkeys(CAST.findall(code)) if callee and name in definitions]
    # A class that has functions may be the very code that does not compile.
    casts = [name for name in casts if _is_plain_struct(definitions[name][0])]
    words = [*structs, *casts, *IDENTIFIER.findall(f"{head} {callee or ''}")]
    needed = [name for name in dict.fromkeys(words) if name in definitions]
    for name in needed:
        match = definitions[name]
        kept[match.start()] = without_scopes(match[0])
        needed += {w for w in IDENTIFIER.findall(match[0]) if w in definitions} - set(needed)
    lines = ["using namespace AscendC;", *(kept[position] for position in sorted(kept))]
    lines += [f"ASCDIFF_REGISTER({name})" for name in structs]
    lines += [f"{name}* ascdiff_cast_to_{name};" for name in casts]
    return "\n".join([*lines, without_scopes(head), ""])


def _is_plain_struct(definition: str) -> bool:
    return bool(re.fullmatch(r"(?:typedef\s+)?(?:struct|class|union)\b[^(]*", definition))


def _head(code: str, name: str) -> str:
    found = re.search(rf"\bvoid\s+{name}\s*\([^;{{}}]*\)\s*\{{", code)
    if found is None:
        return ""
    start = max(code.rfind(mark, 0, found.start()) for mark in ";{}") + 1
    before = re.search(r"\btemplate\s*<[^;{}]*>", code[start : found.start()])
    return f"{before[0] if before else ''} {found[0]}}}"
