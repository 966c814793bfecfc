"""A launch as named buffers and an ordered list of arguments, the same for every back end.

A back end adds the tiling, allocates `layout.buffers`, stores each one's `initial` bytes and then
`layout.tables(addresses)`, and calls the entry with `layout.addresses_passed(addresses)`. Only
`lay_out` knows the order of the arguments. Everything else looks them up by role.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Literal, NamedTuple

import numpy as np

from ascdiff.spec.comparisons import Comparison
from ascdiff.spec.launch import Launch, Output, Tensors
from kernels_py.core import tensor_lists
from kernels_py.core.dtypes import U8, Array, DType

Role = Literal["tensor", "tensor list", "workspace", "tiling"]
_ROLE = attrgetter("role")


@dataclass(slots=True)
class Buffer:
    name: str
    nbytes: int
    initial: Array | None = None
    """Flat bytes. None for a fresh output, the workspace, and a table until it is built."""
    expected: Array | None = None
    """Set on outputs, with the output's shape and dtype. May be a masked array."""
    compare: Comparison = "exact"
    padding: int = 0
    """The bytes after its end that its caller has allocated too."""
    read_only: bool = False
    given: Array | None = None
    """Set on inputs, with the input's shape and dtype."""


class Argument(NamedTuple):
    role: Role
    buffer: int | None
    """The buffer whose address is passed. None for an absent tensor."""
    name: str | None = None
    """The spec's own name for it, if it gave one."""
    dtype: DType | None = None


@dataclass(frozen=True, slots=True)
class _Table:
    buffer: int
    first_member: int
    """The members are the buffers from this one up to the table's own."""
    head: bytes


@dataclass(slots=True)
class Layout:
    buffers: list[Buffer]
    arguments: list[Argument]
    lists: list[_Table]
    output_indices: list[int]
    """Which of the buffers are outputs."""

    @property
    def nbytes(self) -> int:
        return sum(buffer.nbytes for buffer in self.buffers)

    @property
    def outputs(self) -> list[Buffer]:
        return [self.buffers[index] for index in self.output_indices]

    @property
    def tensors(self) -> list[Argument]:
        return [each for each in self.arguments if each.role in ("tensor", "tensor list")]

    def position_of(self, role: Role) -> int:
        return [*map(_ROLE, self.arguments)].index(role)

    def addresses_passed(self, addresses: Sequence[int]) -> list[int]:
        """The value of each argument, given every buffer's address."""
        return [0 if each.buffer is None else addresses[each.buffer] for each in self.arguments]

    def tables(self, addresses: Sequence[int]) -> Iterator[tuple[int, bytes]]:
        """Each tensor list's buffer index and contents, given every buffer's address."""
        for table in self.lists:
            pointers = tensor_lists.packed(addresses[table.first_member : table.buffer])
            yield table.buffer, table.head + pointers

    def with_tiling(self, packed: bytes) -> "Layout":
        """Gives the tiling its buffer. Only a compiler knows its packing."""
        tiling = Buffer("tiling", len(packed), np.frombuffer(packed, U8), read_only=True)
        arguments = self.arguments.copy()
        arguments[self.position_of("tiling")] = Argument("tiling", len(self.buffers))
        return Layout([*self.buffers, tiling], arguments, self.lists, self.output_indices)


def flat_bytes(tensor: Array) -> Array:
    return np.ascontiguousarray(tensor).reshape(-1).view(U8)


