"""The table of emulated calls. Ports and compiled kernels reach each meaning through it."""

from collections.abc import Callable
from functools import partial, update_wrapper
from typing import Any, Concatenate, ParamSpec, TypeVar

from kernels_py.ascendc.codegen import Definition, entry_point
from kernels_py.ascendc.observing import observe
from kernels_py.core.aicore import Core
from kernels_py.machine import running

_P = ParamSpec("_P")
_R = TypeVar("_R")
_Struct = TypeVar("_Struct", bound=type)

CALLS: dict[str, Callable[..., Any]] = {}
"""The functions that ports call."""
DEFINITIONS: dict[str, Definition | Callable[..., Any]] = {}
"""The same calls, for the decoders of compiled kernels."""
STRUCTS: dict[str, type] = {}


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
    observed = partial(observe, shown_as or name, meaning, compared)
    DEFINITIONS[name] = Definition(meaning, partial(observed, may_be_nested=False))
    CALLS[name] = update_wrapper(entry_point(Definition(meaning, observed)), meaning)
    return CALLS[name]


def call(meaning: Callable[Concatenate[Core, _P], _R]) -> Callable[_P, _R]:
    return register(meaning.__name__, meaning)


def query(meaning: Callable[Concatenate[Core, _P], _R]) -> Callable[_P, _R]:
    return register(meaning.__name__, meaning, compared=False)


def printer(meaning: Callable[Concatenate[Core, _P], None]) -> Callable[_P, bool]:
    """As `call`, for a print. It is no step and is not recorded, so that it changes no verdict.

    It returns whether the launch has room for more.
    """

    def issue(*arguments: _P.args, **named: _P.kwargs) -> bool:
        meaning(running.core, *arguments, **named)
        return not running.run.printout.is_cut

    DEFINITIONS[meaning.__name__] = CALLS[meaning.__name__] = update_wrapper(issue, meaning)
    return issue


def overload_of(name: str) -> Callable[[Callable[Concatenate[Core, _P], _R]], Callable[_P, _R]]:
    """As `call`, for one that a kernel's author knows by another's name."""
    return lambda meaning: register(meaning.__name__, meaning, shown_as=name)


def register_call(meaning: Callable[Concatenate[Core, _P], _R]) -> Callable[_P, _R]:
    """As `call`, in the register API's namespace."""
    return register(f"Reg::{meaning.__name__}", meaning)
