"""From an operator's case to its launch."""

from collections.abc import Collection, Mapping, Sequence
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np

from ascdiff.case.host_outcomes import HostFault, OperatorLaunch
from ascdiff.common.errors import InvalidCase
from ascdiff.cpp.host.definition import Parameter
from ascdiff.cpp.host.process import Host
from ascdiff.operators import reference
from ascdiff.operators.golden import ScriptFailed, Scripts
from ascdiff.operators.meanings import limits_taken, updated_inputs
from ascdiff.operators.reference import Expected, Wanted
from ascdiff.operators.schema import Call, TensorCase, changed, members
from ascdiff.operators.tiling import Tiling, tile
from ascdiff.operators.unused_outputs import may_be_unstored, switched_off
from ascdiff.operators.values import converted, inputs_of
from ascdiff.spec.comparisons import AnyValue, Comparison, Tolerance, for_dtype
from ascdiff.spec.data import Data
from ascdiff.spec.launch import Output
from ascdiff.spec.operator import OperatorSpec
from ascdiff.spec.running import blamed_on_spec
from ascdiff.spec.torch_values import as_numpy
from kernels_py.core.chips import Chip
from kernels_py.core.dtypes import DTYPES, FLOAT8S, FLOATS, U64, Array

_FEW_CORES = 8
_SHAPE_WORDS = 9
"""What a kernel reports of an output's shape: its rank, and up to eight sizes."""


