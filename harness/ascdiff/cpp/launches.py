"""Rewriting `kernel<<<...>>>(...)`, which is not standard C++. Every line keeps its number."""

import re
from collections.abc import Callable

_TOKEN = re.compile(
    r"""\bR"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|operator\s*<<"""
    r"|<<<(?P<grid>(?:\n# \d+ \"[^\n]*\n|\"[^\"\n]*\"|(?!<<<)[^;{}\"]|\{[^;{}]*\})*?)>>>"
    r"[\s\\]*\((?P<end>\s*\))?",
    re.DOTALL,
)
# These read backwards. A macro may paste a name together, and a keyword is no part of one.
_NAME = re.compile(r"[\s\\]*(?!nruter\b|esle\b|od\b)\w+")
_LINK = re.compile(r"[\s\\]*(?:::|##|\.|>-)")
_CLOSING = re.compile(r"[\s\\]*[)\]>]")
_BRACKET = re.compile(r"<<|=[<>]|>-|[()\[\]<>]")
_LINE_END = re.compile(r"\\?\r?\n(?:# \d+ [^\n]*)?")
_LONGEST_CALLEE = 2000


def without_launches(text: str) -> str:
    """Keeps only each launch's arguments, for a build that needs none of the host code."""

    def dropped(callee: str, launch: re.Match[str]) -> str:
        line_ends = "".join(_LINE_END.findall(callee + launch[0]))
        return f"(void){line_ends}(0{')' if launch['end'] else ', '}"

    return _rewritten(text, dropped)


def with_launches(preprocessed: str) -> str:
    """Makes each launch a call of ascdiff/launches.h, which shows the result."""

    def call(callee: str, launch: re.Match[str]) -> str:
        flat = _LINE_END.sub(" ", callee)
        plain = re.fullmatch(r"[\s(]*(?:\w*\s*::\s*)*(\w+)\s*(?:<.*>)?[\s)]*", flat)
        name = plain[1] if plain else ""
        return (
            f'ascdiff::launcher("{name}", [&](auto ascdiff_tag) -> '
            f"decltype(ascdiff::known(ascdiff_tag, {flat})) "
            f"{{ return ascdiff::known(ascdiff_tag, {flat}); }}, "
            f"[&](auto... ascdiff_given) {{ {callee}(ascdiff_given...); }}, "
            f"ascdiff::Grid({launch['grid']})){launch[0].rpartition('>>>')[2]}"
        )

    return _rewritten(preprocessed, call)


def _rewritten(text: str, replacement: Callable[[str, re.Match[str]], str]) -> str:
    if "<<<" not in text:
        return text
    parts, done = [], 0
    for token in _TOKEN.finditer(text):
        if token["grid"] is not None:
            before = text[max(done, token.start() - _LONGEST_CALLEE) : token.start()]
            start = token.start() - _callee_length(before[::-1])
            parts += [text[done:start], replacement(text[start : token.start()], token)]
            done = token.end()
    return "".join([*parts, text[done:]])


def _callee_length(backwards: str) -> int:
    """Such as `ops::add<half>`, `(add<1, 2>)`, `NAME(half)` or `table.kernels[0]`."""
    end = 0
    while True:
        while closing := _CLOSING.match(backwards, end):
            end = _opening(backwards, closing.end() - 1)
            if closing[0].endswith(")"):
                break  # More brackets before these may be those of an `if`.
        if name := _NAME.match(backwards, end):
            end = name.end()
        if not (link := _LINK.match(backwards, end)):
            return end
        end = link.end()


def _opening(backwards: str, start: int) -> int:
    """Just past the bracket that matches the one at `start`."""
    others = angles = 0
    for bracket in _BRACKET.finditer(backwards, start):
        others += (bracket[0] in ")]") - (bracket[0] in "([")
        angles += 0 if others else (bracket[0] == ">") - (bracket[0] == "<")
        if others <= 0 and angles <= 0:
            return bracket.end()
    return len(backwards)
