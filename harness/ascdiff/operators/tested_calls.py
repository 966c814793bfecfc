"""The calls that an operator's tiling tests make, as cases."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

import numpy as np

from ascdiff.case.host_outcomes import HostFault
from ascdiff.common.errors import InvalidCase
from ascdiff.cpp.host.definition import Definition, Parameter
from ascdiff.cpp.host.messages import Request, Tensor, Tensors
from ascdiff.cpp.host.operator import Operator
from ascdiff.cpp.host.process import Host
from ascdiff.cpp.host.tiling_tests import tiling_tests
from ascdiff.operators.schema import Call, TensorCase, members, without_shapes
from ascdiff.operators.tiling import tile
from kernels_py.core.chips import Chip
from kernels_py.core.dtypes import DTYPES


def in_tiling_tests(code: Operator, chip: Chip) -> list[Call]:
    """A test's outputs have any shapes that the tiling accepts, so shape inference decides.

    Calls that it refuses, or reads in another layout, are left out, unless that is all.
    """
    host = code.host(chip)
    requests = {repr(each): each for case in tiling_tests(code, chip) for each in case.requests}
    calls = [_call(each, host.definition) for each in requests.values() if _is_emulated(each)]
    inferred = []
    for call in calls:
        with suppress(InvalidCase):
            inferred.append(_inferred(call, host, chip))
    return inferred or calls


def _is_emulated(request: Request) -> bool:
    return all(each.dtype in DTYPES for group in request.inputs + request.outputs for each in group)


def _call(request: Request, definition: Definition) -> Call:
    attributes = zip(definition.attributes, request.attributes, strict=True)
    return {
        "inputs": _by_name(definition.inputs, request.inputs),
        "outputs": _by_name(definition.outputs, _whole_outputs(request, definition)),
        "attrs": {each.name: value for each, value in attributes if value != each.default},
    }


def _whole_outputs(request: Request, definition: Definition) -> Tensors:
    """Where lists map to lists, a test often describes only the output's first member."""
    inputs = zip(definition.inputs, request.inputs, strict=True)
    like = next((group for each, group in inputs if each.kind == "list"), ())
    return tuple(
        tuple(group[0]._replace(shape=member.shape) for member in like)
        if each.kind == "list" and len(group) == 1 < len(like)
        else group
        for each, group in zip(definition.outputs, request.outputs, strict=True)
    )


def _by_name(parameters: tuple[Parameter, ...], tensors: Tensors) -> dict[str, object]:
    groups = (list(map(_tensor, group)) for group in tensors)
    return {
        each.name: group if each.kind == "list" else next(iter(group), None)
        for each, group in zip(parameters, groups, strict=True)
    }


def _tensor(tensor: Tensor) -> TensorCase:
    case: TensorCase = {"shape": list(tensor.shape), "dtype": tensor.dtype}
    if tensor.format != "ND":
        case["format"] = tensor.format
    if tensor.values is not None:
        case["values"] = np.frombuffer(tensor.values, DTYPES[tensor.dtype]).tolist()
    return case


def _inferred(call: Call, host: Host, chip: Chip) -> Call:
    """Without its outputs' shapes, if the host infers them all. Raises `InvalidCase`."""
    bare = without_shapes(call)
    with suppress(HostFault):  # The call is kept, so that the fault is reported.
        tiled = tile(host, chip, bare).tiled
        pairs = zip(tiled.inferred, tiled.output_shapes, strict=True)
        if any(shapes and not is_inferred for is_inferred, shapes in pairs):
            return call
        stated = [each["shape"] for own in call["outputs"].values() for each in members(own)]
        if any(map(_is_reordered, stated, chain(*tiled.output_shapes))):
            raise InvalidCase("it is in a layout that only an aclnn layer makes")
    return bare


def _is_reordered(one: Sequence[int], other: Sequence[int]) -> bool:
    first, second = ([size for size in shape if size != 1] for shape in (one, other))
    return first != second and sorted(first) == sorted(second)
