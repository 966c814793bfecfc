"""The strategy of an operator's cases."""

import re
from collections.abc import Callable
from functools import cache
from itertools import islice
from typing import Any, cast

from hypothesis import strategies as st

from ascdiff.common.errors import InvalidCase, NoValidCase, SpecError, Unsupported
from ascdiff.cpp.host.definition import Definition
from ascdiff.operators.equal_shapes import attribute_guesses, equal_shapes
from ascdiff.operators.meanings import may_be_absent
from ascdiff.operators.named_shapes import NamedShapes
from ascdiff.operators.requests import resolve, usual_cores
from ascdiff.operators.rows import emulated_rows, formats_in, in_row, lacking_dtypes
from ascdiff.operators.schema import Call, TensorCase, members
from ascdiff.operators.seeds import Seeds
from ascdiff.operators.sizes import BUDGETS, draw_index, draw_members, one_in
from ascdiff.operators.variation import Variation
from ascdiff.operators.wide import widened
from ascdiff.spec.launch import Case
from ascdiff.spec.operator import OperatorSpec
from ascdiff.spec.platform import Platform
from ascdiff.spec.running import blamed_on_spec
from kernels_py.core.chips import Chip

_Draw = Callable[[st.DrawFn], Call]
_GUESSES_FOR_WIDE = 24
_ASKS_FOR_OUTPUT = re.compile("output", re.IGNORECASE)
"""With such a switch off, an output is left unwritten on purpose."""
_SEED = re.compile(r"seed\d?")
"""With 0 the host picks a seed at random, so the case would not repeat."""


def cases_for(
    spec: OperatorSpec,
    definition: Definition,
    seeds: Callable[[], Seeds],
    platform: Platform,
    wide: bool,
) -> st.SearchStrategy[Case]:
    """Raises `NoValidCase` if there is nothing to start from."""
    draw_call = _calls(spec, definition, seeds, platform.chip, wide)
    counts = sorted(platform.core_counts, reverse=True)

    def draw_on_part(draw: st.DrawFn) -> Call:
        call = draw_call(draw)
        with blamed_on_spec(spec.file):
            if attrs := {name: draw(strategy) for name, strategy in spec.attrs.items()}:
                call = {**call, "attrs": call.get("attrs", {}) | attrs}
        return widened(draw, call, definition) if wide else call

    @st.composite
    def cases(draw: st.DrawFn) -> Case:
        cores = counts[draw_index(draw, len(counts))]
        part = {} if cores == usual_cores(platform.chip) else {"cores": cores}
        has_history = one_in(draw, 6)
        case = part | cast(Case, draw_on_part(draw))
        return case | {"after": part | cast(Case, draw_on_part(draw))} if has_history else case

    return cases()


def _calls(
    spec: OperatorSpec, definition: Definition, seeds: Callable[[], Seeds], chip: Chip, wide: bool
) -> _Draw:
    if isinstance(strategy := spec.cases, st.SearchStrategy):

        def from_spec(draw: st.DrawFn) -> Call:
            with blamed_on_spec(spec.file):
                if not isinstance(case := draw(strategy), dict) or "inputs" not in case:
                    raise TypeError(f'a case is a dict with "inputs", not {case!r:.60}')
            return cast(Call, case)

        return from_spec
    if not emulated_rows(definition):
        raise Unsupported.naming(spec.name, lacking_dtypes(definition))
    if spec.shapes:
        return _from_shapes(spec, definition)
    calls = seeds().calls
    if wide and not calls:
        calls = list(islice(equal_shapes(definition, True), _GUESSES_FOR_WIDE))
    if not calls:
        raise NoValidCase(
            f"{spec.name} has no valid case of its own, and with {seeds().origin} "
            f"{seeds().refusal}\n"
            "Give its shapes in a spec, which `ascdiff new FOLDER` drafts, or try --wide."
        )
    return _from_seeds(calls, definition, chip)


