"""The functions that preprocessed code defines, as text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_NOISE = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|^[ \t]*#.*""", re.MULTILINE)
_ATTRIBUTE = re.compile(r"\[\[[^\[\]]*\]\]|\b(?:__\w+__|alignas)\s*(?=\()")
_ANGLES = re.compile(r"(?<=\w)\s*<(?!<)(?:[^<>;{}()&|?]|&(?!&)|\([^(){};]*\))*(?<!-)>")
_BRACKET = re.compile(r"[(\[{]|([)\]}])")
_SCOPE = re.compile(r"\b(namespace|class|struct|union)\b\s*([\w:]*?\w(?!\w|::))?[^()=]*$")
_FUNCTION = re.compile(r"(?:(\w+)\s*::\s*)?(operator\s*\(\s*\)|\w+)\s*\(")


class Function(NamedTuple):
    namespaces: tuple[str, ...]
    owner: str
    """Its class, or else empty."""
    name: str
    head: str
    """All before its body, with any template parameters."""
    parameters: list[str]
    body: str
    """A constructor's begins with its members' initialisers, as assignments."""


def end_of(text: str, start: int) -> int:
    """The position after the bracket that closes the one at `start`."""
    depth = 0
    for bracket in _BRACKET.finditer(text, start):
        depth += -1 if bracket[1] else 1
        if not depth:
            return bracket.end()
    return len(text)


def inside(text: str, start: int) -> str:
    """What stands between the bracket at `start` and its partner."""
    return text[start + 1 : end_of(text, start) - 1]


def split(text: str, marks: str = ",") -> list[str]:
    """At those of the marks that are outside all brackets."""
    parts, depth = [""], 0
    for piece in re.split(rf"(::|[()\[\]{{}}{marks}])", text):
        depth += (piece in ("(", "[", "{")) - (piece in (")", "]", "}"))
        if piece in set(marks) and not depth:
            parts.append("")
        else:
            parts[-1] += piece
    return [part.strip() for part in parts] if text.strip() else []


def without_template_arguments(text: str) -> str:
    while (shorter := _ANGLES.sub(" ", text)) != text:
        text = shorter
    return text


def functions_in(code: str) -> Iterator[Function]:
    code = _without_attributes(_NOISE.sub(" ", code))
    scopes: list[tuple[str, str]] = []
    start = at = 0
    while mark := re.compile(r"[;{}(]").search(code, at):
        at = mark.end()
        if mark[0] == "(":
            at = end_of(code, mark.start())
            continue
        if mark[0] == "}":
            del scopes[-1:]
        elif mark[0] == "{":
            head = code[start : mark.start()]
            plain = without_template_arguments(head)
            if (scope := _SCOPE.search(plain)) or plain.strip() == "extern":
                scopes.append((scope[1], scope[2] or "") if scope else ("extern", ""))
            else:
                at = end_of(code, mark.start())
                if re.search(r"\)\s*:(?!:).*[:,]\s*\w+\s*$|\)\s*:\s*\w+\s*$", plain, re.DOTALL):
                    continue  # A member's initialiser in braces: the body is still to come.
                if found := _FUNCTION.search(plain):
                    yield _function(scopes, head, found, code[mark.start() : at])
        start = at


def _function(
    scopes: list[tuple[str, str]], head: str, found: re.Match[str], body: str
) -> Function:
    plain, opening = found.string, found.end() - 1
    namespaces = tuple(name for kind, name in scopes if kind == "namespace" and name)
    classes = [name for kind, name in scopes if kind not in ("namespace", "extern")]
    declared = [re.sub(r"=.*|\[.*", "", each, flags=re.S) for each in split(inside(plain, opening))]
    initialisers = re.findall(r"(\w+)\s*[({]([^,]*)[)}]", plain[end_of(plain, opening) :])
    return Function(
        namespaces,
        found[1] or "".join(classes[-1:]),
        "".join(found[2].split()),
        head,
        ["".join(re.findall(r"\w+", each)[-1:]) for each in declared],
        "".join(f";{member} = {value};" for member, value in initialisers) + body,
    )


def _without_attributes(code: str) -> str:
    parts, at = [], 0
    while found := _ATTRIBUTE.search(code, at):
        parts.append(code[at : found.start()])
        at = found.end() if found[0].startswith("[") else end_of(code, found.end())
    return " ".join([*parts, code[at:]])
