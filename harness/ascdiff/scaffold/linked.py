"""The functions that a build kept for its entry, and the types of their pointers and tensors.

The linker drops what the entry cannot reach: other entries, other tiling keys and host code.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from ascdiff.cpp.dwarf import name_of, number_of
from ascdiff.cpp.struct_layouts import dtype_of, shape_of, type_of

if TYPE_CHECKING:
    from elftools.dwarf.die import DIE

_CLASSES = ("DW_TAG_structure_type", "DW_TAG_class_type")
_INDIRECT = ("DW_TAG_pointer_type", "DW_TAG_reference_type", "DW_TAG_array_type")


class Variable(NamedTuple):
    function: tuple[str, str] | None
    """Its function's class and name. None for a member of any class."""
    name: str


class Linked:
    def __init__(self, entries: Iterable[DIE]) -> None:
        self.functions: set[tuple[str, str]] = set()
        self.dtypes: dict[Variable, str] = {}
        """Of each GlobalTensor and each typed pointer."""
        self.pointers: set[Variable] = set()
        self._seen: set[int] = set()
        for entry in entries:
            if entry.tag == "DW_TAG_subprogram" and number_of(entry, "DW_AT_low_pc"):
                self._add_function(entry)

    def _add_function(self, function: DIE) -> None:
        declared = _declaration(function)
        parent = declared.get_parent()
        owner = _plain_name(parent) if parent and parent.tag in _CLASSES else ""
        self.functions.add(key := (owner, _plain_name(declared)))
        self._add_block(function, key)

    def _add_block(self, block: DIE, function: tuple[str, str]) -> None:
        for child in block.iter_children():
            if child.tag == "DW_TAG_lexical_block":
                self._add_block(child, function)
            elif child.tag == "DW_TAG_inlined_subroutine":
                self._add_function(child)
            elif child.tag in ("DW_TAG_variable", "DW_TAG_formal_parameter"):
                self._add_variable(_declaration(child), function)

    def _add_variable(self, entry: DIE, function: tuple[str, str] | None) -> None:
        variable, own = Variable(function, name_of(entry)), type_of(entry)
        is_pointer = own.tag == "DW_TAG_pointer_type"
        own = type_of(own) if own.tag in _INDIRECT else own
        if _plain_name(own) == "GlobalTensor":
            for child in own.iter_children():
                if child.tag == "DW_TAG_template_type_param":
                    self._add_dtype(variable, type_of(child))
            return
        if is_pointer:
            self.pointers.add(variable)
            if name_of(own) not in ("unsigned char", "char") and own.tag not in _INDIRECT:
                self._add_dtype(variable, own)
        if own.tag in _CLASSES and own.offset not in self._seen:
            self._seen.add(own.offset)
            for child in own.iter_children():
                if child.tag in ("DW_TAG_member", "DW_TAG_inheritance"):
                    self._add_variable(child, None)

    def _add_dtype(self, variable: Variable, element: DIE) -> None:
        is_number = element.tag == "DW_TAG_base_type" or _plain_name(element) == "Float16"
        if is_number and (dtype := dtype_of(shape_of(element))) is not None:
            self.dtypes.setdefault(variable, dtype.name)


def _declaration(entry: DIE) -> DIE:
    for link in ("DW_AT_abstract_origin", "DW_AT_specification"):
        if link in entry.attributes:
            return _declaration(entry.get_DIE_from_attribute(link))
    return entry


def _plain_name(entry: DIE) -> str:
    return name_of(entry).partition("<")[0].strip()
