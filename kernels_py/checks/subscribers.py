"""The checks that watch a launch."""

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
from kernels_py.core.events import Events, Handlers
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


class Subscription:
    """The subscribers of one kind of launch. Making them anew would slow a small launch by 7%."""

    def __init__(self, kinds: tuple[type[Subscriber], ...], *made: Subscriber) -> None:
        self._subscribers = [*made, *(kind() for kind in kinds)]
        self._stateful = self._overriding("reset")
        self.events = Events(*[self._overriding(f"on_{each.name}") for each in fields(Events)])
        self._run: Run | None = None
        self.end()

    def begin(self, run: Run | None) -> None:
        self._run = run
        for subscriber in self._subscribers:
            subscriber.run = run  # type: ignore[assignment]

    def end(self) -> None:
        if self._run and (self._run.calls or self._run.faults):
            self.begin(None)  # Only those would keep the launch's memory alive.
        for reset in self._stateful:
            reset()

    def _overriding(self, method: str) -> Handlers:
        return tuple(
            getattr(each, method)
            for each in self._subscribers
            if getattr(type(each), method) is not getattr(Subscriber, method)
        )


def subscription(recorded: bool, watcher: Subscriber | None = None) -> Subscription:
    kinds = (*SUBSCRIBERS, Recorder) if recorded else SUBSCRIBERS
    return _made(kinds) if watcher is None else Subscription(kinds, watcher)


_made = cache(Subscription)
