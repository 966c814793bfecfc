"""From KERNEL arguments to kernels."""

import hashlib
import os
import pkgutil
import shlex
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from types import ModuleType

from ascdiff import builtin
from ascdiff.errors import BadInput, SpecError
from ascdiff.job import blamed_on_spec
from ascdiff.spec import Kernel

_spec_folders: set[str] = set()
"""Those that are on `sys.path` only because a spec is in them."""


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
    values = vars(_execute(path.resolve(), path.stat().st_mtime_ns)).items()
    declared = {variable: value for variable, value in values if isinstance(value, Kernel)}
    if not declared:
        raise SpecError(f"{path} declares no kernel: decorate a function with @ascdiff.kernel(...)")
    chosen = {kernel for key, kernel in declared.items() if name in ("", key, kernel.name)}
    if not chosen:
        names = ", ".join(kernel.name for kernel in declared.values())
        raise BadInput(f"{path} has no kernel {name!r}; it declares {names}")
    return [
        kernel.loaded_by(f"{path.resolve()}::{kernel.name}")
        for kernel in dict.fromkeys(declared.values())
        if kernel in chosen
    ]


@cache
def _builtin(name: str) -> Kernel:
    return builtin.load(name).loaded_by(name)


@cache
def _execute(path: Path, _modified: int) -> ModuleType:
    """Runs a spec as Python runs a script, so that it can import its neighbours."""
    name = f"ascdiff_spec_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    _offer_neighbours(path.parent)
    with blamed_on_spec(path):
        exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
    return module


def _offer_neighbours(folder: Path) -> None:
    """Two specs may each have a `reference.py`, and the second must not get the first's."""
    if str(folder) not in sys.path:
        _spec_folders.add(str(folder))
        sys.path.append(str(folder))
    others = _spec_folders - {str(folder)}
    sys.path.sort(key=others.__contains__)
    for neighbour in pkgutil.iter_modules([str(folder)]):
        file = getattr(sys.modules.get(neighbour.name), "__file__", None)
        if file and os.path.dirname(file.removesuffix(f"{os.sep}__init__.py")) in others:
            for name in [name for name in sys.modules if name.partition(".")[0] == neighbour.name]:
                del sys.modules[name]
