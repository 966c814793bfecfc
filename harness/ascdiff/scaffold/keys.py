"""Tiling keys that a kernel has code for."""

import re
from contextlib import suppress
from itertools import count

from ascdiff.cpp.cpp_text import integer, split_arguments
from ascdiff.cpp.element_types import ELEMENT_TYPES
from ascdiff.cpp.task_types import facts_in
from ascdiff.cpp.template_keys import decode
from ascdiff.scaffold.reading import Survey

_TEST = re.compile(r"\bTILING_KEY_(?:IS\s*\(|VAR\s*==)[\s(]*([\w:]+)\s*(?=[)\n&|])")
_MACRO = re.compile(r"ASCENDC_TPL_(\w+?)_(?:DECL|SEL)\s*\((.*)\)", re.DOTALL)
_NUMBERS = {f"C_{each.macro}": each.number for each in ELEMENT_TYPES}
_LIST = 1
_ND = 2


def keys_in(survey: Survey) -> list[int]:
    """Those of `TILING_KEY_IS`, the lowest first. Those that an `#if` has or hides come last."""

    def constant(name: str) -> int:
        found = re.search(rf"\b{name}\s*=(?!=)([^;,}}]+)|#\s*define\s+{name}\b(.+)", survey.written)
        if not found:
            raise ValueError(name)
        return integer(found[1] or found[2], constant)

    def keys(code: str) -> list[int]:
        found = []
        for test in set(_TEST.findall(code)):
            with suppress(ValueError):
                found.append(integer(test, constant))
        return sorted(key for key in found if 0 <= key < 2**64)

    return list(dict.fromkeys([*keys(survey.code), *keys(survey.written)]))


def selected_key(survey: Survey, dtype: str | None) -> int | None:
    """A key that ASCENDC_TPL_SEL allows, if possible with this dtype.

    None if the kernel declares no template parameters in that way.
    """
    facts = facts_in(survey.code)
    if not facts["parameters"]:
        return None
    wanted = next((each.number for each in ELEMENT_TYPES if each.numpy == dtype), None)
    keys = []
    for selection in split_arguments(",".join(facts["selections"])):
        with suppress(ValueError, IndexError):
            keys.append(_encoded(facts["parameters"][0], _parts(selection)[1], wanted))
    return max(keys, key=lambda each: each[1], default=(0, False))[0]


def _encoded(declarations: str, choices: list[str], dtype: int | None) -> tuple[int, bool]:
    """The key for the first value of each choice, and whether it has that dtype."""
    allowed = {name: values for _, (name, *values) in map(_parts, choices)}
    key, shift, has_dtype = 0, 0, False
    for declaration in split_arguments(declarations):
        kind, (name, *details) = _parts(declaration)
        bits = integer(details[0]) if kind == "UINT" else 1 if kind == "BOOL" else 8
        listed = allowed.get(name) or details[kind == "UINT" :]
        if kind == "UINT":
            # Such a parameter is stored as its position among the declared values.
            first = integer(listed[1 if integer(listed[0]) == _LIST else 2])
            value = next(at for at in count() if decode(declaration, at)[0].value == first)
        else:
            values = [_number(each, kind, dtype) for each in listed]
            suits = kind == "DATATYPE" and dtype in values
            value = dtype if suits and dtype is not None else values[0]
            has_dtype |= suits
        key, shift = key | value << shift, shift + bits
    return key, has_dtype


def _number(text: str, kind: str, dtype: int | None) -> int:
    if kind == "FORMAT":
        return _ND
    # A dtype may be left to follow one of the tensors.
    return (dtype or 0) if "(" in text else integer(text, lambda name: _NUMBERS.get(name, 0))


def _parts(macro: str) -> tuple[str, list[str]]:
    if not (found := _MACRO.fullmatch(macro)):
        raise ValueError(macro)
    return found[1], split_arguments(found[2])
