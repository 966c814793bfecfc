"""The checks that watch a launch."""

from collections.abc import Callable
from dataclasses import fields
from functools import cache

from kernels_py.checks.base import Subscriber
from kernels_py.checks.bounds import Bounds
from kernels_py.checks.cache import Cache
from kernels_py.checks.core_race import CoreRace
from kernels_py.checks.freed import UseAfterFree
from kernels_py.checks.input_write import InputWrite
from kernels_py.checks.overlap import Overlap
from kernels_py.checks.race import Race
from kernels_py.checks.recorder import Recorder
from kernels_py.checks.scope_race import ScopeRace
from kernels_py.checks.state import ModesAtExit
from kernels_py.checks.sync import FlagsAtExit
from kernels_py.core.events import Events
from kernels_py.core.run import Run

SUBSCRIBERS: tuple[type[Subscriber], ...] = (
    Bounds,
    InputWrite,
    Overlap,
    Race,
    ScopeRace,
    CoreRace,
    Cache,
    UseAfterFree,
    FlagsAtExit,
    ModesAtExit,
)
"""In the order in which they are told of an event."""

_ACCESSES = ("on_local_access", "on_global_access", "on_read_only_access")
_METHODS = (*_ACCESSES, *(f"on_{event.name}" for event in fields(Events)[1:]))


def subscribe(run: Run) -> Events:
    handlers: list[tuple[Callable[..., None], ...]] = [()] * len(_METHODS)
    for kind, methods in _overridden((*SUBSCRIBERS, Recorder) if run.recorded else SUBSCRIBERS):
        subscriber = kind(run)
        for event, name in methods:
            handlers[event] += (getattr(subscriber, name),)
    return Events(handlers[: len(_ACCESSES)], *handlers[len(_ACCESSES) :])


@cache
def _overridden(
    kinds: tuple[type[Subscriber], ...],
) -> list[tuple[type[Subscriber], list[tuple[int, str]]]]:
    """Each kind, with the number and the name of each method that it overrides."""
    return [
        (kind, [each for each in enumerate(_METHODS) if each[1] in vars(kind)]) for kind in kinds
    ]
