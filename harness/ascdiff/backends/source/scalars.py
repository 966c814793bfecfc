"""The Python half of runs of scalar accesses. runtime/scalar_runs.cpp is the other.

`kernels_py.ascendc.scalar` defines each access. The runtime only makes those on which that would
move the data and count a step, and no check would speak.
"""

import ctypes
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from kernels_py.checks.overlap import Overlap
from kernels_py.checks.run_subscriber import RunSubscriber
from kernels_py.core.aicore import Core
from kernels_py.core.events import Events
from kernels_py.core.memory import GLOBAL, LOCAL, READ_ONLY, Buffer
from kernels_py.core.pipes import S
from kernels_py.core.recording import Site
from kernels_py.core.regions import Region
from kernels_py.core.scalar_runs import LOGGED, Offer, ScalarRun, Use
from kernels_py.core.sharing import ANY_OVERLAP
from kernels_py.machine import running

_LOCAL_TENSOR, _GLOBAL_TENSOR, _POINTER, _ELEMENT_POINTER = range(4)
_MOST_LEASES, _LONGEST_RUN = 64, 1 << 14
_FILLED, _LEASES, _LEASE_WORDS = 2, 2 + _MOST_LEASES, 12
_LOGS = _LEASES + _MOST_LEASES * _LEASE_WORDS
"""Positions in `ScalarsShared`, in words."""


class _Reach(NamedTuple):
    """Where an access leads, and which others lead to the same buffer."""

    region: Region
    base: int
    """The address of the buffer's storage."""
    first_origin: int
    origins: int


class Scalars:
    def __init__(
        self,
        native: ctypes.CDLL,
        locate: Callable[[int], Site],
        stand_at: Callable[[int], None],
    ) -> None:
        """`locate` gives a signature's line, and `stand_at` makes that the current one."""
        native.ascdiff_scalars_shared.restype = ctypes.c_int64
        size = 8 * _LOGS + 2 * _LONGEST_RUN * LOGGED.itemsize
        shared = memoryview((ctypes.c_char * size).from_address(native.ascdiff_scalars_shared()))
        self._words = np.frombuffer(shared, np.int64, _LOGS)
        self._leases = self._words[_LEASES:].reshape(_MOST_LEASES, _LEASE_WORDS)
        self._logs = np.frombuffer(shared, LOGGED, offset=8 * _LOGS).reshape(2, _LONGEST_RUN)
        self._locate, self._stand_at = locate, stand_at
        self._offers: list[tuple[Offer, int]] = []
        """Those of the current run, each with the size of its accesses."""
        self._buffers: dict[Buffer, int] = {}
        self.served = 0
        """How many accesses the runtime has made by itself."""
        self.set_patience()

    def set_patience(self, first: int = 512, shortest: int = 32) -> None:
        """A launch's `first` accesses come as calls. A run pays if it has `shortest` or more."""
        self._words[:_FILLED] = first, shortest

    def calls(self) -> dict[str, Any]:
        return {"ascdiff::lease": self._lease, "ascdiff::scalar_run": self._take_run}

    def forget(self) -> None:
        self._offers.clear()
        self._buffers.clear()

    def _lease(self, route: int, writes: int, size: int, origin: int, address: int) -> int:
        """How many steps the run may have, or 0 if it may not have this access."""
        core, run = running.core, running.run
        steps = run.observe_after - run.step
        if steps <= 0 or core.scope is not None:
            return 0
        if not (reach := _reach(core, route, origin, address)):
            return 0
        region, base = reach.region, reach.base
        buffer = region.buffer
        subscribers = _subscribers(core.events, buffer.space)
        if (
            not region.start <= address - base <= region.end - size
            or buffer.is_freed
            or buffer.is_blank
            or subscribers is None
            or (writes and buffer.space == READ_ONLY)
        ):
            return 0
        covered = route != _POINTER and not (writes and route == _GLOBAL_TENSOR)
        offer = Offer(region, bool(writes), covered and core.auto_sync)
        for subscriber in subscribers:
            subscriber.on_scalar_offer(core, offer)
            if offer.is_refused:
                return 0

        validity = buffer.storage.validity
        filled = validity.filled_to(buffer.start)
        if buffer not in self._buffers:
            self._words[_FILLED + len(self._buffers)] = filled or 0
            self._buffers[buffer] = len(self._buffers)
        self._leases[len(self._offers)] = (
            reach.first_origin, reach.origins, base + region.start, region.end - region.start, base,
            validity.per_byte().ctypes.data if filled is None else 0,
            0 if offer.line_writers is None else offer.line_writers.ctypes.data,
            buffer.space, self._buffers[buffer], 0, 0, 0,
        )  # fmt: skip
        self._offers.append((offer, size))
        return steps

    def _take_run(self, steps: int, in_ub: int, in_global: int, signature: int) -> None:
        core, run = running.core, running.run
        after_step = run.step
        run.step += steps
        self.served += steps
        if steps:
            self._stand_at(signature)
        for buffer, number in self._buffers.items():
            if (validity := buffer.storage.validity).filled_to(buffer.start) is not None:
                validity.define(buffer.start, buffer.start, int(self._words[_FILLED + number]))
        uses: tuple[dict[int, Use], ...] = {}, {}
        used = self._leases[: len(self._offers), -3:].tolist()
        for number, ((offer, size), (start, end, gaps)) in enumerate(
            zip(self._offers, used, strict=True)
        ):
            if end:
                buffer = offer.region.buffer
                use = Use(buffer, offer.writes, offer.by_compiler, size, start, end, bool(gaps))
                uses[buffer.space][number] = use
        self._offers.clear()
        self._buffers.clear()

        local = ScalarRun(
            core.index, after_step, uses[LOCAL], self._logs[LOCAL, :in_ub], self._locate
        )
        for number, use in local.uses.items():
            region = local.region(number)
            reads, write = ((), region) if use.writes else ((region,), None)
            core.access(S, reads, write, ANY_OVERLAP, use.by_compiler)
        if in_global:
            # As words, since numpy copies a struct field by field.
            log = self._logs[GLOBAL, :in_global].view(np.int64).copy().view(LOGGED)
            for subscriber in _subscribers(core.events, GLOBAL) or ():
                subscriber.on_scalar_run(core, local._replace(uses=uses[GLOBAL], log=log))


