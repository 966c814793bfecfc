"""The arrays that a kernel defines at file or class scope, which a card keeps in global memory."""

import ctypes
import re
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from kernels_py.core.global_memory import GlobalBuffer

_ANCHOR = "ascdiff_enter"
"""A symbol that every build exports, from which the addresses of the others follow."""
_ROOM_FOR_OVERRUN = 4096


class _Symbol(NamedTuple):
    name: str
    address: int
    size: int
    is_constant: bool


class Tables:
    def __init__(self, path: Path, native: ctypes.CDLL) -> None:
        self._path, self._native = path, native

    def finder(self) -> Callable[[int], GlobalBuffer | None]:
        """For one launch: from an address to the buffer of the array that holds it."""
        buffers: dict[_Symbol, GlobalBuffer] = {}

        def find(address: int) -> GlobalBuffer | None:
            symbol = self._symbol_at(address)
            if symbol is not None and symbol not in buffers:
                buffers[symbol] = _buffer_of(symbol)
            return None if symbol is None else buffers[symbol]

        return find

    @cached_property
    def _symbol_at(self) -> Callable[[int], _Symbol | None]:
        # The import is slow, and most kernels never come here.
        from elftools.elf.elffile import ELFFile

        with self._path.open("rb") as file:
            elf = ELFFile(file)
            sections = [section.name for section in elf.iter_sections()]
            listed = [
                symbol
                for table in elf.iter_sections("SHT_SYMTAB")
                for symbol in table.iter_symbols()  # type: ignore[attr-defined]
            ]
        anchor = next(each["st_value"] for each in listed if each.name == _ANCHOR)
        base = ctypes.addressof(ctypes.c_int.in_dll(self._native, _ANCHOR)) - anchor
        symbols = [
            _Symbol(
                _plain_name(each.name),
                base + each["st_value"],
                each["st_size"],
                sections[each["st_shndx"]].startswith((".rodata", ".data.rel.ro")),
            )
            for each in listed
            if each["st_info"]["type"] == "STT_OBJECT" and isinstance(each["st_shndx"], int)
        ]

        @cache
        def symbol_at(address: int) -> _Symbol | None:
            return next((each for each in symbols if 0 <= address - each.address < each.size), None)

        return symbol_at


def _buffer_of(symbol: _Symbol) -> GlobalBuffer:
    room = memoryview((ctypes.c_char * symbol.size).from_address(symbol.address)).cast("B")
    if symbol.is_constant:
        # A copy, since the kernel goes on after a store to it or an overrun has been reported.
        room = memoryview(bytearray(room) + bytes(_ROOM_FOR_OVERRUN))
    name = f"the table {symbol.name}"
    return GlobalBuffer(name, room, symbol.address, symbol.size, 0, symbol.is_constant, True)


def _plain_name(symbol: str) -> str:
    """The last identifier of a mangled name. Each has its length before it."""
    name, rest = symbol, symbol if symbol.startswith("_Z") else ""
    while found := re.search(r"L[a-z]n?\d+E|[ST]\d*_|(\d+)(?=[A-Za-z_])", rest):
        rest = rest[found.end() :]
        if found[1]:
            name, rest = rest[: int(found[1])], rest[int(found[1]) :]
    return name
