"""The outputs that a case does not ask for. No definition can say so, but names and documents do.

One that a switch of its own turns off is not judged. For any weaker sign it is judged as usual,
unless the kernel stores none of it.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import Any

from ascdiff.cpp.host.definition import Definition, Parameter
from ascdiff.cpp.host.folders import snake_case
from ascdiff.operators.meanings import ABOUT_SHAPES, SENTENCE_END

_SWITCH_WORDS = {
    *("output", "outputs", "out", "return", "require", "required", "requires"),
    *("need", "needs", "compute", "save", "training"),
}
_ABOUT_OUTPUTS = {"output", "outputs", "return", "training"}
_SPARE_NAME = re.compile("(^|_)reserve", re.IGNORECASE)
_SPARE = re.compile(
    r"(值|输出)无效|[无有]效(占位)?输出|无(实际)?意义|占位|预留|暂不支持(。|$)|可选"
    r"|仅[^。]{0,40}(有效|有意义|时(计算|输出))"
    r"|\b(optional|reserved|placeholder|unused|not used|only (valid|used))\b",
    re.IGNORECASE,
)
_MEANINGLESS = re.compile("无(实际)?意义|无效输出|meaningless")
_NUMBER = re.compile(r"\d+$")
_CONDITION = re.compile(r"(?:当|若|如果|\bif\b|\bwhen\b)\W*(\w+)", re.IGNORECASE | re.ASCII)


def switched_off(definition: Definition, attributes: Mapping[str, Any]) -> dict[str, str]:
    """For each such output, its switch."""
    off: dict[str, str] = {}
    for name in _switches_off(attributes):
        value, subject = attributes[name], _words(name) - _SWITCH_WORDS - {"is"}
        if isinstance(value, list) and len(value) == len(definition.outputs):
            pairs = zip(definition.outputs, value, strict=True)
            off |= {output.name: name for output, is_on in pairs if not is_on}
        for output in definition.outputs:
            if subject and subject == _words(output.name) - _SWITCH_WORDS:
                off[output.name] = name
    return off


def may_be_unstored(
    definition: Definition, attributes: Mapping[str, Any], absent: Collection[str]
) -> dict[str, str]:
    """For each such output, the reason. `absent` names the optional inputs that are left out."""
    reasons = {}
    taken = switched_off(definition, attributes).values()
    switches = [name for name in _switches_off(attributes) if name not in taken]
    for output in definition.outputs if len(definition.outputs) > 1 else ():
        if reason := next(_reasons(output, definition, attributes, absent, switches), None):
            reasons[output.name] = reason
    return reasons


def _reasons(
    output: Parameter,
    definition: Definition,
    attributes: Mapping[str, Any],
    absent: Collection[str],
    switches: list[str],
) -> Iterator[str]:
    """`switches` are off, and name no output of their own."""
    text = output.remark.direction + output.remark.text
    if output.kind == "optional":
        yield "it is optional"
    if _SPARE_NAME.search(output.name) or _SPARE.search(text):
        yield "it is described as spare, or as used only in some cases"
    sentences = [each for each in SENTENCE_END.split(text) if not ABOUT_SHAPES.search(each)]
    conditions = {_plain(each) for each in _CONDITION.findall(" ".join(sentences))}
    for name in (*attributes, *absent):
        if _plain(name) in conditions and output != definition.outputs[0]:
            yield f"its description depends on {name}"
    for sentence in _on_meaningless_outputs(definition.readme):
        for name, value in attributes.items():
            is_setting = isinstance(value, str) and value and _plain(value) in sentence
            if is_setting and _plain(name) in sentence and _plain(output.name) in sentence:
                yield f"{name} is {value}"
    for name in absent:
        is_numbered_alike = name[-1] in "23456789" and _NUMBER.findall(name) == _NUMBER.findall(
            output.name
        )
        if is_numbered_alike or _words(name) < _words(output.name):
            yield f"{name} is absent"
    for name in switches:
        is_about_outputs = _words(name) & _ABOUT_OUTPUTS or _words(name) & _words(output.name)
        is_spare = output != definition.outputs[0] or attributes[name]
        if is_about_outputs and is_spare:
            yield f"{name} is off"


def _switches_off(attributes: Mapping[str, Any]) -> list[str]:
    """Each is false, or a list such as `output_mask` with an element that is."""
    return [
        name
        for name, value in attributes.items()
        if (value is False and _words(name) & _SWITCH_WORDS)
        or (isinstance(value, list) and not all(value) and _words(name) >= {"output", "mask"})
    ]


@cache
def _on_meaningless_outputs(readme: str) -> list[str]:
    return list(filter(_MEANINGLESS.search, re.split("[。\n]", _plain(readme))))


def _plain(text: str) -> str:
    return text.replace("_", "").lower()


def _words(name: str) -> set[str]:
    return set(snake_case(name).split("_"))
