"""The valid cases that drawing starts from: the operator's own, or else equal shapes."""

import json
import math
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple, cast

from ascdiff.case.host_outcomes import HostFault
from ascdiff.common.errors import BadInput, InvalidCase, SpecError
from ascdiff.cpp.host.definition import Definition, Parameter
from ascdiff.cpp.host.folders import OperatorFolder
from ascdiff.cpp.host.operator import Operator
from ascdiff.cpp.host.process import Host
from ascdiff.operators.equal_shapes import equal_shapes, needs_values
from ascdiff.operators.meanings import may_be_absent
from ascdiff.operators.requests import check_call, resolve
from ascdiff.operators.schema import (
    Call,
    TensorCase,
    changed,
    mapped,
    members,
    without,
    without_shapes,
)
from ascdiff.operators.tested_calls import in_tiling_tests
from ascdiff.operators.tiling import tile
from ascdiff.operators.ttk import read_rows
from ascdiff.operators.values import USUAL_RANGE
from ascdiff.spec.operator import OperatorSpec
from kernels_py.core.chips import Chip

_MOST_TRIED = 160
_ENOUGH_GUESSES = 24
_LARGEST_SUITED = 1e4


class Seeds(NamedTuple):
    calls: list[Call]
    origin: str
    """A phrase such as "its TTK files"."""
    refusal: str = ""
    """Why the host refused them, if there are none."""


def seeds_of(spec: OperatorSpec, code: Operator, folder: OperatorFolder, chip: Chip) -> Seeds:
    host = code.host(chip)
    if isinstance(spec.cases, Sequence) and spec.cases:
        return Seeds(_given(spec, host, chip), "the spec's cases", "each is for another chip")
    found = {
        "its TTK files": list(_in_ttk_files(folder, host.definition, chip)),
        "its tiling tests": in_tiling_tests(code, chip),
    }
    # The spec's values count before a seed's, except for those that the host reads.
    ranged = spec.values.keys() - {p.name for p in host.definition.inputs if p.is_read_by_host}
    accepted = {
        origin: own
        for origin, calls in found.items()
        if (own := _accepted([_without_values(each, ranged) for each in calls], host, chip))
    }
    if accepted:
        calls = [call for own in accepted.values() for call in own]
        calls += _with_other_inputs(calls, host, chip)
        needed = [p.name for p in host.definition.inputs if not may_be_absent(p, host.definition)]
        whole = [call for call in calls if None not in map(call["inputs"].get, needed)]
        return Seeds(whole or calls, " and ".join(accepted))
    return _guessed(host, chip)


def _given(spec: OperatorSpec, host: Host, chip: Chip) -> list[Call]:
    calls = []
    for number, case in enumerate(cast(Sequence[Any], spec.cases), 1):
        try:
            if not isinstance(case, dict) or not isinstance(case.get("inputs"), dict):
                raise InvalidCase('a case is a dict with "inputs"')
            if case.get("chip", chip.name) == chip.name:
                call = json.loads(json.dumps(case))
                check_call(call, host.definition)
                calls.append(_plainest(call, host, chip))
        except (InvalidCase, TypeError) as error:
            raise SpecError(f"{spec.file}: case {number}, on the {chip.name}: {error}") from None
    return calls


def _in_ttk_files(folder: OperatorFolder, definition: Definition, chip: Chip) -> Iterator[Call]:
    for path in sorted(folder.path.glob("tests/**/*.[cC][sS][vV]")):
        with suppress(BadInput):  # `run --cases` says what is wrong with a file.
            rows = read_rows(path, definition, chip)
            yield from (cast(Call, row.case) for row in rows if row.state == "ready")


def _accepted(calls: list[Call], host: Host, chip: Chip) -> list[Call]:
    """The smallest first, since shrinking moves towards those."""
    accepted: dict[str, Call] = {}
    for call in calls[:: math.ceil(len(calls) / _MOST_TRIED) or 1]:
        with suppress(InvalidCase):
            check_call(call, host.definition)
            call = _plainest({**call, "inputs": mapped(call["inputs"], _suited)}, host, chip)
            accepted |= {repr(each): each for each in _as_inferred_too(call, host, chip)}
    return sorted(accepted.values(), key=_size)


