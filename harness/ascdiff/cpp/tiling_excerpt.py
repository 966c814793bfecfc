"""Extracts the tiling structs from a kernel that cannot be compiled for the host.

A card can run such a kernel, but its tiling must still be packed.
"""

import re

from ascdiff.cpp.preprocessor import users_code
from ascdiff.cpp.recipe import IDENTIFIER

_USED = re.compile(r"\btiling_as<([^;(]*)\(|static ([^;*]*)\*\s*ascdiff_registered_tiling")
_DEFINITION = re.compile(
    r"""\b(?:struct|class|union|enum(?:\s+class)?)\s+(?:alignas\s*\([^()]*\)\s*)?(\w+)\s*
            (?::[^{};]*)?\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}[^;{}]*;
      | \bconst(?:expr)?\s[\w:\s]*?\b(\w+)\s*[={][^;]*;
      | \busing\s+(\w+)\s*=[^;]*;
      | \btypedef\s[^;{}]*\b(\w+)\s*;
      | ^\#pragma\ pack.*$""",
    re.VERBOSE | re.MULTILINE,
)


def excerpt(preprocessed: str) -> str:
    """C++ that registers each struct that the kernel names, with the definitions that they need."""
    code = "".join(text for _, text in users_code(preprocessed))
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
    needed = structs.copy()
    for name in needed:
        match = definitions[name]
        kept[match.start()] = re.sub(r"\b\w+\s*::\s*", "", match[0])
        needed += {w for w in IDENTIFIER.findall(match[0]) if w in definitions} - set(needed)
    lines = [kept[position] for position in sorted(kept)]
    return "\n".join([*lines, *(f"ASCDIFF_REGISTER({name})" for name in structs), ""])
