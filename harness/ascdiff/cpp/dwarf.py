"""Reading a library's debug information, with pyelftools."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from elftools.dwarf.die import DIE
    from elftools.dwarf.dwarfinfo import DWARFInfo


def debug_info(library: Path) -> DWARFInfo:
    # The import is slow, and a run that passes on a cached build never needs it.
    from elftools.elf.elffile import ELFFile

    with library.open("rb") as file:
        return ELFFile(file).get_dwarf_info(relocate_dwarf_sections=False)


def entries_of(library: Path) -> list[DIE]:
    return [entry for unit in debug_info(library).iter_CUs() for entry in unit.iter_DIEs()]


def name_of(entry: DIE) -> str:
    name = entry.attributes.get("DW_AT_name")
    return os.fsdecode(name.value) if name else ""


def number_of(entry: DIE, attribute: str, default: int = 0) -> int:
    found = entry.attributes.get(attribute)
    return default if found is None else int(found.value)
