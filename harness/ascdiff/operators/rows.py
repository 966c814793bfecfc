"""A definition's rows of dtypes, and moving a case from one to another."""

import re
from typing import Any, cast

from ascdiff.cpp.element_types import BY_NAME
from ascdiff.cpp.host.definition import Definition, Parameter
from ascdiff.operators.schema import Call, TensorCase, changed, members
from kernels_py.core.dtypes import DTYPES

_TYPE_NAME = re.compile("(?i:type)|^T[a-z]+$")


def parameters_of(definition: Definition) -> tuple[Parameter, ...]:
    return (*definition.inputs, *definition.outputs)


def emulated_rows(definition: Definition) -> list[int]:
    """Each distinct one whose required tensors have dtypes that are emulated."""
    parameters = parameters_of(definition)
    required = [each for each in parameters if each.kind != "optional"]
    rows: dict[object, int] = {}
    for row in range(len(parameters[0].dtypes)):
        if all(each.dtypes[row] in DTYPES for each in required):
            rows.setdefault(tuple((p.dtypes[row], p.formats[row]) for p in parameters), row)
    return list(rows.values())


def lacking_dtypes(definition: Definition) -> list[str]:
    return sorted({name for p in parameters_of(definition) for name in p.dtypes} - DTYPES.keys())


def formats_in(definition: Definition, row: int) -> tuple[str, ...]:
    return tuple(each.formats[row] for each in parameters_of(definition))


def in_row(call: Call, definition: Definition, row: int) -> Call:
    """It says of its outputs, and of its attributes, only what is needed."""
    inputs = {
        each.name: changed(given, lambda tensor, p=each: _as(tensor, p.dtypes[row]))  # type: ignore[misc]
        for each in definition.inputs
        if (given := call["inputs"].get(each.name)) is not None
    }
    present = [each for each in definition.inputs if each.name in inputs]
    rows = range(len(parameters_of(definition)[0].dtypes))
    usual = next(r for r in rows if all(p.dtypes[r] == p.dtypes[row] for p in present))
    is_usual = all(each.dtypes[usual] == each.dtypes[row] for each in definition.outputs)
    lengths = [len(given) for given in inputs.values() if isinstance(given, list)]
    outputs = {}
    for parameter in definition.outputs:
        blank: Any = [{}] * (lengths or [1])[0] if parameter.kind == "list" else {}
        given = call.get("outputs", {}).get(parameter.name, blank)
        typed = {} if is_usual else {"dtype": parameter.dtypes[row]}
        given = changed(given, lambda tensor, t=typed: _output(tensor, t))  # type: ignore[misc]
        if given != blank:
            outputs[parameter.name] = given
    attrs = call.get("attrs", {}) | _dtype_attributes(call, definition, row)
    defaults = {each.name: each.default for each in definition.attributes}
    attrs = {name: value for name, value in attrs.items() if value != defaults[name]}
    optional = {"outputs": outputs, "attrs": attrs}
    return cast(Call, {"inputs": inputs} | {key: part for key, part in optional.items() if part})


def _output(tensor: TensorCase, typed: dict[str, str]) -> TensorCase:
    return cast(TensorCase, {key: v for key, v in tensor.items() if key != "dtype"} | typed)


def _as(tensor: TensorCase, dtype: str) -> TensorCase:
    """A range of floats says nothing of integers."""
    new: TensorCase = {**tensor, "dtype": dtype}
    if ("float" in dtype) != ("float" in tensor.get("dtype", dtype)) or dtype == "bool":
        new.pop("range", None)
    return new


def _dtype_attributes(call: Call, definition: Definition, row: int) -> dict[str, int]:
    """An attribute such as `dst_type` holds the number of an output's dtype, and must follow it."""
    numbers = {}
    for attribute in definition.attributes:
        if attribute.type != "int" or not _TYPE_NAME.search(attribute.name):
            continue
        value = call.get("attrs", {}).get(attribute.name, attribute.default)
        for output in definition.outputs:
            given = members(call.get("outputs", {}).get(output.name))
            known = [given[0]["dtype"]] if given and "dtype" in given[0] else output.dtypes
            own = [BY_NAME[name].number for name in known if name in BY_NAME]
            if (value is None or value in own) and output.dtypes[row] in BY_NAME:
                numbers[attribute.name] = BY_NAME[output.dtypes[row]].number
                break
    return numbers
