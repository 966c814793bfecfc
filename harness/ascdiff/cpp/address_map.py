"""From a code address in a library to its file, line and function."""

from __future__ import annotations

import os
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ascdiff.cpp.dwarf import debug_info, name_of, number_of

if TYPE_CHECKING:
    from elftools.dwarf.compileunit import CompileUnit
    from elftools.dwarf.die import DIE


class _Line(NamedTuple):
    start: int
    end: int
    file: str
    number: int


class AddressMap:
    """Making one reads the whole library, which can take most of a second."""

    def __init__(self, library: Path) -> None:
        units = list(debug_info(library).iter_CUs())
        self._lines = sorted(line for unit in units for line in _lines(unit))
        self._functions = [
            (addresses, _function_name(entry))
            for unit in units
            for entry in unit.iter_DIEs()
            if entry.tag in ("DW_TAG_subprogram", "DW_TAG_inlined_subroutine")
            for addresses in _addresses(entry)
        ]

    def place(self, address: int) -> tuple[str, int, str] | None:
        """The file, the line and the function. None where the compiler gave no line."""
        index = bisect_right(self._lines, address, key=lambda line: line.start) - 1
        if index < 0 or address >= (line := self._lines[index]).end or not line.number:
            return None
        # An inlined function is listed after the one that contains it.
        names = (name for addresses, name in reversed(self._functions) if address in addresses)
        return line.file, line.number, next(names, "")


def _lines(unit: CompileUnit) -> Iterator[_Line]:
    program = unit.dwarfinfo.line_program_for_CU(unit)
    if program is None:
        return
    # DWARF 4 counts folders and files from 1, and folder 0 is the compiler's working folder.
    working = unit.get_top_DIE().attributes.get("DW_AT_comp_dir")
    folders = [b"", *program["include_directory"]]
    files = {
        number: os.fsdecode(
            os.path.join(working.value if working else b"", folders[file.dir_index], file.name)
        )
        for number, file in enumerate(program["file_entry"], 1)
    }
    rows = [entry.state for entry in program.get_entries() if entry.state]
    for row, following in pairwise(rows):
        if not row.end_sequence and row.address < following.address:
            yield _Line(row.address, following.address, files.get(row.file, ""), row.line)


def _addresses(function: DIE) -> list[range]:
    """Empty for a declaration."""
    if "DW_AT_high_pc" in function.attributes:
        start = number_of(function, "DW_AT_low_pc")
        return [range(start, start + number_of(function, "DW_AT_high_pc"))]
    from elftools.dwarf.ranges import BaseAddressEntry

    lists = function.dwarfinfo.range_lists()
    if lists is None or "DW_AT_ranges" not in function.attributes:
        return []
    base, ranges = number_of(function.cu.get_top_DIE(), "DW_AT_low_pc"), []
    for each in lists.get_range_list_at_offset(number_of(function, "DW_AT_ranges")):
        if isinstance(each, BaseAddressEntry):
            base = each.base_address
        else:
            ranges.append(range(base + each.begin_offset, base + each.end_offset))
    return ranges


def _function_name(function: DIE) -> str:
    """A definition often has no name, but refers to a declaration that has."""
    for link in ("DW_AT_abstract_origin", "DW_AT_specification"):
        if link in function.attributes:
            return name_of(function) or _function_name(function.get_DIE_from_attribute(link))
    return name_of(function)
