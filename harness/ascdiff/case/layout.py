"""A launch as named buffers and an ordered list of arguments, the same for every back end.

A back end adds the packed structs, allocates `layout.buffers`, stores each one's `initial` bytes
and then `layout.tables(addresses)`, and calls the entry with `layout.addresses_passed(addresses)`.
Only `lay_out` knows the order of the arguments. Everything else looks them up by role.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, cast

import numpy as np

from ascdiff.spec.blank import LARGEST_REAL, Blank
from ascdiff.spec.comparisons import Comparison
from ascdiff.spec.launch import Launch, Output, Pointers, Tensors, Workspace
from ascdiff.spec.torch_values import as_numpy, without_torch
from kernels_py.core import tensor_lists
from kernels_py.core.dtypes import U8, Array, DType

Role = Literal["tensor", "tensor list", "pointer array", "workspace", "tiling", "scalar", "struct"]
"""A struct turns out to be a tiling if its parameter is a pointer."""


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
    is_blank: bool = False
    """Whether it is too large to hold. It then has no `initial`, and its tensors are `Blank`."""
    starts_filled: bool = False
    """For a blank one: whether its caller has put values there."""


class Argument(NamedTuple):
    role: Role
    buffer: int | None
    """The buffer whose address is passed. None for an absent tensor, and for what is not packed."""
    name: str | None = None
    """The spec's own name for it, if it gave one."""
    dtype: DType | None = None
    value: Any = None
    """A scalar or a struct, as the spec gave it."""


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
    def on_addresses(self) -> bool:
        return any(buffer.is_blank for buffer in self.buffers)

    @property
    def outputs(self) -> list[Buffer]:
        return [self.buffers[index] for index in self.output_indices]

    def position_of(self, role: Role) -> int | None:
        """Of the last argument in that role."""
        for position in range(len(self.arguments) - 1, -1, -1):
            if self.arguments[position].role == role:
                return position
        return None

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
        arguments = [*self.arguments[:-1], Argument("tiling", len(self.buffers))]
        return Layout([*self.buffers, tiling], arguments, self.lists, self.output_indices)

    def with_bytes(
        self, role: Role, packed: Mapping[int, bytes], names: Mapping[int, str]
    ) -> "Layout":
        """Gives the argument at each position a buffer that the kernel may only read."""
        buffers, arguments = self.buffers.copy(), self.arguments.copy()
        for position, content in packed.items():
            arguments[position] = Argument(role, len(buffers))
            initial = np.frombuffer(content, U8)
            buffers.append(Buffer(names[position], len(content), initial, read_only=True))
        return Layout(buffers, arguments, self.lists, self.output_indices)

    def named(self, names: Sequence[str]) -> "Layout":
        """With each buffer named after the first parameter that it is passed as."""
        new: dict[str, str] = {}
        for argument, name in zip(self.arguments, names, strict=False):
            if argument.buffer is not None and name and names.count(name) == 1:
                new.setdefault(self.buffers[argument.buffer].name, name)
        buffers = []
        for buffer in self.buffers:
            old, bracket, member = buffer.name.partition("[")
            buffers.append(replace(buffer, name=new.get(old, old) + bracket + member))
        return Layout(buffers, self.arguments, self.lists, self.output_indices)


_Placed = tuple[list[Buffer], Argument]
"""A tensor's buffer or those of a list's members, and the argument that passes them."""


def flat_bytes(tensor: Array) -> Array:
    return np.ascontiguousarray(tensor).reshape(-1).view(U8)


def lay_out(launch: Launch, padding: int = 0, on_addresses: bool = False) -> Layout:
    """Each tensor gets `padding`."""
    layout = Layout([], [], [], [])
    if launch.args is None:
        _add_operator_convention(layout, launch, padding)
    else:
        _add_args(layout, launch.args, launch.compare, padding)
    for argument in layout.arguments if on_addresses else ():
        if argument.role == "workspace" and argument.buffer is not None:
            workspace = layout.buffers[argument.buffer]
            workspace.is_blank = workspace.nbytes > LARGEST_REAL
    layout.output_indices = [i for i, b in enumerate(layout.buffers) if b.expected is not None]
    if not layout.output_indices:
        lack = "`expect` has no output" if launch.args is None else "`args` has no ascdiff.Output"
        raise ValueError(f"{lack}, so nothing would be compared")
    return layout


def _add_operator_convention(layout: Layout, launch: Launch, padding: int) -> None:
    """Inputs, outputs, workspace, tiling."""
    inputs: dict[int | str, _Placed] = {}
    for position, (name, own_name, tensors) in enumerate(_named(launch.inputs, "input")):
        if tensors is None:
            layout.arguments.append(Argument("tensor", None, own_name))
            continue
        placed = _add_input(layout, name, own_name, tensors, padding)
        inputs[position] = inputs[name] = placed
        layout.arguments.append(placed[1])
    for name, own_name, given in _named(launch.expect, "output"):
        if given is None:
            layout.arguments.append(Argument("tensor", None, own_name))
            continue
        output = given if isinstance(given, Output) else Output(given)
        argument = _add_output(layout, name, own_name, output, inputs, launch.compare, padding)
        if output.passed:
            layout.arguments.append(argument)
    layout.arguments += [Argument("workspace", len(layout.buffers)), Argument("tiling", None)]
    layout.buffers.append(Buffer("workspace", launch.workspace))


