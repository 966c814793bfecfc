"""The table of emulated calls. Ports and compiled kernels reach each meaning through it."""

from collections.abc import Callable
from functools import cache, partial, update_wrapper
from types import CodeType, FunctionType
from typing import Any, Concatenate, ParamSpec, TypeVar

from kernels_py.ascendc.observing import observe
from kernels_py.core.aicore import Core
from kernels_py.core.machine import running

_P = ParamSpec("_P")
_R = TypeVar("_R")
_Struct = TypeVar("_Struct", bound=type)

CALLS: dict[str, Callable[..., Any]] = {}
STRUCTS: dict[str, type] = {}

_ISSUE = """
def issue({0}*rest):
    run = running.run
    run.step = step = run.step + 1
    if step > run.observe_after:
        return observed(({0}*rest,))
    return meaning(running.core, {0}*rest) if rest else meaning(running.core, {0})
"""


def struct(fields: _Struct) -> _Struct:
    """Register a NamedTuple as the parameter struct of the same name."""
    STRUCTS[fields.__name__] = fields
    return fields


def register(
    name: str,
    meaning: Callable[Concatenate[Core, _P], _R],
    compared: bool = True,
    shown_as: str = "",
) -> Callable[_P, _R]:
    """Make `meaning` a call of the API, which gets the running core as its first argument.

    Arguments go by position, as in C++. A call that is not `compared` has no effect, so a port
    need not make it as often as its original.
    """

    assert name not in CALLS, f"{name} is defined twice"
    required = meaning.__code__.co_argcount - len(meaning.__defaults__ or ()) - 1
    observed = partial(observe, shown_as or name, meaning, compared)
    scope = {"running": running, "meaning": meaning, "observed": observed}
    # Each gets its own copy of the code, which Python then specialises for one meaning.
    CALLS[name] = update_wrapper(FunctionType(_issuer(required).replace(), scope), meaning)
    return CALLS[name]


def call(meaning: Callable[Concatenate[Core, _P], _R]) -> Callable[_P, _R]:
    return register(meaning.__name__, meaning)


def query(meaning: Callable[Concatenate[Core, _P], _R]) -> Callable[_P, _R]:
    return register(meaning.__name__, meaning, compared=False)


def overload_of(name: str) -> Callable[[Callable[Concatenate[Core, _P], _R]], Callable[_P, _R]]:
    """As `call`, for one that a kernel's author knows by another's name."""
    return lambda meaning: register(meaning.__name__, meaning, shown_as=name)


def register_call(meaning: Callable[Concatenate[Core, _P], _R]) -> Callable[_P, _R]:
    """As `call`, in the register API's namespace."""
    return register(f"Reg::{meaning.__name__}", meaning)


@cache
def _issuer(required: int) -> CodeType:
    """Naming the arguments lets Python inline both calls."""
    named = "".join(f"argument{position}, " for position in range(required))
    scope: dict[str, Any] = {}
    exec(compile(_ISSUE.format(named), __file__, "exec"), scope)
    code: CodeType = scope["issue"].__code__
    return code
