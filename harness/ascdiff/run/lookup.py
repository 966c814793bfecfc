"""From KERNEL arguments to kernels."""

import shlex
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ascdiff import builtin
from ascdiff.common.errors import BadInput
from ascdiff.spec.kernel import Kernel
from ascdiff.spec.loading import kernels_in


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
    return kernels_in(path, name)


@cache
def _builtin(name: str) -> Kernel:
    return builtin.load(name).loaded_by(name)