def _add_args(layout: Layout, args: Sequence[Any], compare: Comparison, padding: int) -> None:
    inputs: dict[int | str, _Placed] = {}
    arguments: dict[int, Argument] = {}
    # An output may be in place of an input that follows it, so such outputs come last.
    for position, given in sorted(enumerate(args), key=lambda each: _is_in_place(each[1])):
        name = f"argument {position}"
        if given is None:
            argument = Argument("tensor", None)
        elif isinstance(given, Output):
            if isinstance(given.in_place, str):
                raise TypeError(f"in_place is a position in `args`, not {given.in_place!r}")
            argument = _add_output(layout, name, None, given, inputs, compare, padding)
            if not given.passed:
                continue
        elif isinstance(given, Workspace):
            argument = Argument("workspace", len(layout.buffers))
            layout.buffers.append(Buffer(name, given.nbytes))
        elif isinstance(given, bytes | Mapping):
            argument = Argument("struct", None, value=without_torch(given))
        elif isinstance(given, int | float | np.generic) and not isinstance(given, str):
            argument = Argument("scalar", None, value=given)
        elif isinstance(as_numpy(given), np.ndarray | list | tuple | Blank):
            inputs[position] = _add_input(layout, name, None, given, padding)
            argument = inputs[position][1]
        else:
            raise TypeError(
                f"{name} must be an array, a list of arrays, an Output, a Workspace, a number, a "
                f"dict, bytes or None, not {type(given).__name__}"
            )
        arguments[position] = argument
    layout.arguments = [arguments[position] for position in sorted(arguments)]


def _is_in_place(given: object) -> bool:
    return isinstance(given, Output) and given.in_place is not None


def _add_input(
    layout: Layout, name: str, own_name: str | None, tensors: Tensors, padding: int
) -> _Placed:
    members = _members(name, tensors)
    buffers = [
        Buffer(label, each.nbytes, None, None, "exact", padding, True, each, True, True)
        if isinstance(each, Blank)
        else Buffer(label, each.nbytes, flat_bytes(each), None, "exact", padding, True, each)
        for label, each in members
    ]
    return buffers, _add(layout, name, own_name, tensors, members, buffers)


def _add_output(
    layout: Layout,
    name: str,
    own_name: str | None,
    output: Output,
    inputs: Mapping[int | str, _Placed],
    compare: Comparison,
    padding: int,
) -> Argument:
    members = _members(name, output.expect)
    if output.in_place is None:
        buffers = [
            Buffer(label, tensor.nbytes, padding=padding, is_blank=isinstance(tensor, Blank))
            for label, tensor in members
        ]
        if output.initial is not None:
            starts = [tensor for _, tensor in _members(name, output.initial)]
            _check_sizes(name, "its initial value", buffers, [s.nbytes for s in starts])
            for buffer, start in zip(buffers, starts, strict=True):
                if buffer.is_blank or isinstance(start, Blank):
                    buffer.is_blank = buffer.starts_filled = True
                else:
                    buffer.initial = flat_bytes(start)
        argument = _add(layout, name, own_name, output.expect, members, buffers)
    else:
        if (shared := output.in_place) not in inputs:
            raise ValueError(f"{name} is in place of input {shared!r}, which is not there")
        buffers, argument = inputs[shared]
        _check_sizes(name, "its input", buffers, [tensor.nbytes for _, tensor in members])
        argument = argument._replace(name=own_name, dtype=members[0][1].dtype if members else None)
    for buffer, (_, tensor) in zip(buffers, members, strict=True):
        buffer.expected, buffer.compare = tensor, output.compare or compare
        buffer.read_only = False
    return argument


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
    if not isinstance(value, np.ndarray):
        if isinstance(value, Blank):
            return cast(Array, value)
        value = as_numpy(value)
    # A reduction over every axis gives a numpy scalar.
    if not isinstance(value, np.ndarray | np.generic) or value.dtype.kind in "OSU":
        kind = type(value).__name__
        raise TypeError(f"{name} must be a numpy array of numbers or a torch tensor, not {kind}")
    array = np.asanyarray(value)
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder())


def _add(
    layout: Layout,
    name: str,
    own_name: str | None,
    tensors: Tensors,
    members: list[tuple[str, Array]],
    buffers: list[Buffer],
) -> Argument:
    first, dtype = len(layout.buffers), members[0][1].dtype if members else None
    layout.buffers.extend(buffers)
    if not isinstance(tensors, list | tuple):
        return Argument("tensor", first, own_name, dtype)
    table = len(layout.buffers)
    shapes = [tensor.shape for _, tensor in members]
    is_plain = isinstance(tensors, Pointers)
    head = b"" if is_plain else tensor_lists.described(shapes)
    layout.lists.append(_Table(table, first, head))
    layout.buffers.append(
        Buffer(name, len(head) + tensor_lists.WORD * len(buffers), read_only=True)
    )
    return Argument("pointer array" if is_plain else "tensor list", table, own_name, dtype)


def _check_sizes(name: str, other: str, buffers: list[Buffer], sizes: list[int]) -> None:
    if [buffer.nbytes for buffer in buffers] != sizes:
        raise ValueError(f"{name} differs in size from {other}")
