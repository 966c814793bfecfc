"""The five built-in kernels. Each is declared with `ascdiff.kernel`, as a user's own is."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ascdiff.spec.kernel import Kernel

NAMES = ("autofuse-broadcast", "broadcast-to", "foreach-cast", "concat", "atvc-broadcast")


def load(name: str) -> Kernel:
    """Imports that one kernel alone."""
    identifier = name.replace("-", "_")
    kernel: Kernel = getattr(import_module(f"{__name__}.{identifier}"), identifier)
    return kernel
