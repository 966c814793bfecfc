"""What an entry's tensors are: from the operator's definition on the host side, or by a guess."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from ascdiff.scaffold.reading import host_folder, read_code
from kernels_py.core.dtypes import DTYPES

_DECLARATION = re.compile(r'\b(Input|Output)\s*\(\s*"(\w+)"\s*\)([^;]*)', re.ASCII)
_FIRST_DTYPE = re.compile(r"\bDT_(\w+)", re.ASCII)
_OUTPUT_NAME = re.compile(r"out|dst|result", re.IGNORECASE)
_NUMPY_NAMES = {"float": "float32", "double": "float64", "bf16": "bfloat16"}


@dataclass(frozen=True)
class Tensor:
    name: str
    is_output: bool
    dtype: str = "float32"
    is_list: bool = False
    is_optional: bool = False


def tensors_of(source: Path, parameters: list[str]) -> list[Tensor]:
    for file in sorted(host_folder(source).glob("*.cpp")):
        first: dict[tuple[str, str], str] = {}  # A chip's own settings declare each again.
        for kind, name, attributes in _DECLARATION.findall(read_code(file)):
            first.setdefault((kind, name), attributes)
        declared = [_declared(*key, attributes) for key, attributes in first.items()]
        if len(declared) == len(parameters) and any(tensor.is_output for tensor in declared):
            return _with_distinct_names(sorted(declared, key=lambda tensor: tensor.is_output))
    named = [i for i, name in enumerate(parameters) if _OUTPUT_NAME.match(name)]
    first_output = min(named, default=len(parameters) - 1)
    return [Tensor(name, i >= first_output) for i, name in enumerate(parameters)]


def _declared(kind: str, name: str, attributes: str) -> Tensor:
    first = _FIRST_DTYPE.search(attributes)
    dtype = _NUMPY_NAMES.get(first[1].lower(), first[1].lower()) if first else ""
    return Tensor(
        name,
        is_output=kind == "Output",
        dtype=dtype if dtype in DTYPES else Tensor.dtype,
        is_list="DYNAMIC" in attributes,
        is_optional="OPTIONAL" in attributes,
    )


def _with_distinct_names(tensors: list[Tensor]) -> list[Tensor]:
    """An output that is named like an input gets `_ref`, as in the vendor's `DTYPE_*` macros."""
    inputs = {tensor.name for tensor in tensors if not tensor.is_output}
    return [
        replace(each, name=f"{each.name}_ref") if each.is_output and each.name in inputs else each
        for each in tensors
    ]