class Launcher:
    """For one case."""

    def __init__(
        self,
        spec: OperatorSpec,
        host: Host,
        scripts: Scripts,
        chip: Chip,
        call: Call,
        tiling: Tiling,
        tested: Collection[str],
    ) -> None:
        """`tested` names the tensors, in capitals, whose macros the kernel may lack."""
        self._tested = tested
        self._spec, self._host, self._scripts = spec, host, scripts
        self._chip, self._call, self._tiling = chip, call, tiling
        self._definition = definition = host.definition
        self._request, self._row = tiling.resolved
        self._notes: list[str] = []
        self._failure: ScriptFailed | None = None
        self._attributes = {
            each.name: value
            for each, value in zip(definition.attributes, self._request.attributes, strict=True)
        }
        # An operator with no outputs changes its first input.
        first = [each.shape for each in self._request.inputs[0]] if definition.inputs else []
        parameters = definition.outputs or definition.inputs[:1]
        self._outputs = [
            Wanted(parameter, shapes, parameter.dtypes[self._row], bool(definition.outputs))
            for parameter, shapes in zip(
                parameters, tiling.tiled.output_shapes or [first], strict=True
            )
        ]
        self._is_guessed = self._request.infers_shapes and not all(tiling.tiled.inferred)
        self._off = switched_off(definition, self._attributes)
        updated = {*spec.updates, *updated_inputs(definition)}
        self._outputs += [
            Wanted(parameter, [each.shape for each in tensors], tensors[0].dtype, False)
            for parameter, tensors in zip(definition.inputs, self._request.inputs, strict=True)
            if parameter.name in updated and parameter not in parameters and tensors
        ]

    def launch(self, data: Data, seed: int) -> OperatorLaunch:
        tiled = self._tiling.tiled
        self._reserve(data)
        inputs = self._inputs(data, seed)
        expected = self._expected(inputs)
        unasked = self._unasked(expected)
        outputs = dict(
            self._output(wanted, tensors, inputs)
            for wanted, tensors in zip(self._outputs, expected, strict=True)
        )
        if reported := sum(each.is_shaped_by_kernel for each in self._definition.outputs):
            words = np.ma.masked_array(np.zeros(_SHAPE_WORDS * reported, U64), True)
            outputs["output shapes"] = Output(words)
        has_reference = any(expected)
        self._notes += [f"{each}, by its documents" for each in limits_taken(self._definition)]
        for wanted, tensors in zip(self._outputs, expected, strict=True):
            if has_reference and wanted.shapes and wanted.is_passed and tensors is None:
                self._notes.append(f"the reference gives no values for {wanted.parameter.name}")
        if self._is_guessed:
            self._notes.append(
                "no shape inference sets an output, so it has its first input's shape"
            )
        return OperatorLaunch(
            inputs=inputs,
            expect=outputs,
            tiling=tiled.tiling,
            tiling_key=tiled.key,
            cores=tiled.block_dim,
            workspace=self._tiling.workspace,
            defines=self._macros(),
            has_reference=has_reference,
            why_no_reference=str(self._failure or ""),
            reference_failed=type(self._failure) is ScriptFailed and not self._has_float8,
            other_cores=None if has_reference else self._other_cores(),
            is_empty=self._tiling.is_empty,
            may_be_unstored=unasked,
            notes=self._notes,
        )

    def _unasked(self, expected: Expected) -> frozenset[str]:
        """What a spec's own function returns is always asked for, and so is any real result."""
        pairs = zip(self._definition.inputs, self._request.inputs, strict=True)
        absent = [each.name for each, tensors in pairs if not tensors]
        reasons = may_be_unstored(self._definition, self._attributes, absent)
        for wanted, tensors in zip(self._outputs, expected, strict=True):
            if self._spec.function and tensors is not None:
                reasons.pop(wanted.parameter.name, None)
                self._off.pop(wanted.parameter.name, None)
            elif wanted.parameter.name in reasons and any(map(_varies, tensors or ())):
                del reasons[wanted.parameter.name]
        if self._off and len(self._off) == len(self._definition.outputs):
            raise InvalidCase("its attributes turn every output off")
        self._notes += [f"{n} is not judged where {by} is off" for n, by in self._off.items()]
        self._notes += [f"{n} may be left unstored, since {why}" for n, why in reasons.items()]
        return frozenset(reasons)

    @property
    def _has_float8(self) -> bool:
        """torch has few operations on these, so a script that is right may fail on them."""
        return any(DTYPES[each.dtype] in FLOAT8S for own in self._request.inputs for each in own)

    def _reserve(self, data: Data) -> None:
        data.reserve(self._tiling.output_bytes + self._tiling.workspace, "uint8")

    def _filled(self, shape: Sequence[int], value: Any, dtype: Any) -> Array:
        return np.full(shape, value, dtype) if value else np.zeros(shape, dtype)

    def _inputs(self, data: Data, seed: int) -> dict[str, Any]:
        given = dict(self._call["inputs"])
        for name, values in self._spec.values.items():
            if not callable(values) and name in given:
                given[name] = changed(given[name], partial(_ranged, list(values)))
        axis = self._attributes.get("dim", self._attributes.get("activate_dim"))
        row_axes = axis if type(axis) is int else 1
        made: dict[str, Any] = dict(inputs_of(given, self._definition, data, row_axes))
        for parameter, tensors in zip(self._definition.inputs, self._request.inputs, strict=True):
            if parameter.is_read_by_host:
                arrays = [
                    np.frombuffer(each.values or b"", DTYPES[each.dtype]).reshape(each.shape)
                    for each in tensors
                ]
                made[parameter.name] = _grouped(parameter, arrays)
        inputs = {each.name: made[each.name] for each in self._definition.inputs}
        self._make_valid(inputs, seed)
        return inputs

    def _make_valid(self, inputs: dict[str, Any], seed: int) -> None:
        if not self._spec.values:
            self._customise(inputs, seed)
        for name, values in self._spec.values.items():
            if callable(values) and inputs[name] is not None:
                with blamed_on_spec(self._spec.file):
                    new = reference.call_by_name(values, inputs | self._attributes)
                    self._replace(inputs, name, new)

    def _customise(self, inputs: dict[str, Any], seed: int) -> None:
        try:
            result = self._scripts.customised(deepcopy([*inputs.values()]), self._keywords(), seed)
        except ScriptFailed as failure:
            raise InvalidCase(str(failure)) from None
        if result is not None:
            listed = result if isinstance(result, list | tuple) else [result]
            for name, new in zip(list(inputs), listed, strict=False):
                if inputs[name] is not None and new is not None:
                    self._replace(inputs, name, new)

    def _replace(self, inputs: dict[str, Any], name: str, new: Any) -> None:
        """The case's own values stay, since the host may have read them."""
        parameter = next(each for each in self._definition.inputs if each.name == name)
        cases = members(self._call["inputs"][name])
        if parameter.is_read_by_host or any("values" in each for each in cases):
            return
        arrays = list(new) if parameter.kind == "list" else [new]
        if len(arrays) != len(cases):
            raise InvalidCase(f"{name} has {len(cases)} tensors, and got values for {len(arrays)}")
        pairs = zip(arrays, cases, strict=True)
        inputs[name] = _grouped(parameter, [converted(name, as_numpy(a), c) for a, c in pairs])

    def _keywords(self) -> dict[str, Any]:
        """What TTK passes to a script beside the inputs."""
        outputs = [
            [tensor._replace(shape=shape) for tensor, shape in zip(group, shapes, strict=False)]
            for group, shapes in zip(
                self._request.outputs, self._tiling.tiled.output_shapes, strict=True
            )
        ]
        facts: dict[str, Any] = {"testcase_name": "ascdiff"}
        facts["short_soc_version"] = facts["full_soc_version"] = f"Ascend{self._chip.name.upper()}"
        sides = {
            "input": list(zip(self._definition.inputs, self._request.inputs, strict=True)),
            "output": list(zip(self._definition.outputs, map(tuple, outputs), strict=True)),
        }
        for side, pairs in sides.items():
            for fact, field in (("dtypes", "dtype"), ("shapes", "shape"), ("formats", "format")):
                facts[f"{side}_{fact}"] = facts[f"{side}_ori_{fact}"] = tuple(
                    _grouped(p, tuple(getattr(each, field) for each in group))
                    for p, group in pairs or sides["input"][:1]
                )
        return facts | self._attributes

    def _expected(self, inputs: dict[str, Any]) -> Expected:
        if self._spec.function is not None:
            return reference.by_spec(self._spec, inputs | self._attributes, self._outputs)
        if self._scripts.has_golden:
            try:
                return reference.by_golden(
                    self._scripts, [*inputs.values()], self._keywords(), self._outputs, self._notes
                )
            except ScriptFailed as failure:
                self._failure = failure
        return [None] * len(self._outputs)

    def _output(
        self, wanted: Wanted, tensors: list[Array] | None, inputs: Mapping[str, Any]
    ) -> tuple[str, Output | None]:
        parameter, shapes, dtype, is_passed = wanted
        shared = self._spec.in_place.get(parameter.name, parameter.name)
        name = parameter.name + "_ref" * (parameter.name in inputs)
        if not shapes and parameter.kind != "list":
            return name, None
        compare = AnyValue() if tensors is None else self._comparison(wanted)
        if tensors is None or parameter.name in self._off:
            tensors = [self._filled(shape, 0, DTYPES[dtype]) for shape in shapes]
            # A reduction is smaller than the guess, so the guess is only room for it.
            is_room = self._is_guessed and "reduce" in self._definition.name.lower()
            if parameter.is_shaped_by_kernel or parameter.name in self._off or is_room:
                tensors = [np.ma.masked_array(each, True) for each in tensors]
        expect = _grouped(parameter, tensors)
        if inputs.get(shared) is not None:
            if [each.nbytes for each in members(inputs[shared])] != [t.nbytes for t in tensors]:  # type: ignore[attr-defined]
                raise InvalidCase(f"{name} is in place of {shared}, which has another size")
            return name, Output(expect, in_place=shared, passed=is_passed, compare=compare)
        initial = None
        if parameter.initial is not None:
            filled = [self._filled(each.shape, parameter.initial, each.dtype) for each in tensors]
            initial = _grouped(parameter, filled)
        return name, Output(expect, initial=initial, compare=compare)

    def _comparison(self, wanted: Wanted) -> Comparison:
        if self._spec.compare != "vendor":
            return self._spec.compare
        usual = for_dtype("vendor", DTYPES[wanted.dtype])
        if DTYPES[wanted.dtype] not in FLOATS:
            is_quantised = not self._spec.function and self._scripts.is_quantised(wanted.dtype)
            return Tolerance(atol=1) if is_quantised else usual
        given = members(self._call.get("outputs", {}).get(wanted.parameter.name))
        bounds = [each["tolerance"] for each in given if "tolerance" in each]
        if isinstance(usual, Tolerance):
            bounds.append([usual.rtol, usual.atol])
        rtols, atols = zip(*bounds or [[0.0, 0.0]], strict=True)
        return Tolerance(rtol=max(rtols), atol=max(atols))

    def _macros(self) -> dict[str, str]:
        """A binary is built for a whole row, with the tensors that this case leaves out.

        But a kernel that asks whether an input's macro is defined gets a binary without it.
        """
        macros, inputs = {}, {each.name for each in self._definition.inputs}
        names = [each.name for each in self._definition.inputs]
        names += [each.name + "_ref" * (each.name in inputs) for each in self._definition.outputs]
        parameters = (*self._definition.inputs, *self._definition.outputs)
        tensors = (*self._request.inputs, *self._request.outputs)
        for name, parameter, own in zip(names, parameters, tensors, strict=True):
            if not own and name.upper() in self._tested:
                continue
            if name.isascii() and name.isidentifier() and parameter.dtypes[self._row] in DTYPES:
                macros[f"DTYPE_{name.upper()}"] = parameter.dtypes[self._row]
                if (layout := parameter.formats[self._row]) != "ND":
                    macros[f"FORMAT_{name.upper()}"] = f"FORMAT_{layout}"
        return macros

    def _other_cores(self) -> int | None:
        tiled = self._tiling.tiled
        cores = _FEW_CORES if self._request.cores > _FEW_CORES else self._chip.core_counts[-1]
        try:
            other = tile(self._host, self._chip, {**self._call, "cores": cores}).tiled
        except (InvalidCase, HostFault):
            return None
        return cores if (other.tiling, other.block_dim) != (tiled.tiling, tiled.block_dim) else None


def _grouped(parameter: Parameter, items: Any) -> Any:
    """A list stays one. Anything else is its one tensor, or None."""
    return items if parameter.kind == "list" else next(iter(items), None)


def _varies(tensor: Array) -> bool:
    return bool(np.any(tensor != tensor.reshape(-1)[:1]))


def _ranged(ends: list[float], tensor: TensorCase) -> TensorCase:
    return {"range": ends, **tensor}
