"""Running a spec's file, to get the kernels that it declares."""

import hashlib
import sys
from functools import cache
from pathlib import Path
from types import ModuleType

from ascdiff.common.errors import BadInput, SpecError
from ascdiff.spec.kernel import Kernel
from ascdiff.spec.neighbours import Neighbours, neighbours_in
from ascdiff.spec.running import blamed_on_spec


def kernels_in(path: Path, name: str = "") -> list[Kernel]:
    """All of them, or the one with that name."""
    if not path.is_file():
        raise BadInput(f"{path}: no such file")
    module, neighbours = _execute(path.resolve(), path.stat().st_mtime_ns)
    values = vars(module).items()
    declared = {variable: value for variable, value in values if isinstance(value, Kernel)}
    if not declared:
        raise SpecError(f"{path} declares no kernel: decorate a function with @ascdiff.kernel(...)")
    chosen = {kernel for key, kernel in declared.items() if name in ("", key, kernel.name)}
    if not chosen:
        names = ", ".join(kernel.name for kernel in declared.values())
        raise BadInput(f"{path} has no kernel {name!r}; it declares {names}")
    return [
        kernel.loaded_by(f"{path.resolve()}::{kernel.name}").among(neighbours)
        for kernel in dict.fromkeys(declared.values())
        if kernel in chosen
    ]


@cache
def _execute(path: Path, _modified: int) -> tuple[ModuleType, Neighbours]:
    """Runs a spec as Python runs a script, so that it can import its neighbours."""
    name = f"ascdiff_spec_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    neighbours = neighbours_in(path.parent)
    with neighbours, blamed_on_spec(path):
        exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
    return module, neighbours
