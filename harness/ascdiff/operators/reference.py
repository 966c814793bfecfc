"""What must come out of an operator: by a spec's function, by `golden.py`, or any defined value."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np

from ascdiff.cpp.host.definition import Parameter
from ascdiff.operators.golden import ScriptFailed, Scripts
from ascdiff.operators.values import as_output
from ascdiff.spec.operator import OperatorSpec
from ascdiff.spec.running import blamed_on_spec
from ascdiff.spec.torch_values import as_numpy
from kernels_py.core.dtypes import DTYPES, Array


class Wanted(NamedTuple):
    """An output, as the host shaped it."""

    parameter: Parameter
    shapes: Sequence[tuple[int, ...]]
    dtype: str
    is_passed: bool = True
    """False for an input that the kernel updates, which has no parameter of its own."""


Expected = list[list[Array] | None]
"""For each output, its tensors. None for one that the reference says nothing of."""


def call_by_name(function: Callable[..., Any], given: Mapping[str, Any]) -> Any:
    """With copies of those that it has parameters for, so that it may change them in place."""
    parameters = inspect.signature(function).parameters.values()
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters)
    for each in parameters:
        is_named = each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
        if is_named and each.default is each.empty and each.name not in given:
            raise TypeError(
                f"{function.__name__} takes {each.name!r}, but the operator's inputs and "
                f"attributes are {', '.join(given)}"
            )
    names = given.keys() if takes_any else given.keys() & {each.name for each in parameters}
    return function(**{name: deepcopy(given[name]) for name in names})


def by_spec(spec: OperatorSpec, given: Mapping[str, Any], outputs: Sequence[Wanted]) -> Expected:
    assert spec.function is not None
    with blamed_on_spec(spec.file):
        result = call_by_name(spec.function, given)
        if result is None or result is ...:
            raise TypeError(f"{spec.function.__name__} must return the operator's outputs")
        return _matched(result, outputs)


def by_golden(
    scripts: Scripts,
    inputs: Sequence[Any],
    keywords: Mapping[str, Any],
    outputs: Sequence[Wanted],
    notes: list[str],
) -> Expected:
    """Raises `ScriptFailed`. It may add to `notes`."""
    result, has_overflowed = scripts.expected(deepcopy(inputs), deepcopy(keywords))
    try:
        expected = _matched(result, outputs)
    except (TypeError, ValueError) as error:
        raise ScriptFailed(f"golden.py does not suit the operator: {error}") from None
    if has_overflowed:
        notes.append("integers that golden.py overflowed in a cast are not compared")
        return [own and list(map(_without_overflows, own)) for own in expected]
    return expected


def _without_overflows(array: Array) -> Array:
    """numpy leaves such a cast undefined. On x86 it gives the type's minimum."""
    if array.dtype.kind != "i" or array.itemsize < 4:
        return array
    masked: Array = np.ma.masked_equal(array, np.iinfo(array.dtype).min)
    return masked


def _matched(result: Any, outputs: Sequence[Wanted]) -> Expected:
    if isinstance(result, Mapping):
        if unknown := result.keys() - {each.parameter.name for each in outputs}:
            raise ValueError(f"it returns {min(unknown)!r}, which is no output")
        groups = [_flat(result.get(each.parameter.name)) for each in outputs]
    else:
        flat, groups = _flat(result), []
        passed = [each for each in outputs if each.is_passed]
        if (
            passed != list(outputs)
            and passed
            and len(flat) <= sum(len(p.shapes) or 1 for p in passed)
        ):
            return _matched(flat, passed) + [None] * (len(outputs) - len(passed))
        # An absent output may be left out, or be there as None.
        counts = [len(each.shapes) for each in outputs]
        if len(flat) != sum(counts):
            counts = [
                count or each.parameter.kind == "optional"
                for count, each in zip(counts, outputs, strict=True)
            ]
        left_out = outputs[len(flat) :] if set(counts) == {1} else []
        if all(each.parameter.kind == "optional" for each in left_out):
            flat += [None] * len(left_out)
        if len(flat) != sum(counts):
            raise ValueError(f"it returns {len(flat)} tensors, and the outputs are {sum(counts)}")
        for count in counts:
            groups.append(flat[:count])
            del flat[:count]
    expected = [_tensors(group, each) for group, each in zip(groups, outputs, strict=True)]
    if not any(expected):
        raise ValueError("it returns no output")
    return expected


def _flat(result: Any) -> list[Any]:
    if isinstance(result, list | tuple):
        return [tensor for each in result for tensor in _flat(each)]
    return [result]


def _tensors(group: list[Any], output: Wanted) -> list[Array] | None:
    if not output.shapes or any(each is None for each in group):
        return None
    if len(group) != len(output.shapes):
        name = output.parameter.name
        raise ValueError(f"it returns {len(group)} tensors for the {len(output.shapes)} of {name}")
    return [_shaped(each, shape, output) for each, shape in zip(group, output.shapes, strict=True)]


def _shaped(value: Any, shape: tuple[int, ...], output: Wanted) -> Array:
    array = as_output(np.asanyarray(as_numpy(value)), DTYPES[output.dtype])
    size = math.prod(shape)
    if output.parameter.is_shaped_by_kernel and array.size < size:
        padded = np.ma.masked_array(np.zeros(size, array.dtype), True)
        padded[: array.size] = array.reshape(-1)
        return padded
    if array.size != size:
        name = output.parameter.name
        raise ValueError(f"it gives {name} the shape {array.shape}, and the host {shape}")
    return array.reshape(shape)
