"""From KERNEL arguments to kernels."""

import hashlib
import shlex
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from types import ModuleType

from ascdiff import builtin
from ascdiff.errors import BadInput, SpecError
from ascdiff.job import blamed_on_spec
from ascdiff.neighbours import Neighbours, neighbours_in
from ascdiff.spec import Kernel


def load_kernels(arguments: Sequence[str] | None) -> list[Kernel]:
    """Each argument is a built-in name, `spec.py` or `spec.py::name`. None means the built-ins."""
    kernels: dict[str, Kernel] = {}
    for argument in arguments or builtin.NAMES:
        for kernel in _load(argument):
            other = kernels.setdefault(kernel.name, kernel)
            if other.reference != kernel.reference:
                raise BadInput(f"two kernels are named {kernel.name}: {other.file}, {kernel.file}")
    return list(kernels.values())


def load_kernel(argument: str) -> Kernel:
    kernel, *others = load_kernels([argument])
    if others:
        names = ", ".join(each.name for each in (kernel, *others))
        raise BadInput(f"{argument} declares {names}; choose one, as in {argument}::{kernel.name}")
    return kernel


def _load(argument: str) -> list[Kernel]:
    if (name := argument.strip().lower().replace("_", "-")) in builtin.NAMES:
        return [_builtin(name)]
    file, _, name = argument.partition("::")
    path = Path(file).expanduser()
    if path.suffix.lower() in (".cpp", ".cc", ".cxx", ".asc", ".h"):
        raise BadInput(f"{path} needs a spec; `ascdiff new {shlex.quote(file)}` writes one")
    if path.suffix.lower() != ".py":
        raise BadInput(
            f"unknown kernel {argument!r}; give a spec's .py file, or one of "
            + ", ".join(builtin.NAMES)
        )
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
def _builtin(name: str) -> Kernel:
    return builtin.load(name).loaded_by(name)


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
