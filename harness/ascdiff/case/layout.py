"""A launch as named buffers and entry arguments, the same for every back end.

A back end allocates `layout.buffers`, stores each one's `initial` bytes and then
`layout.tables(addresses)`, and calls the entry with `layout.arguments(addresses)`.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ascdiff.spec.launch import Comparison, Launch, Output, Tensors
from kernels_py.core import tensor_lists
from kernels_py.core.dtypes import U8, Array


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


@dataclass(frozen=True, slots=True)
class _Table:
    buffer: int
    first_member: int
    """The members are the buffers from this one up to the table's own."""
    head: bytes


@dataclass(slots=True)
class Layout:
    buffers: list[Buffer]
    parameters: list[int | None]
    """The buffer behind each of the entry's parameters; None for an absent tensor."""
    lists: list[_Table]

    @property
    def nbytes(self) -> int:
        return sum(buffer.nbytes for buffer in self.buffers)

    @property
    def outputs(self) -> list[Buffer]:
        return [buffer for buffer in self.buffers if buffer.expected is not None]

    def arguments(self, addresses: Sequence[int]) -> list[int]:
        """Inputs, outputs and workspace; then the tiling, once `with_tiling` has added it."""
        return [0 if index is None else addresses[index] for index in self.parameters]

    def tables(self, addresses: Sequence[int]) -> Iterator[tuple[int, bytes]]:
        """Each tensor list's buffer index and contents, given every buffer's address."""
        for table in self.lists:
            pointers = tensor_lists.packed(addresses[table.first_member : table.buffer])
            yield table.buffer, table.head + pointers

    def with_tiling(self, packed: bytes) -> "Layout":
        """Adds the tiling as the last buffer and argument. Only a compiler knows its packing."""
        tiling = Buffer("tiling", len(packed), np.frombuffer(packed, U8))
        return Layout([*self.buffers, tiling], [*self.parameters, len(self.buffers)], self.lists)


def flat_bytes(tensor: Array) -> Array:
    return np.ascontiguousarray(tensor).reshape(-1).view(U8)


def lay_out(launch: Launch) -> Layout:
    layout = Layout([], [], [])
    inputs: dict[int | str, list[Buffer]] = {}
    for position, (name, tensors) in enumerate(_named(launch.inputs, "input")):
        if tensors is None:
            layout.parameters.append(None)
            continue
        members = _members(name, tensors)
        buffers = [Buffer(label, tensor.nbytes, flat_bytes(tensor)) for label, tensor in members]
        inputs[position] = inputs[name] = buffers
        _add(layout, name, tensors, buffers)
    input_names = [name for name, _ in _named(launch.inputs, "input")]

    for name, given in _named(launch.expect, "output"):
        if given is None:
            layout.parameters.append(None)
            continue
        output = given if isinstance(given, Output) else Output(given)
        members = _members(name, output.expect)
        if output.in_place is None:
            buffers = [Buffer(label, tensor.nbytes) for label, tensor in members]
            if output.initial is not None:
                starts = [flat_bytes(tensor) for _, tensor in _members(name, output.initial)]
                _check_sizes(name, "its initial value", buffers, [s.nbytes for s in starts])
                for buffer, start in zip(buffers, starts, strict=True):
                    buffer.initial = start
            _add(layout, name, output.expect, buffers)
        else:
            shared = output.in_place
            if shared not in inputs:
                raise ValueError(f"{name} is in place of input {shared!r}, which is not there")
            buffers = inputs[shared]
            _check_sizes(name, "its input", buffers, [tensor.nbytes for _, tensor in members])
            if output.passed:
                position = shared if isinstance(shared, int) else input_names.index(shared)
                layout.parameters.append(layout.parameters[position])
        for buffer, (_, tensor) in zip(buffers, members, strict=True):
            buffer.expected, buffer.compare = tensor, output.compare or launch.compare

    if not layout.outputs:
        raise ValueError("`expect` has no output, so nothing would be compared")
    layout.parameters.append(len(layout.buffers))
    layout.buffers.append(Buffer("workspace", launch.workspace))
    return layout


def _named(group: Sequence[Any] | Mapping[str, Any], kind: str) -> list[tuple[str, Any]]:
    if isinstance(group, list | tuple):
        return [(f"{kind} {position}", item) for position, item in enumerate(group)]
    if isinstance(group, Mapping):
        return list(group.items())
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


def _add(layout: Layout, name: str, tensors: Tensors, buffers: list[Buffer]) -> None:
    first = len(layout.buffers)
    layout.buffers.extend(buffers)
    if isinstance(tensors, list | tuple):
        head = tensor_lists.described([tensor.shape for tensor in tensors])
        layout.lists.append(_Table(len(layout.buffers), first, head))
        layout.buffers.append(Buffer(name, len(head) + tensor_lists.WORD * len(buffers)))
    layout.parameters.append(len(layout.buffers) - 1)


def _check_sizes(name: str, other: str, buffers: list[Buffer], sizes: list[int]) -> None:
    if [buffer.nbytes for buffer in buffers] != sizes:
        raise ValueError(f"{name} differs in size from {other}")
