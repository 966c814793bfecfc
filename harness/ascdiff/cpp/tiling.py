"""Packing a tiling dict by the layout that the compiler gave the kernel's struct."""

import difflib
import struct
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ascdiff.common.errors import SpecError
from ascdiff.cpp.struct_layouts import Shape
from kernels_py.core.dtypes import DTYPES

_Store = Callable[[bytearray, int, Any], None]
_CODES = {
    "signed": {1: "b", 2: "h", 4: "i", 8: "q"},
    "unsigned": {1: "B", 2: "H", 4: "I", 8: "Q"},
}
_FLOATS = {4: "float32", 8: "float64"}


class _CannotPack(Exception):
    pass


class Packer:
    def __init__(self, kernel: str, structs: Mapping[str, Sequence[Shape]]) -> None:
        """`structs` is as `struct_layouts.tiling_structs` gives it."""
        self._kernel = kernel
        read = structs["read"]
        # A kernel may read a header first, or choose between structs as it runs.
        self._least = min((each["size"] for each in read), default=0)
        self._most = max((each["size"] for each in read), default=0)
        self._structs = [each for each in read or structs["registered"] if "fields" in each]
        self._chosen: dict[frozenset[str], tuple[int, _Store]] = {}

    def pack(self, tiling: bytes | Mapping[str, Any]) -> bytes:
        """Raises `SpecError`, naming the field that is missing, unknown or out of range."""
        try:
            return self._pack(tiling).ljust(self._most, b"\0")
        except _CannotPack as error:
            raise SpecError(f"{self._kernel}: {error}") from None

    def _pack(self, tiling: bytes | Mapping[str, Any]) -> bytes:
        if isinstance(tiling, bytes):
            if len(tiling) < self._least and any(map(_names, self._structs)):
                raise _CannotPack(
                    f"the tiling has {len(tiling)} bytes, and the kernel reads {self._least}"
                )
            return tiling
        if not self._structs:
            if tiling:
                raise _CannotPack(
                    "the tiling is a dict, but under this tiling key the kernel neither reads a "
                    "struct with GET_TILING_DATA nor names one in REGISTER_TILING_DEFAULT"
                )
            return b""
        names = frozenset(tiling)
        if names not in self._chosen:
            nearest = min(self._structs, key=lambda each: len(names ^ set(_names(each))))
            self._chosen[names] = nearest["size"], _store(nearest, nearest["name"] or "the tiling")
        size, store = self._chosen[names]
        packed = bytearray(size)
        store(packed, 0, tiling)
        return bytes(packed)


def _members(shape: Shape, offset: int = 0) -> Iterator[tuple[str, int, Shape, bool]]:
    """Each name, offset and shape, with whether a value is required, as it is not in a union."""
    required = shape["kind"] == "struct"
    for name, at, inner in shape["fields"]:
        if name:
            yield name, offset + at, inner, required
        elif "fields" in inner:
            for name, place, member, needed in _members(inner, offset + at):
                yield name, place, member, required and needed


def _names(shape: Shape) -> list[str]:
    return [name for name, *_ in _members(shape)]


def _store(shape: Shape, path: str) -> _Store:
    if "fields" in shape:
        return _struct_store(shape, path)
    if shape["kind"] == "array":
        return _array_store(shape, path)
    store_all = _numbers_store(shape, path)
    return lambda packed, offset, value: store_all(packed, offset, (value,))


def _struct_store(shape: Shape, path: str) -> _Store:
    members = list(_members(shape))
    stores = {name: (at, _store(inner, f"{path}.{name}")) for name, at, inner, _ in members}
    required = {name for name, *_, needed in members if needed}

    def store(packed: bytearray, offset: int, values: Any) -> None:
        if not isinstance(values, (dict, Mapping)):
            raise _CannotPack(f"{path} is a struct, so it takes a dict, not {values!r:.60}")
        if not required <= values.keys() <= stores.keys():
            missing = [name for name in stores if name in required and name not in values]
            causes = [
                _unknown(name, missing or list(stores)) for name in values if name not in stores
            ]
            causes += [f"needs a value for {', '.join(map(repr, missing))}"] * bool(missing)
            raise _CannotPack(f"{path} {' and '.join(causes)}; its fields are {', '.join(stores)}")
        for name, value in values.items():
            at, store_field = stores[name]
            store_field(packed, offset + at, value)

    return store


def _unknown(name: object, choices: list[str]) -> str:
    close = difflib.get_close_matches(str(name), choices, n=1)
    return f"has no field {name!r}" + (f" (did you mean {close[0]!r}?)" if close else "")


def _array_store(shape: Shape, path: str) -> _Store:
    """An array may be given fewer values than it holds. The rest are zero."""
    element, count = shape["element"], shape["count"]
    is_nested = "fields" in element or element["kind"] == "array"
    inner = (_store if is_nested else _numbers_store)(element, f"{path}[]")

    def store(packed: bytearray, offset: int, values: Any) -> None:
        is_list = isinstance(values, (list, Sequence)) or np.ndim(values)
        if isinstance(values, str) or not is_list:
            raise _CannotPack(f"{path} is an array, so it takes a list, not {values!r:.60}")
        if len(values) > count:
            raise _CannotPack(f"{path} holds {count} values, not {len(values)}")
        if is_nested:
            for index, value in enumerate(values):
                inner(packed, offset + index * element["size"], value)
        else:
            inner(packed, offset, values)

    return store


def _numbers_store(shape: Shape, path: str) -> _Store:
    kind = shape["kind"]
    dtype = DTYPES.get(_FLOATS.get(shape["size"], "") if kind == "float" else kind)
    code = _CODES[kind].get(shape["size"]) if kind in _CODES else None

    def store_integers(packed: bytearray, offset: int, values: Any) -> None:
        try:
            struct.pack_into(f"={len(values)}{code}", packed, offset, *values)
        except (struct.error, TypeError):
            if len(values) > 1:
                for value in values:
                    store_integers(packed, offset, (value,))
            described = f"{8 * shape['size']}-bit {kind} integer"
            raise _CannotPack(
                f"{path} is a {described}, which cannot hold {values[0]!r:.60}"
            ) from None

    def store_others(packed: bytearray, offset: int, values: Any) -> None:
        if dtype is None:
            raise _CannotPack(f"{path} has a type that cannot be packed; give the tiling as bytes")
        for value in values:
            if not isinstance(value, int | float | np.generic) or isinstance(value, str | bytes):
                raise _CannotPack(f"{path} is a {dtype.name}, which cannot hold {value!r:.60}")
        with np.errstate(over="ignore"):
            raw = b"".join(np.array(value).astype(dtype).tobytes() for value in values)
        packed[offset : offset + len(raw)] = raw

    return store_integers if code else store_others
