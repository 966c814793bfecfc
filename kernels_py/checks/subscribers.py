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
from kernels_py.checks.on_addresses import on_addresses
from kernels_py.checks.overlap import Overlap
from kernels_py.checks.race import Race
from kernels_py.checks.recorder import GapRecorder, Recorder
from kernels_py.checks.scope_race import ScopeRace
from kernels_py.checks.state import ModesAtExit
from kernels_py.checks.sync import FlagsAtExit
from kernels_py.core.aicore import Core
from kernels_py.core.events import Events, Handlers
from kernels_py.core.excerpt import Excerpt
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
        self.give_up = self._overriding("on_give_up")
        self._run: Run | None = None
        self.end()

    def begin(self, run: Run | None) -> None:
        self._run = run
        for subscriber in self._subscribers:
            subscriber.run = run  # type: ignore[assignment]

    def begin_turn(self, core: Core) -> None:
        """A core starts, or goes on after a wait."""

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


class ExcerptSubscription(Subscription):
    """Outside its windows nothing listens to single instructions, so the fast paths stay on."""

    def __init__(self, kinds: tuple[type[Subscriber], ...], *made: Subscriber) -> None:
        self._gaps, self._recorder = GapRecorder(), Recorder()
        super().__init__(kinds, *made, self._gaps)
        self._subscribers.append(self._recorder)
        self._in_gaps = self.events.instruction, self.events.register_transfer

    def begin_turn(self, core: Core) -> None:
        self._core: Core | None = core
        if core.run.is_in_gap:
            self._gaps.begin_gap(core, core.run.step + 1)

    def begin(self, run: Run | None) -> None:
        super().begin(run)
        self._core = None
        self.events.instruction, self.events.register_transfer = self._in_gaps
        if run is not None:
            run.on_window = self._switch

    def end(self) -> None:
        if self._run is not None:
            self._gaps.end_gap(None, self._run.step + 1)
            self.begin(None)
        super().end()

    def _switch(self, is_open: bool) -> None:
        core, events, recorder = self._core, self.events, self._recorder
        assert core is not None
        events.instruction, events.register_transfer = self._in_gaps
        if is_open:
            self._gaps.end_gap(core, core.run.step)
            events.instruction = (*events.instruction, recorder.on_instruction)
            events.register_transfer = (*events.register_transfer, recorder.on_register_transfer)
        else:
            self._gaps.begin_gap(core, core.run.step)


def subscription(
    record: bool | Excerpt, watcher: Subscriber | None = None, has_blanks: bool = False
) -> Subscription:
    kinds = on_addresses(SUBSCRIBERS) if has_blanks else SUBSCRIBERS
    if record is True:
        kinds = (*kinds, Recorder)
    if isinstance(record, Excerpt):
        return ExcerptSubscription(kinds, *[watcher] if watcher else [])
    return _made(kinds) if watcher is None else Subscription(kinds, watcher)


_made: Callable[..., Subscription] = cache(Subscription)
