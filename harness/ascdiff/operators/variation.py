"""Varying a valid case so that it stays valid.

Equal sizes stay equal, and a size that is a multiple or a product of others follows them. Where a
relation may exist and cannot be seen, the sizes stay as they are.
"""

import math
from collections.abc import Iterator
from typing import Any

from hypothesis import strategies as st

from ascdiff.cpp.host.definition import Definition
from ascdiff.operators.equal_shapes import AXIS_NAME
from ascdiff.operators.meanings import last_axis_unit, role_of
from ascdiff.operators.schema import Call, TensorCase, changed, mapped, members, without
from ascdiff.operators.sizes import draw_index, draw_members, draw_sizes
from kernels_py.core.integers import round_up

_SMALL = 8
"""A number up to this is more often a setting, such as a stride, than a size."""
_MOST_COORDINATES = 4
_OF_ROWS = ("counts", "ends", "offsets", "groups")
_MASK_UNITS = (128, 256, 8)
"""The bits that a mask is rounded up to, the most usual first."""
_Relation = tuple[int, tuple[int, ...]]
"""A factor, and the seed's sizes that it multiplies."""


class Variation:
    def __init__(self, seed: Call, definition: Definition) -> None:
        self._masks = _bit_masks(seed)
        self._mask_cases = {name: seed["inputs"][name] for name in self._masks}
        rest = {name: each for name, each in seed["inputs"].items() if name not in self._masks}
        self._seed: Call = {**seed, "inputs": rest}
        self._definition = definition
        given = {each: members(rest.get(each.name)) for each in definition.inputs}
        roles = {each.name: role_of(each, definition) for each in given}
        self._indices = {name for name, role in roles.items() if role == "index"}
        self._of_rows = {name for name, role in roles.items() if role in _OF_ROWS}
        self._read = {each.name for each in given if each.is_read_by_host}
        data = [t for p, own in given.items() if p.name not in self._read for t in own]
        self._lists = [own for p, own in given.items() if p.kind == "list" and own]
        self._main = max((each["shape"] for each in data), key=math.prod, default=[])
        self._relations: dict[int, _Relation] = {}
        self._least = 1
        fixed = {0, 1, *self._relate(), *self._held_by_numbers(), *self._coordinates()}
        if any("values" in each and math.prod(each["shape"]) > 1 for each in data):
            fixed.update(self._sizes)
        while tied := {
            size
            for derived, (_, parts) in self._relations.items()
            for size in (derived, *parts)
            if fixed & {derived, *parts} and size not in fixed
        }:
            fixed |= tied
        self._free = [size for size in self._sizes if size not in fixed | self._relations.keys()]
        self._fixed_bits = (math.prod(s for s in self._main if s in fixed) - 1).bit_length()
        self._relations = {size: how for size, how in self._relations.items() if size not in fixed}
        self._units = dict.fromkeys(self._main[-1:], last_axis_unit(definition))
        self._powers = list(map(self._power, self._free))

    def draw(self, draw: st.DrawFn, bits: int) -> Call:
        if self._is_member_by_member:
            rank = 1 + draw_index(draw, len(self._lists[0][0]["shape"]) or 1)
            return self._with_members(draw_members(draw, rank, bits))
        drawn = draw_sizes(draw, self._powers, bits - self._fixed_bits)
        new = {
            old: round_up(max(size, min(self._least, old)), self._units.get(old, 1))
            for old, size in zip(self._free, drawn, strict=True)
        }
        for size, (factor, parts) in self._relations.items():
            new[size] = factor * math.prod(new.get(part, part) for part in parts)
        call = self._with_sizes(new)
        for name, (masked, unit) in self._masks.items():
            size = _mask_bytes(call["inputs"][masked], unit)
            call["inputs"][name] = self._mask_cases[name] | {"shape": [size]}
        return call

    def _power(self, size: int) -> int:
        """How often it is a factor of one tensor's number of elements, at most."""
        factors = {each: parts for each, (_, parts) in self._relations.items()}
        return max(
            sum(factors.get(each, (each,)).count(size) for each in shape)
            for _, shape in self._shapes
        )

    @property
    def _shapes(self) -> Iterator[tuple[str, list[int]]]:
        inputs = {n: given for n, given in self._seed["inputs"].items() if n not in self._read}
        for name, given in (*inputs.items(), *self._seed.get("outputs", {}).items()):
            yield from ((name, each["shape"]) for each in members(given) if "shape" in each)

    @property
    def _sizes(self) -> list[int]:
        return list(dict.fromkeys(size for _, shape in self._shapes for size in shape))

    def _relate(self) -> Iterator[int]:
        """Ties each other size to the largest input's. Yields those that must stay."""
        main = [size for size in self._main if size > 1]
        runs = [tuple(main[a:b]) for a in range(len(main)) for b in range(a + 2, len(main) + 1)]
        for name, shape in self._shapes:
            for size in (each for each in shape if each > 1 and each not in main):
                others = [each for each in dict.fromkeys(main) if each not in shape]
                ways: list[tuple[int, _Relation]] = [
                    (size, (1, run)) for run in runs if math.prod(run) == size
                ]
                for other in others:
                    small, large = sorted((size, other))
                    if large % small == 0 and large // small <= _SMALL:
                        ways.append((large, (large // small, (small,))))
                if len(ways) == 1 and self._can_add(*ways[0]):
                    self._relations[ways[0][0]] = ways[0][1]
                elif name not in self._indices:  # Any number of indices is valid.
                    yield from (size, *others)

    def _coordinates(self) -> Iterator[int]:
        """A short last axis often holds the parts of a point or a box, unless all shapes agree.

        A blocked format fixes its innermost sizes.
        """
        for tensor in (each for own in self._seed["inputs"].values() for each in members(own)):
            layout = tensor.get("format", "")
            blocked = 2 if "FRACTAL" in layout else "C0" in layout
            yield from tensor["shape"][len(tensor["shape"]) - blocked :]
        shapes = {tuple(shape) for _, shape in self._shapes}
        if len(shapes) > 1 and len(self._main) > 1:
            lasts = [shape[-1] for shape in shapes if len(shape) > 1]
            yield from (size for size in lasts if size <= _MOST_COORDINATES)

    def _can_add(self, size: int, relation: _Relation) -> bool:
        """Relations do not form chains."""
        if size in self._relations:
            return self._relations[size] == relation
        used = {part for _, parts in self._relations.values() for part in parts}
        return size not in used and self._relations.keys().isdisjoint(relation[1])

    def _held_by_numbers(self) -> Iterator[int]:
        """The sizes that attributes, and values that the host reads, may depend on."""
        inputs = self._seed["inputs"]
        numbers = {each.name: each.default for each in self._definition.attributes}
        numbers |= self._seed.get("attrs", {})
        for name in self._read:
            numbers[name] = [t.get("values", t.get("range")) for t in members(inputs.get(name))]
        for name, value in numbers.items():
            if AXIS_NAME.search(name):
                continue
            for number in map(abs, _integers(value)):
                if number <= _SMALL:
                    yield number
                    if isinstance(value, list):  # A window, or an offset and a length.
                        self._least = max(self._least, 2 * number + 1)
                elif isinstance(value, list) and number not in self._sizes:
                    yield from self._sizes

    def _with_sizes(self, new: dict[int, int]) -> Call:
        def number(value: Any) -> Any:
            if isinstance(value, list):
                return list(map(number, value))
            return new.get(value, value) if type(value) is int and value > _SMALL else value

        def resized(tensor: TensorCase) -> TensorCase:
            if "shape" not in tensor:
                return tensor
            return {**tensor, "shape": [new.get(size, size) for size in tensor["shape"]]}

        def read(tensor: TensorCase) -> TensorCase:
            return {**tensor, "values": number(tensor["values"])} if "values" in tensor else tensor

        def index(tensor: TensorCase) -> TensorCase:
            tensor = resized(tensor).copy()
            low, high = tensor.get("range", (0, 0))[:2]
            if low >= 0 and (high + 1 in new or high in new):
                end = new[int(high) + 1] - 1 if high + 1 in new else new[int(high)]
                tensor["range"] = [min(low, end), end]
            elif new and high > 1:
                del tensor["range"]
            return tensor

        def of_rows(tensor: TensorCase) -> TensorCase:
            """Without its range, it gets values that suit the new rows."""
            has_changed = any(old != size for old, size in new.items())
            return without(resized(tensor), "range") if has_changed else resized(tensor)

        changes = dict.fromkeys(self._indices, index) | dict.fromkeys(self._of_rows, of_rows)
        changes |= dict.fromkeys(self._read, read)
        inputs = {
            n: changed(own, changes.get(n, resized)) for n, own in self._seed["inputs"].items()
        }
        outputs = mapped(self._seed.get("outputs", {}), resized)
        attrs = {name: number(value) for name, value in self._seed.get("attrs", {}).items()}
        return {"inputs": inputs, "outputs": outputs, "attrs": attrs}

    @property
    def _is_member_by_member(self) -> bool:
        """Whether it takes lists of the same shapes to lists of those shapes, as a foreach does."""
        shapes = [[each["shape"] for each in own] for own in self._lists]
        outputs = self._seed.get("outputs", {}).values()
        return (
            bool(shapes)
            and all(each == shapes[0] for each in shapes)
            and all(each.kind == "list" for each in self._definition.outputs)
            and all(len(own) == len(shapes[0]) and "shape" not in own[0] for own in outputs)
            # With one member, a tensor of one number may be for each member or for all.
            and (len(shapes[0]) > 1 or len(self._lists) == len(self._seed["inputs"]))
        )

    def _with_members(self, shapes: list[list[int]]) -> Call:
        def relisted(given: Any) -> Any:
            if isinstance(given, list):
                like = {key: value for key, value in given[0].items() if key != "values"}
                return [like | {"shape": shape} if "shape" in like else like for shape in shapes]
            if given and given["shape"] == [len(self._lists[0])]:
                values = {"values": given["values"][:1]} if "values" in given else {}
                return given | {"shape": [len(shapes)]} | values
            return given

        return {
            "inputs": {name: relisted(given) for name, given in self._seed["inputs"].items()},
            "outputs": {name: relisted(own) for name, own in self._seed.get("outputs", {}).items()},
            "attrs": self._seed.get("attrs", {}),
        }


def _bit_masks(seed: Call) -> dict[str, tuple[str, int]]:
    """For each input that has a bit for each element of the first: that one, and its rounding."""
    single = {n: own for n, own in seed["inputs"].items() if own and not isinstance(own, list)}
    masks: dict[str, tuple[str, int]] = {}
    for name, mask in list(single.items())[1:]:
        first, tensor = next(iter(single.items()))
        if "mask" in name.lower() and mask["dtype"] == "uint8" and "values" not in mask:
            for unit in _MASK_UNITS:
                if mask["shape"] == [_mask_bytes(tensor, unit)] != tensor["shape"]:
                    masks.setdefault(name, (first, unit))
    return masks


def _mask_bytes(masked: TensorCase, unit: int) -> int:
    return round_up(math.prod(masked["shape"]), unit) // 8


def _integers(value: Any) -> Iterator[int]:
    if isinstance(value, list):
        for each in value:
            yield from _integers(each)
    elif type(value) is int:
        yield value
