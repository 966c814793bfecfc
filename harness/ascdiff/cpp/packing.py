"""Packing a number or a dict by the layout that the compiler gave its type."""

import difflib
import math
import struct
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from typing import Any

import numpy as np

from ascdiff.cpp.struct_layouts import Shape, dtype_of
from kernels_py.core.dtypes import BOOL, DType

Pack = Callable[[Any], bytes]
_Store = Callable[[bytearray, int, Any], None]
_CODES = {
    "signed": {1: "b", 2: "h", 4: "i", 8: "q"},
    "unsigned": {1: "B", 2: "H", 4: "I", 8: "Q"},
}


class CannotPack(Exception):
    """Its message is one line, and names the value."""


def packing(shape: Shape, path: str, strict: bool) -> Pack:
    """`path` names the value. Unless `strict`, floats may overflow and any number is a bool."""
    size, store = shape["size"], _store(shape, path, strict)

    def pack(value: Any) -> bytes:
        packed = bytearray(size)
        store(packed, 0, value)
        return bytes(packed)

    return pack


def fits(shape: Shape, names: Set[str]) -> bool:
    """Whether a dict with these keys has the fields of a struct."""
    required = {name for name, *_, needed in _members(shape) if needed}
    return required <= names <= set(field_names(shape))


def _members(shape: Shape, offset: int = 0) -> Iterator[tuple[str, int, Shape, bool]]:
    """Each name, offset and shape, with whether a value is required, as it is not in a union."""
    required = shape["kind"] == "struct"
    for name, at, inner in shape["fields"]:
        if name:
            yield name, offset + at, inner, required
        elif "fields" in inner:
            for name, place, member, needed in _members(inner, offset + at):
                yield name, place, member, required and needed


def field_names(shape: Shape) -> list[str]:
    return [name for name, *_ in _members(shape)]


def _shown(value: object) -> str:
    return f"{' '.join(repr(value).split()):.60}"


def _store(shape: Shape, path: str, strict: bool) -> _Store:
    if "fields" in shape:
        return _struct_store(shape, path, strict)
    if shape["kind"] == "array":
        return _array_store(shape, path, strict)
    store_all = _numbers_store(shape, path, strict)
    return lambda packed, offset, value: store_all(packed, offset, (value,))


def _struct_store(shape: Shape, path: str, strict: bool) -> _Store:
    members = list(_members(shape))
    stores = {name: (at, _store(inner, f"{path}.{name}", strict)) for name, at, inner, _ in members}
    required = {name for name, *_, needed in members if needed}

    def store(packed: bytearray, offset: int, values: Any) -> None:
        if not isinstance(values, (dict, Mapping)):
            raise CannotPack(f"{path} is a struct, so it takes a dict, not {_shown(values)}")
        if not required <= values.keys() <= stores.keys():
            missing = [name for name in stores if name in required and name not in values]
            causes = [
                _unknown(name, missing or list(stores)) for name in values if name not in stores
            ]
            causes += [f"needs a value for {', '.join(map(repr, missing))}"] * bool(missing)
            raise CannotPack(f"{path} {' and '.join(causes)}; its fields are {', '.join(stores)}")
        for name, value in values.items():
            at, store_field = stores[name]
            store_field(packed, offset + at, value)

    return store


def _unknown(name: object, choices: list[str]) -> str:
    close = difflib.get_close_matches(str(name), choices, n=1)
    return f"has no field {name!r}" + (f" (did you mean {close[0]!r}?)" if close else "")


def _array_store(shape: Shape, path: str, strict: bool) -> _Store:
    """An array may be given fewer values than it holds. The rest are zero."""
    element, count = shape["element"], shape["count"]
    is_nested = "fields" in element or element["kind"] == "array"
    inner = (_store if is_nested else _numbers_store)(element, f"{path}[]", strict)

    def store(packed: bytearray, offset: int, values: Any) -> None:
        is_list = isinstance(values, (list, tuple, Sequence)) or np.ndim(values)
        if isinstance(values, str) or not is_list:
            raise CannotPack(f"{path} is an array, so it takes a list, not {_shown(values)}")
        if len(values) > count:
            raise CannotPack(f"{path} holds {count} values, not {len(values)}")
        if is_nested:
            for index, value in enumerate(values):
                inner(packed, offset + index * element["size"], value)
        else:
            inner(packed, offset, values)

    return store


def _numbers_store(shape: Shape, path: str, strict: bool) -> _Store:
    kind, dtype = shape["kind"], dtype_of(shape)
    code = _CODES[kind].get(shape["size"]) if kind in _CODES else None

    def store_integers(packed: bytearray, offset: int, values: Any) -> None:
        try:
            struct.pack_into(f"={len(values)}{code}", packed, offset, *values)
        except (struct.error, TypeError):
            if len(values) > 1:
                for value in values:
                    store_integers(packed, offset, (value,))
            bits = 8 * shape["size"]
            described = f"{'an' if bits == 8 else 'a'} {bits}-bit {kind} integer"
            raise CannotPack(
                f"{path} is {described}, which cannot hold {_shown(values[0])}"
            ) from None

    def store_others(packed: bytearray, offset: int, values: Any) -> None:
        if dtype is None:
            raise CannotPack(f"{path} has a type that cannot be packed; give the struct as bytes")
        for value in values:
            if (raw := _converted(value, dtype, strict)) is None:
                raise CannotPack(f"{path} is a {dtype.name}, which cannot hold {_shown(value)}")
            packed[offset : offset + len(raw)] = raw
            offset += len(raw)

    return store_integers if code else store_others


def _converted(value: Any, dtype: DType, strict: bool) -> bytes | None:
    """The bytes of a float or a bool, or None if it cannot hold the value."""
    is_number = isinstance(value, int | float | np.generic)
    if not is_number or isinstance(value, str | bytes | np.complexfloating):
        return None
    try:
        with np.errstate(over="ignore", invalid="ignore"):
            element = np.array(value).astype(dtype)
        is_kept = value in (0, 1) if dtype == BOOL else math.isinf(value) == math.isinf(element)
    except (OverflowError, TypeError):
        return None
    return element.tobytes() if is_kept or not strict else None
