"""Follows each of an entry's pointers through the code, to where it is read or written.

It goes by names, through assignments, calls and `SetGlobalBuffer`, with no regard to order. Running
the kernel would be surer, but needs the very sizes and tiling that the user has yet to write.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from ascdiff.cpp.element_types import ELEMENT_TYPES
from ascdiff.scaffold.functions import Function, end_of, inside, split, without_template_arguments
from ascdiff.scaffold.linked import Linked, Variable
from kernels_py.core.dtypes import DTYPES

_WRITES_FIRST = re.compile(
    r"DataCopy\w*|InitOutput|InitGlobalMemory|Fill|Atomic\w+|WriteGm\w+|(?:__builtin_)?mem(?:cpy|set)"
)
_MARKS_FIRST = {"GetUserWorkspace": "workspace", "ListTensorDesc": "list"}
_NAMED_CAST = re.compile(
    r"\b(?:(?:reinterpret|static|const)_cast|ascdiff::tiling_as)\s*<((?:[^<>;]|<[^<>;]*>)*)>"
)
_CAST = re.compile(r"\(\s*(?:[\w:]+\s+)*?(?:\w*\s*::\s*)*(\w+)(?:\s+const)?[\s*]*\*\s*\)\s*")
_PLAIN_CAST = re.compile(r"\(\s*[\w:\s]+\)\s*(?=[\w(])")
_NAME = re.compile(r"\s*(?:\w*\s*::\s*)*([A-Za-z_]\w*)\s*")
_MEMBER = re.compile(r"(?:\.|->)\s*(?:template\s+)?(\w+)\s*")
_INDEX = r"\s*\[(?:[^\[\]]|\[[^\[\]]*\])*\]"
_PLACE = rf"\b\w+(?:{_INDEX}|\s*(?:\.|->)\s*\w+)*"
_CALL = re.compile(r"(?:\b(\w+)\s+)?\b(\w+)\s*\(")
_METHOD = re.compile(rf"({_PLACE})\s*(?:\.|->)\s*(SetGlobalBuffer|SetValue|GetValue)\s*\(")
_ASSIGNMENT = re.compile(r"(?<=[;{}])([^;{}=]*?)([-+*/|&^]?)(?<![<>!])=(?!=)([^;]*)")
_LOCAL = re.compile(r"\b(?!return\b|else\b)\w+[\s*&]+(\w+(?:\s*,\s*\w+)*)\s*[=;({]")
_ELEMENT = re.compile(r"(?<![&\w])(\w+)\s*\[|(?:^|[-+*/(,])\s*\*\s*\(?(\w+)")
_CONTROL = re.compile(r"\b(?:if|for|while)\s*(?:constexpr\s*)?(?=\()|\belse\b")
_NUMBERS = {
    each.cpp: each.numpy
    for each in ELEMENT_TYPES
    if each.numpy in DTYPES and each.numpy != "uint8"  # Which is what an untyped address is.
}
_SAME_MEMORY = ("GetPhyAddr", "ReinterpretCast", "GetDataPtr")


class Use(NamedTuple):
    marks: set[str]
    """Any of "read", "written", "workspace" and "list"."""
    dtype: str | None
    casts: list[str]
    """The names of the types that it is cast to a pointer to, the nearest first."""


class Flow:
    def __init__(self, functions: Iterable[Function], linked: Linked) -> None:
        self._linked = linked
        self._functions: defaultdict[str, list[Function]] = defaultdict(list)
        self._copies: defaultdict[Variable, list[Variable]] = defaultdict(list)
        self._marks: defaultdict[Variable, set[str]] = defaultdict(set)
        self._casts: defaultdict[Variable, list[str]] = defaultdict(list)
        kept = [each for each in functions if (each.owner, each.name) in linked.functions]
        for function in kept:
            self._functions[function.name].append(function)
        for function in kept:
            self._read(_Body(function))

    def use_of(self, entry: str, parameter: str) -> Use:
        reached = [Variable(("", entry), parameter)]
        for variable in reached:
            reached += [
                each for each in dict.fromkeys(self._copies[variable]) if each not in reached
            ]
        casts = [name for variable in reached for name in self._casts[variable]]
        dtypes = [*map(self._linked.dtypes.get, reached), *map(_NUMBERS.get, casts)]
        return Use(
            {mark for variable in reached for mark in self._marks[variable]},
            next(filter(None, dtypes), None),
            casts,
        )

    def _read(self, body: "_Body") -> None:
        text = body.text
        for cast in _CAST.finditer(text):
            for variable in body.bases(text[cast.end() : cast.end() + 200], whole=False):
                self._casts[variable].append(cast[1])
        for method in _METHOD.finditer(text):
            if method[2] == "SetGlobalBuffer":
                for address in split(inside(text, method.end() - 1))[:1]:
                    self._copy(body.bases(address), body.bases(method[1]))
            else:
                self._mark(body.bases(method[1]), "read" if method[2] == "GetValue" else "written")
        for call in _CALL.finditer(text):
            self._call(body, call, split(inside(text, call.end() - 1)))
        for target, operator, value in _ASSIGNMENT.findall(text):
            self._assignment(body, target.strip(), operator, value)

    def _call(self, body: "_Body", call: re.Match[str], arguments: Sequence[str]) -> None:
        kind, name = call.groups()
        passed = [body.bases(each) for each in arguments]
        if not passed:
            return
        if _WRITES_FIRST.fullmatch(name):
            self._mark(passed[0], "written")
            self._mark([variable for each in passed[1:2] for variable in each], "read")
        if mark := _MARKS_FIRST.get(name) or _MARKS_FIRST.get(kind):
            self._mark(passed[0], mark)
        callees = [*self._functions.get(name, ()), *self._functions.get(kind, ())]
        if name in body.locals:
            self._copy(passed[0], [body.variable(name)])
            callees += self._functions.get("operator()", ())
        exact = [each for each in callees if len(each.parameters) == len(passed)]
        for callee in exact or [each for each in callees if len(each.parameters) > len(passed)]:
            for variables, parameter in zip(passed, callee.parameters, strict=False):
                self._copy(variables, [Variable((callee.owner, callee.name), parameter)])

    def _assignment(self, body: "_Body", target: str, operator: str, value: str) -> None:
        if target.startswith("*") or target.endswith(("]", ")")):
            if not re.match(r"\w+[\s*&]+\w", target):  # Which declares an array.
                stored = body.bases(target)
                self._mark(stored, "written")
                self._mark(stored if operator else [], "read")
        elif not operator and (place := re.search(r"(?:\.|->)?\s*\w+$", target)):
            name = place[0].lstrip(".-> \t\r\n")
            is_member = place[0].startswith((".", "-"))
            self._copy(
                body.bases(value), [Variable(None, name) if is_member else body.variable(name)]
            )
        if through := re.match(r"(\w+)\s*(?:->|\[.*\]\s*\.)", target):
            self._mark({body.variable(through[1])} & self._linked.pointers, "written")
        for name in map("".join, _ELEMENT.findall(value)):
            # An index gives a tensor's tail, but a pointer's element.
            self._mark({body.variable(name)} & self._linked.pointers, "read")

    def _copy(self, sources: Iterable[Variable], targets: Sequence[Variable]) -> None:
        for source in sources:
            self._copies[source] += targets

    def _mark(self, variables: Iterable[Variable], mark: str) -> None:
        for variable in variables:
            self._marks[variable].add(mark)


def _with_plain_statements(text: str) -> str:
    """With a semicolon before each statement that an `if` or a loop governs."""
    ends = [
        each.end() if each[0] == "else" else end_of(text, each.end())
        for each in _CONTROL.finditer(text)
    ]
    return ";".join(text[start:end] for start, end in pairwise([0, *sorted(ends), len(text)]))


class _Body:
    """A function's text, with every cast written as in C and no template arguments."""

    def __init__(self, function: Function) -> None:
        self._key = function.owner, function.name
        with_casts = _NAMED_CAST.sub(lambda cast: f"({cast[1].strip('*& ')}*)", function.body)
        self.text = _with_plain_statements(without_template_arguments(with_casts))
        declared = re.findall(r"\w+", " ".join(_LOCAL.findall(self.text)))
        self.locals = {*function.parameters, *declared}

    def variable(self, name: str) -> Variable:
        return Variable(self._key if name in self.locals else None, name)

    def bases(self, expression: str, whole: bool = True) -> list[Variable]:
        """The variables whose memory an expression may point into. An offset follows its base."""
        if whole and len(choices := split(expression, "?:")) > 2:
            return [variable for choice in choices[1:] for variable in self.bases(choice)]
        text = expression.lstrip("&* \t\r\n")
        if cast := _CAST.match(text) or _PLAIN_CAST.match(text):
            return self.bases(text[cast.end() :], whole=False)
        if text.startswith("("):
            return self._after(self.bases(inside(text, 0)), text[end_of(text, 0) :])
        if not (name := _NAME.match(text)):
            return []
        rest = text[name.end() :]
        if rest.startswith("(") and name[1] not in self.locals:
            # A function that returns an address has most likely computed it from one it was given.
            given = [each for part in split(inside(rest, 0)) for each in self.bases(part)]
            return [self.variable(name[1]), *given]
        return self._after([self.variable(name[1])], rest)

    def _after(self, bases: list[Variable], rest: str) -> list[Variable]:
        """Applies the indices, members and methods that follow."""
        while rest := rest.lstrip():
            if rest.startswith(("[", "(")):
                rest = rest[end_of(rest, 0) :]
            elif member := _MEMBER.match(rest):
                rest = rest[member.end() :]
                if member[1] not in _SAME_MEMORY:
                    bases = [] if rest.startswith("(") else [Variable(None, member[1])]
            else:
                break
        return bases
