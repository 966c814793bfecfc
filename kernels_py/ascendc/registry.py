"""The table of emulated calls. Ports and compiled kernels reach each meaning through it."""

import inspect
from collections.abc import Callable
from functools import cache, partial, update_wrapper
from types import CodeType, FunctionType
from typing import Any, Concatenate, ParamSpec, TypeVar

from kernels_py.ascendc.observing import observe
from kernels_py.core.aicore import Core
from kernels_py.machine import running

_P = ParamSpec("_P")
_R = TypeVar("_R")
_Struct = TypeVar("_Struct", bound=type)

CALLS: dict[str, Callable[..., Any]] = {}
STRUCTS: dict[str, type] = {}

# Source text, since naming the arguments lets Python inline the call. The bridge's decoders use it
# too, with the globals of the call's entry in `CALLS`.
COUNT_STEP = "run = running.run; run.step = step = run.step + 1"
ISSUE = "observed(({0})) if step > run.observe_after else meaning(running.core, {0})"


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
    optional = len(meaning.__defaults__ or ())
    takes_more = bool(optional or meaning.__code__.co_flags & inspect.CO_VARARGS)
    issuer = _issuer(meaning.__code__.co_argcount - optional - 1, takes_more)
    observed = partial(observe, shown_as or name, meaning, compared)
    scope = {"running": running, "meaning": meaning, "observed": observed}
    # Each gets its own copy of the code, which Python then specialises for one meaning.
    CALLS[name] = update_wrapper(FunctionType(issuer.replace(), scope), meaning)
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
def _issuer(required: int, takes_more: bool) -> CodeType:
    named = "".join(f"argument{position}, " for position in range(required))
    parameters = named + "*rest, " * takes_more
    lines = [COUNT_STEP, f"return {ISSUE.format(named)}"]
    if takes_more:
        lines.insert(1, f"if rest: return {ISSUE.format(parameters)}")
    scope: dict[str, Any] = {}
    exec(compile("\n    ".join([f"def issue({parameters}):", *lines]), __file__, "exec"), scope)
    code: CodeType = scope["issue"].__code__
    return code