def _reach(core: Core, route: int, origin: int, address: int) -> _Reach | None:
    """The buffer that `Tensor.locate` or `scalar.pointed_at` would find, tables aside."""
    ub = core.ub
    if route == _LOCAL_TENSOR:
        own = ub.buffers.get(origin)
        return _Reach(Region(own, own.start, own.end), ub.base, origin, 1) if own else None
    if found := core.memory.nearest(origin):
        is_inside = 0 <= origin - found.address < found.end
        origins = (found.address, found.end) if is_inside else (origin, 1)
        return _Reach(Region(found, 0, found.end), found.address, *origins)
    if route == _GLOBAL_TENSOR or not 0 <= (offset := address - ub.base) < ub.size:
        return None
    buffer = ub.nearest(offset)
    start, end = buffer.start, buffer.end
    # Where buffers overlap, a pointer may belong to another from each one's start on.
    for other in ub.buffers.values() if ub.is_aliased else ():
        if other.start <= offset:
            start = max(start, other.start)
        else:
            end = min(end, other.start)
    return _Reach(Region(buffer, start, end), ub.base, ub.base + start, end - start)


def _subscribers(events: Events, space: int) -> list[RunSubscriber] | None:
    """Those that are told of a scalar access in a space, or None if one must be told of each."""
    if events.instruction:
        return None
    handlers = {
        READ_ONLY: (),
        LOCAL: (*events.write, *events.local_access),
        GLOBAL: (*events.write, *events.global_access, *events.scalar_access),
    }[space]
    owners = dict.fromkeys(getattr(handler, "__self__", handler) for handler in handlers)
    # One scalar access cannot overlap itself.
    if all(isinstance(each, RunSubscriber | Overlap) for each in owners):
        return [each for each in owners if isinstance(each, RunSubscriber)]
    return None