def _from_seeds(calls: list[Call], definition: Definition, chip: Chip) -> _Draw:
    rows = emulated_rows(definition)
    # Shape inference may refuse an absent input, and is not run on a case that states its shapes.
    can_infer = not all(map(_states_shapes, calls))

    @cache
    def prepared(number: int) -> tuple[Variation, list[int]]:
        try:
            own = resolve(calls[number], definition, chip).row
        except InvalidCase:
            own = rows[0]
        alike = [row for row in rows if formats_in(definition, row) == formats_in(definition, own)]
        return Variation(calls[number], definition), alike or [own]

    def draw_call(draw: st.DrawFn) -> Call:
        variation, alike = prepared(draw_index(draw, len(calls)))
        row = alike[draw_index(draw, len(alike))]
        call = variation.draw(draw, draw(BUDGETS))
        keeps_inputs = can_infer and _states_shapes(call)
        return in_row(_with_other_settings(draw, call, definition, keeps_inputs), definition, row)

    return draw_call


def _from_shapes(spec: OperatorSpec, definition: Definition) -> _Draw:
    try:
        named = NamedShapes(spec.shapes)
    except ValueError as error:
        raise SpecError(f"{spec.file}: {error}") from None
    rows = emulated_rows(definition)
    for each in definition.inputs:
        if each.is_read_by_host and not isinstance(spec.values.get(each.name), list | tuple):
            raise SpecError(
                f"{spec.file}: the host reads {each.name}, so give its (low, high) in `values`, or "
                "give `cases` in place of `shapes`"
            )

    def draw_call(draw: st.DrawFn) -> Call:
        row, bits = rows[draw_index(draw, len(rows))], draw(BUDGETS)
        shapes = named.draw(draw, bits)
        first = next(iter(shapes.values()))
        has_lists = any(each.kind == "list" for each in definition.inputs)
        length = len(draw_members(draw, 1, 0)) if has_lists else 1
        inputs: dict[str, Any] = {}
        for each in definition.inputs:
            tensor: TensorCase = {"shape": shapes.get(each.name, first), "dtype": each.dtypes[row]}
            if each.formats[row] != "ND":
                tensor["format"] = each.formats[row]
            if each.is_read_by_host:
                tensor["range"] = list(cast(Any, spec.values[each.name]))
            inputs[each.name] = [tensor] * length if each.kind == "list" else tensor
        outputs = {
            each.name: [given] * length if each.kind == "list" else given
            for each in definition.outputs
            if each.name in shapes and (given := {"shape": shapes[each.name]})
        }
        attrs = {}
        for attribute in definition.attributes:
            if attribute.default is None and attribute.name not in spec.attrs:
                guesses = attribute_guesses(attribute, first)
                attrs[attribute.name] = guesses[draw_index(draw, len(guesses))]
        call: Call = {"inputs": inputs, "outputs": outputs, "attrs": attrs}
        return in_row(_with_other_settings(draw, call, definition), definition, row)

    return draw_call


def _states_shapes(call: Call) -> bool:
    return any("shape" in each for own in call.get("outputs", {}).values() for each in members(own))


def _with_other_settings(
    draw: st.DrawFn, call: Call, definition: Definition, keeps_inputs: bool = False
) -> Call:
    """Switches and optional inputs, which any caller may set either way."""
    inputs, attrs = dict(call["inputs"]), dict(call.get("attrs", {}))
    # Outputs that the host does not infer would no longer suit.
    if not _states_shapes(call):
        for attribute in definition.attributes:
            if attribute.type == "bool" and _ASKS_FOR_OUTPUT.search(attribute.name):
                attrs[attribute.name] = True
            elif attribute.type == "bool" and one_in(draw, 3):
                attrs[attribute.name] = not attrs.get(attribute.name, attribute.default)
    lists = [each for each in inputs.values() if isinstance(each, list)]
    for attribute in definition.attributes:
        if attribute.type == "int" and attribute.name == "N" and len(lists) == 1:
            attrs["N"] = len(lists[0])  # As in TensorFlow, it counts the list's members.
        elif attribute.type == "int" and _SEED.fullmatch(attribute.name):
            attrs[attribute.name] = attrs.get(attribute.name, attribute.default) or 1
    for parameter in definition.inputs:
        if may_be_absent(parameter, definition) and not keeps_inputs and not draw_index(draw, 4):
            inputs.pop(parameter.name, None)
    return {**call, "inputs": inputs, "attrs": attrs}