def lay_out(launch: Launch, padding: int = 0) -> Layout:
    """The operator convention: inputs, outputs, workspace, tiling. Each tensor gets `padding`."""
    layout = Layout([], [], [], [])
    inputs: dict[int | str, tuple[list[Buffer], Argument]] = {}
    for position, (name, own_name, tensors) in enumerate(_named(launch.inputs, "input")):
        if tensors is None:
            layout.arguments.append(Argument("tensor", None, own_name))
            continue
        buffers = [
            Buffer(label, each.nbytes, flat_bytes(each), None, "exact", padding, True, each)
            for label, each in _members(name, tensors)
        ]
        _add(layout, name, own_name, tensors, buffers)
        inputs[position] = inputs[name] = buffers, layout.arguments[-1]

    for name, own_name, given in _named(launch.expect, "output"):
        if given is None:
            layout.arguments.append(Argument("tensor", None, own_name))
            continue
        output = given if isinstance(given, Output) else Output(given)
        members = _members(name, output.expect)
        if output.in_place is None:
            buffers = [Buffer(label, tensor.nbytes, padding=padding) for label, tensor in members]
            if output.initial is not None:
                starts = [flat_bytes(tensor) for _, tensor in _members(name, output.initial)]
                _check_sizes(name, "its initial value", buffers, [s.nbytes for s in starts])
                for buffer, start in zip(buffers, starts, strict=True):
                    buffer.initial = start
            _add(layout, name, own_name, output.expect, buffers)
        else:
            if (shared := output.in_place) not in inputs:
                raise ValueError(f"{name} is in place of input {shared!r}, which is not there")
            buffers, argument = inputs[shared]
            _check_sizes(name, "its input", buffers, [tensor.nbytes for _, tensor in members])
            if output.passed:
                dtype = members[0][1].dtype if members else None
                layout.arguments.append(argument._replace(name=own_name, dtype=dtype))
        for buffer, (_, tensor) in zip(buffers, members, strict=True):
            buffer.expected, buffer.compare = tensor, output.compare or launch.compare
            buffer.read_only = False

    layout.output_indices = [i for i, b in enumerate(layout.buffers) if b.expected is not None]
    if not layout.outputs:
        raise ValueError("`expect` has no output, so nothing would be compared")
    layout.arguments += [Argument("workspace", len(layout.buffers)), Argument("tiling", None)]
    layout.buffers.append(Buffer("workspace", launch.workspace))
    return layout


def _named(
    group: Sequence[Any] | Mapping[str, Any], kind: str
) -> list[tuple[str, str | None, Any]]:
    """Each with its name in findings, and the name that the spec gave it, if any."""
    if isinstance(group, list | tuple):
        return [(f"{kind} {position}", None, item) for position, item in enumerate(group)]
    if isinstance(group, Mapping):
        return [(name, name, item) for name, item in group.items()]
    raise TypeError(f"{kind}s are given in a list or a dict, not as {type(group).__name__}")


def _members(name: str, tensors: Tensors) -> list[tuple[str, Array]]:
    if isinstance(tensors, list | tuple):
        return [(f"{name}[{i}]", _tensor(f"{name}[{i}]", t)) for i, t in enumerate(tensors)]
    return [(name, _tensor(name, tensors))]


def _tensor(name: str, value: object) -> Array:
    # A reduction over every axis gives a numpy scalar.
    if not isinstance(value, np.ndarray | np.generic) or value.dtype.kind in "OSU":
        raise TypeError(f"{name} must be a numpy array of numbers, not {type(value).__name__}")
    return np.asanyarray(value)


def _add(
    layout: Layout, name: str, own_name: str | None, tensors: Tensors, buffers: list[Buffer]
) -> None:
    first = len(layout.buffers)
    layout.buffers.extend(buffers)
    if not isinstance(tensors, list | tuple):
        layout.arguments.append(Argument("tensor", first, own_name, np.asarray(tensors).dtype))
        return
    table, dtype = len(layout.buffers), tensors[0].dtype if tensors else None
    head = tensor_lists.described([tensor.shape for tensor in tensors])
    layout.lists.append(_Table(table, first, head))
    layout.buffers.append(
        Buffer(name, len(head) + tensor_lists.WORD * len(buffers), read_only=True)
    )
    layout.arguments.append(Argument("tensor list", table, own_name, dtype))


def _check_sizes(name: str, other: str, buffers: list[Buffer], sizes: list[int]) -> None:
    if [buffer.nbytes for buffer in buffers] != sizes:
        raise ValueError(f"{name} differs in size from {other}")
