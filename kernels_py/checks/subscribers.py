"""The checks that watch a launch."""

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

_METHODS = ("on_local_access", "on_global_access", *(f"on_{name}" for name in Events._fields[1:]))


def subscribe(run: Run) -> Events:
    handlers: dict[str, list[object]] = {name: [] for name in _METHODS}
    for kind in (*SUBSCRIBERS, Recorder) if run.recorded else SUBSCRIBERS:
        subscriber = kind(run)
        for name in _overridden(kind):
            handlers[name].append(getattr(subscriber, name))
    local, in_global, *others = handlers.values()
    return Events._make([(local, in_global), *others])


@cache
def _overridden(kind: type[Subscriber]) -> list[str]:
    return [name for name in _METHODS if getattr(kind, name) is not getattr(Subscriber, name)]
