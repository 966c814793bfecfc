"""An operator's case, as users type it and as fixtures hold it."""

from collections.abc import Callable
from typing import Annotated, Any, NotRequired, TypeAlias, cast

from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict

MAX_CORES = 1024

_STRICT = ConfigDict(strict=True, extra="forbid")
Shape: TypeAlias = Annotated[list[Annotated[int, Field(ge=0, lt=2**63)]], Field(max_length=25)]
_Integer: TypeAlias = Annotated[int, Field(ge=-(2**63), lt=2**64)]
Cores: TypeAlias = Annotated[int, Field(ge=1, le=MAX_CORES)]


@with_config(_STRICT)
class TensorCase(TypedDict, total=False):
    """An input needs `shape` and `dtype`. An output needs only what the host cannot infer."""

    shape: Shape
    dtype: str
    format: str
    range: Annotated[list[_Integer | float], Field(min_length=2)]
    """The lowest and highest values, and then any that must appear."""
    values: Any
    tolerance: Annotated[list[Annotated[float, Field(ge=0)]], Field(min_length=2, max_length=2)]
    """An output's rtol and atol, where they are wider than the vendor's."""


Tensors: TypeAlias = dict[str, Any]
"""By name: a `TensorCase`, a list of them, or None for an absent one."""


@with_config(_STRICT)
class Call(TypedDict):
    """What the host code is asked."""

    inputs: Tensors
    outputs: NotRequired[Tensors]
    attrs: NotRequired[dict[str, Any]]
    cores: NotRequired[Cores]


def members(given: Any) -> list[TensorCase]:
    """The tensors of one parameter."""
    return [] if given is None else given if isinstance(given, list) else [given]


def mapped(tensors: Tensors, change: Callable[[TensorCase], TensorCase]) -> Tensors:
    return {name: changed(given, change) for name, given in tensors.items()}


def changed(given: Any, change: Callable[[TensorCase], TensorCase]) -> Any:
    """One parameter's tensors, in the same form."""
    if isinstance(given, list):
        return list(map(change, given))
    return None if given is None else change(given)


def without(tensor: TensorCase, key: str) -> TensorCase:
    return cast(TensorCase, {name: value for name, value in tensor.items() if name != key})


def without_shapes(call: Call) -> Call:
    """Its outputs' shapes are then left to shape inference."""
    return {**call, "outputs": mapped(call["outputs"], lambda each: without(each, "shape"))}
