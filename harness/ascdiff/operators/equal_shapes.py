"""Cases to try on an operator that has none of its own. All but scalars get the same shape."""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations
from random import Random
from typing import Any

from ascdiff.cpp.host.definition import Attribute, Definition, Parameter
from ascdiff.operators.meanings import is_scalar, may_be_absent
from ascdiff.operators.rows import emulated_rows, in_row
from ascdiff.operators.schema import Call, TensorCase

AXIS_NAME = re.compile(r"ax[ie]s|(^|_)dims?$|dimension|perm|[a-z]Dim$")
MEMBERS = 2

_SIZES = (12, 16, 48, 32, 64)
"""They differ, so that each can be varied by itself, and suit a tiling that wants whole blocks."""
_RANKS = {"ND": (1, 2, 3, 4), "NCHW": (4,), "NHWC": (4,), "NCDHW": (5,), "NDHWC": (5,), "NCL": (3,)}
"""Any other format has rules for its sizes that only a seed can show."""
_TRIES = 240


def needs_values(definition: Definition) -> list[str]:
    """The inputs that the host reads, and whose valid values cannot be told from their names."""
    return [
        each.name
        for each in definition.inputs
        if each.is_read_by_host and each.kind != "optional"
        if not AXIS_NAME.search(each.name) and "shape" not in each.name.lower()
        if not each.name.startswith("num_")
    ]


def equal_shapes(definition: Definition, keeps_defaults: bool) -> Iterator[Call]:
    """Without `keeps_defaults`, it also tries other attributes, and five axes."""
    random, seen = Random(0), set()
    rows = emulated_rows(definition)
    for _ in range(_TRIES if rows else 0):
        row = random.choice(rows)
        formats = {each.formats[row] for each in definition.inputs} - {"ND"} or {"ND"}
        if not formats <= _RANKS.keys():
            continue
        ranks = _RANKS[min(formats)] + (5,) * (formats == {"ND"} and not keeps_defaults)
        shape = list(_SIZES[-random.choice(ranks) :])
        has_lists = any(each.kind == "list" for each in definition.inputs)
        # Beside lists, a plain tensor holds a number for each member, or one for all.
        plain = [MEMBERS if keeps_defaults else 1] if has_lists else shape
        inputs: dict[str, Any] = {}
        for parameter in definition.inputs:
            if parameter.kind == "list":
                inputs[parameter.name] = [_tensor(parameter, row, shape, shape, random)] * MEMBERS
            elif not may_be_absent(parameter, definition) or random.random() < 0.5 * (
                not parameter.is_read_by_host
            ):
                is_number = is_scalar(parameter) and parameter != definition.inputs[0]
                own = [1] if is_number and keeps_defaults and not has_lists else plain
                inputs[parameter.name] = _tensor(parameter, row, own, shape, random)
        outputs: dict[str, Any] = {
            each.name: [{}] * MEMBERS for each in definition.outputs if each.kind == "list"
        }
        attrs = {
            each.name: random.choice(attribute_guesses(each, shape))
            for each in definition.attributes
            if each.default is None
            or ((AXIS_NAME.search(each.name) or not keeps_defaults) and random.random() < 0.5)
        }
        call = in_row({"inputs": inputs, "outputs": outputs, "attrs": attrs}, definition, row)
        if repr(call) not in seen:
            seen.add(repr(call))
            yield call


def _tensor(
    parameter: Parameter, row: int, own: list[int], shape: list[int], random: Random
) -> TensorCase:
    tensor: TensorCase = {"shape": own, "dtype": parameter.dtypes[row]}
    if parameter.formats[row] != "ND":
        tensor["format"] = parameter.formats[row]
    if parameter.is_read_by_host:
        is_integer = "int" in tensor["dtype"]
        values = random.choice(_integer_lists(parameter.name, shape) if is_integer else [[1]])
        tensor |= {"shape": [len(values)], "values": values}
    return tensor


def _integer_lists(name: str, shape: list[int]) -> list[list[int]]:
    rank = len(shape)
    if "perm" in name:
        return list(map(list, permutations(range(rank))))
    if AXIS_NAME.search(name):
        return [*([axis] for axis in range(-1, rank)), list(range(rank))]
    if "shape" in name.lower():
        return [shape]
    if name.startswith("num_"):  # No index that is drawn reaches this.
        return [shape[:1]]
    return [shape, [1], [2], *([value] * n for value in (1, 2) for n in (2, 3, rank, 2 * rank))]


def attribute_guesses(attribute: Attribute, shape: list[int]) -> Sequence[Any]:
    match attribute.type:
        case "int":
            is_axis = AXIS_NAME.search(attribute.name)
            return range(-1, len(shape)) if is_axis else (MEMBERS, 1)
        case "list_int":
            return _integer_lists(attribute.name, shape)
        case "bool":
            return False, True
        case "float":
            return 0.5, 1.0
        case "string":
            return (attribute.default or "",)
    return (attribute.default or [],)
