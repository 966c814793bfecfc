"""What an operator's definition says for one chip."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from ascdiff.cpp.host.documents import Remark

AttributeType: TypeAlias = Literal[
    "bool", "int", "float", "string", "list_bool", "list_int", "list_float", "list_list_int"
]


@dataclass(frozen=True)
class Parameter:
    """An input or an output."""

    name: str
    kind: Literal["required", "optional", "list"]
    dtypes: tuple[str, ...]
    """Position i of every parameter is one row. numpy's names, or one such as "float8_e5m2"."""
    formats: tuple[str, ...]
    """For each row, such as "ND"."""
    is_read_by_host: bool = False
    """Whether the tiling or the shape inference is declared to read its values."""
    initial: int | float | None = None
    """What the framework fills an output with before the launch."""
    is_shaped_by_kernel: bool = False
    """Whether the kernel reports this output's shape, so that the inferred one is a bound."""
    remark: Remark = Remark()  # noqa: RUF009
    """What the operator's documents say of it."""


@dataclass(frozen=True)
class Attribute:
    name: str
    type: AttributeType
    is_required: bool
    default: Any = None


@dataclass(frozen=True)
class Definition:
    name: str
    """Such as AddCustom."""
    inputs: tuple[Parameter, ...]
    outputs: tuple[Parameter, ...]
    attributes: tuple[Attribute, ...]
    kernel_file: str | None = None
    """The configuration's `opFile.value`."""
    entry: str | None = None
    """Its `opInterface.value`."""
    readme: str = field(default="", repr=False)
    is_internal: bool = False
    """Whether only other operators call it, since it has no prototype and no aclnn layer."""
