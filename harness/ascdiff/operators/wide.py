"""Cases that a tiling may accept though no caller is known to send them."""

from typing import Any

from hypothesis import strategies as st

from ascdiff.cpp.host.definition import Definition
from ascdiff.operators.schema import Call, TensorCase, changed, mapped
from ascdiff.operators.sizes import draw_index, draw_sizes, one_in

_NUMBERS: dict[str, st.SearchStrategy[Any]] = {
    "int": st.integers(-4, 300),
    "float": st.sampled_from((1.0, 0.0, -1.0, 0.5, 3.0)),
}
_FREE_BITS = 10


def widened(draw: st.DrawFn, call: Call, definition: Definition) -> Call:
    """With broadcast or unrelated shapes, empty tensors, and any numbers as attributes."""
    inputs = dict(call["inputs"])
    names = [p.name for p in definition.inputs if inputs.get(p.name) and not p.is_read_by_host]
    for name in names[1:]:
        role = draw_index(draw, 6)
        inputs[name] = changed(inputs[name], lambda each, r=role: _in_role(draw, each, r))  # type: ignore[misc]
    if names and one_in(draw, 8):
        emptied = mapped({name: inputs[name] for name in names}, _empty)
        inputs |= emptied
    attrs = dict(call.get("attrs", {}))
    for attribute in definition.attributes:
        if attribute.type in _NUMBERS and one_in(draw, 3):
            attrs[attribute.name] = draw(_NUMBERS[attribute.type])
    return {**call, "inputs": inputs, **({"attrs": attrs} if attrs else {})}  # type: ignore[typeddict-item]


def _in_role(draw: st.DrawFn, tensor: TensorCase, role: int) -> TensorCase:
    if "values" in tensor:
        return tensor
    shape = tensor["shape"]
    if role == 4:
        shape = [1 if one_in(draw, 2) else size for size in shape]
    elif role == 5:
        shape = draw_sizes(draw, [1] * len(shape), _FREE_BITS)
    else:
        shape = (shape, [1], shape[-1:], shape[:-1])[role]
    return {**tensor, "shape": shape}


def _empty(tensor: TensorCase) -> TensorCase:
    return tensor if "values" in tensor else {**tensor, "shape": [0, *tensor["shape"][1:]]}
