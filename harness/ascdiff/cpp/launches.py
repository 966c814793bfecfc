"""Rewriting `kernel<<<...>>>(...)`, which is not standard C++. Every line keeps its number."""

import re
from collections.abc import Callable

_TOKEN = re.compile(
    r"""\bR"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|operator\s*<<"""
    r"|<<<(?P<grid>(?:\n# \d+ \"[^\n]*\n|(?!<<<)[^;{}\"]|\{[^;{}]*\})*?)>>>"
    r"[\s\\]*\((?P<end>\s*\))?",
    re.DOTALL,
)
# These two read backwards. A macro may paste a name together, and a keyword is no part of one.
_NAME = re.compile(r"[\s\\]*(\w+(?:\s*(?:::|##)\s*(?!nruter\b|esle\b|od\b)\w+)*(?:::)?)")
_MACRO = re.compile(r"(?!nruter\b|esle\b|od\b)\w+")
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
        name = re.findall(r"\w+", flat.partition("<")[0])[-1:] or [""]
        return (
            f'ascdiff::launcher("{name[0]}", [=](auto ascdiff_tag) -> '
            f"decltype(ascdiff::parameters_of(ascdiff_tag, {flat})) {{ return {{}}; }}, "
            f"[=](auto... ascdiff_given) {{ {callee}(ascdiff_given...); }}, "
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
    """It is a name with or without template arguments, a macro's call, or anything in brackets."""
    start = len(backwards) - len(backwards.lstrip(" \t\r\n\\"))
    rounds = angles = 0
    for end, character in enumerate(backwards[start:], start + 1):
        rounds += (character == ")") - (character == "(")
        angles += 0 if rounds else (character == ">") - (character == "<")
        if rounds <= 0 and angles <= 0:
            if character == "(":
                macro = _MACRO.match(backwards, end)
                return macro.end() if macro else end
            start = end if character == "<" else start
            break
    name = _NAME.match(backwards, start)
    return name.end() if name else start