def _with_other_inputs(calls: list[Call], host: Host, chip: Chip) -> list[Call]:
    """For each optional input that no seed has, a seed with it in a shape that the host takes."""
    added: list[Call] = []
    for parameter in host.definition.inputs:
        name = parameter.name
        if parameter.is_read_by_host or any(call["inputs"].get(name) for call in calls):
            continue
        guesses = (each for call in calls[:3] for each in _given_too(call, parameter, host, chip))
        added += islice(guesses, parameter.kind == "optional")
    return added


def _given_too(call: Call, parameter: Parameter, host: Host, chip: Chip) -> Iterator[Call]:
    """The largest shape first, since a host that checks nothing would take one too small."""
    shapes = [each["shape"] for given in call["inputs"].values() for each in members(given)]
    largest = max(shapes, key=math.prod, default=[1])
    for shape in (largest, largest[-1:], largest[:1], [1]):
        with suppress(InvalidCase):
            dtype = parameter.dtypes[resolve(call, host.definition, chip).row]
            inputs = call["inputs"] | {parameter.name: {"shape": shape, "dtype": dtype}}
            yield _plainest({**call, "inputs": inputs}, host, chip)


def _size(call: Call) -> tuple[int, int]:
    shapes = [each["shape"] for given in call["inputs"].values() for each in members(given)]
    return sum(map(len, shapes)), sum(map(math.prod, shapes))


def _guessed(host: Host, chip: Chip) -> Seeds:
    if unknown := needs_values(host.definition):
        return Seeds([], "equal shapes", f"it still needs values for {', '.join(unknown)}")
    refusal = ""
    for keeps_defaults in (True, False):
        accepted = []
        for call in equal_shapes(host.definition, keeps_defaults):
            try:
                accepted.append(_plainest(call, host, chip))
            except InvalidCase as error:
                refusal = refusal or str(error)
            if len(accepted) == _ENOUGH_GUESSES:
                break
        if accepted:
            return Seeds(sorted(accepted, key=_size), "equal shapes")
    return Seeds([], "equal shapes", refusal or "none of its dtypes is emulated")


def _plainest(call: Call, host: Host, chip: Chip) -> Call:
    """Without the outputs' shapes, if the host gives the same. Raises `InvalidCase`.

    A case on which the host fails is kept, to be reported.
    """
    outputs = mapped(call.get("outputs", {}), lambda each: without(each, "tolerance"))
    call = {"inputs": call["inputs"], "outputs": outputs, "attrs": call.get("attrs", {})}
    with suppress(HostFault):
        given = tile(host, chip, call).tiled.output_shapes
        bare = without_shapes(call)
        with suppress(InvalidCase):
            if bare == call or _counts(tile(host, chip, bare).tiled.output_shapes) == _counts(
                given
            ):
                return bare
    return call


def _as_inferred_too(call: Call, host: Host, chip: Chip) -> list[Call]:
    """Where shape inference disagrees with a seed, callers that rely on it get its shapes.

    No caller allocates less than it asks for, so a seed that does is left out.
    """
    bare = without_shapes(call)
    try:
        if bare == call or not all((tiled := tile(host, chip, bare).tiled).inferred):
            return [call]
        stated = tile(host, chip, call).tiled.output_shapes
    except HostFault:
        return [call, bare]
    except InvalidCase:
        return [call]
    pairs = zip(chain(*_counts(stated)), chain(*_counts(tiled.output_shapes)), strict=False)
    return [bare] if any(own < inferred for own, inferred in pairs) else [call, bare]


def _without_values(call: Call, names: Collection[str]) -> Call:
    def plain(tensor: TensorCase) -> TensorCase:
        return without(without(tensor, "range"), "values")

    inputs = {n: changed(own, plain) if n in names else own for n, own in call["inputs"].items()}
    return {**call, "inputs": inputs}


def _counts(shapes: Sequence[Sequence[Sequence[int]]]) -> list[list[int]]:
    return [list(map(math.prod, each)) for each in shapes]


def _suited(tensor: TensorCase) -> TensorCase:
    """TTK lets some elements be wrong, and so can use floats that no tolerance suits."""
    if "range" not in tensor or "float" not in tensor["dtype"]:
        return tensor
    low, high = sorted(tensor["range"][:2])
    inner = [max(low, USUAL_RANGE[0]), min(high, USUAL_RANGE[1])]
    if inner[0] < inner[1] and tuple(inner) != USUAL_RANGE:
        return {**tensor, "range": inner}
    if inner[0] >= inner[1] and max(abs(low), abs(high)) <= _LARGEST_SUITED:
        return {**tensor, "range": [low, high]}
    return without(tensor, "range")
