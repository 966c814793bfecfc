"""What an operator's definition in `op_host/` says of its tensors and its chips."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from ascdiff.cpp.element_types import ELEMENT_TYPES
from ascdiff.cpp.installed_tree import operator_folder
from ascdiff.scaffold.reading import read_code
from kernels_py.core.dtypes import DTYPES

_DECLARATION = re.compile(r'\b(Input|Output)\s*\(\s*"(\w+)"\s*\)([^;]*)', re.ASCII)
_NAMED_LIST = re.compile(r"\bDataType(?:List)?\s*\(\s*(\w+)\s*\)", re.ASCII)
_DTYPES = {each.macro: each.numpy for each in ELEMENT_TYPES if each.numpy in DTYPES}


@dataclass(frozen=True)
class Tensor:
    name: str
    is_output: bool
    dtypes: tuple[str | None, ...]
    """Those at one position go together in all the tensors. None is one that we lack."""
    is_list: bool = False
    is_optional: bool = False
    in_place: str | None = None
    """The input that this output is named like, and so shares its memory with."""


@dataclass(frozen=True)
class Definition:
    tensors: list[Tensor]
    """The inputs, then the outputs. Empty if the kernel has no definition."""
    only_950: bool = False


def definition_of(source: Path) -> Definition:
    source = source.resolve()
    host = (operator_folder(source) or source.parent.parent) / "op_host"
    codes = [read_code(file) for file in sorted(host.glob("*.cpp")) if file.is_file()]
    defining = [code for code in codes if "Output" in {k for k, *_ in _DECLARATION.findall(code)}]
    if not defining:
        return Definition([])
    # One folder may hold the host files of several operators.
    own = re.compile(rf"\bclass\s+{re.escape(source.stem.replace('_', ''))}\b", re.IGNORECASE)
    code = next(filter(own.search, defining), defining[0])
    chips = re.findall(r'\bAddConfig\s*\(\s*"ascend(\w+)"', code)
    return Definition(_tensors(code), "950" in chips and not {"910b", "910_93"} & set(chips))


def _tensors(code: str) -> list[Tensor]:
    first: dict[tuple[str, str], str] = {}  # A chip's own settings declare each again.
    for kind, name, attributes in _DECLARATION.findall(code):
        first.setdefault((kind, name), attributes)
    lists = [_dtypes(attributes, code) for attributes in first.values()]
    # The dtypes at one position of all the lists go together.
    columns = [
        [_DTYPES.get(each[min(at, len(each) - 1)]) if each else None for each in lists]
        for at in range(max(1, *map(len, lists)))
    ]
    columns.sort(key=lambda column: column.count(None))
    tensors = []
    for at, ((kind, name), text) in enumerate(first.items()):
        dtypes = tuple(column[at] for column in columns)
        tensor = Tensor(name, kind == "Output", dtypes, "DYNAMIC" in text, "OPTIONAL" in text)
        if tensor.is_output and ("Input", name) in first:
            tensor = replace(tensor, name=f"{name}_ref", in_place=name)  # As in its DTYPE_* macro.
        tensors.append(tensor)
    return sorted(tensors, key=lambda tensor: tensor.is_output)


def _dtypes(attributes: str, code: str) -> list[str]:
    named = _NAMED_LIST.search(attributes)
    listed = named and re.search(rf"\b{named[1]}\s*=?\s*\{{[^{{}}]*", code)
    return re.findall(r"\bDT_\w+", listed[0] if listed else attributes)
