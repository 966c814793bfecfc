"""The vector scope that register calls run in, and the barrier that orders accesses inside it."""

from collections.abc import Iterator
from contextlib import contextmanager

from kernels_py.ascendc.registry import register_call
from kernels_py.checks import ranges
from kernels_py.core import register_access
from kernels_py.core.aicore import Core

_IS_STORE = {"VEC_STORE": (True,), "VEC_LOAD": (False,), "VEC_ALL": (True, False)}


@register_call
def EnterScope(core: Core) -> None:
    ranges.require_feature(core, core.chip.has_registers, "vector registers")
    if core.scope is None:
        register_access.begin_scope(core)
    else:
        core.scope.depth += 1


@register_call
def ExitScope(core: Core) -> None:
    scope = core.scope or core.outside_scope()
    scope.depth -= 1
    if scope.depth == 0:
        register_access.end_scope(core)


@contextmanager
def scope() -> Iterator[None]:
    """A port's `__VEC_SCOPE__`."""
    EnterScope()
    yield
    ExitScope()


@register_call
def LocalMemBar(core: Core, earlier: str, later: str) -> None:
    barriers = (core.scope or core.outside_scope()).barriers
    for first in _IS_STORE.get(earlier, ()):
        for second in _IS_STORE.get(later, ()):
            barriers.setdefault((first, second), []).append(core.run.step)
