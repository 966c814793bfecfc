"""Running a batch: a stretch of register calls with no other call between, not even a barrier.

The runtime sorts the calls into groups, by what they take from each other through registers. A
group is one call of its meaning, on registers that have a row for each iteration. Stores are held
back until the end, so a batch is only a trial until then. It is dropped, and its calls run one at a
time, if any of them would fault or make a new note, or if a load should have seen a store.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

from kernels_py.ascendc.batch import columns
from kernels_py.ascendc.batch.columns import Column, value_at
from kernels_py.ascendc.batch.plan import Group, Operand, Plan, plan_of
from kernels_py.ascendc.batch.sites import Site
from kernels_py.core import row_access
from kernels_py.core.aicore import Core
from kernels_py.core.faults import Fault, NotEmulated
from kernels_py.core.held_stores import Held
from kernels_py.core.registers import Register, Scope, Value
from kernels_py.core.rows import NotInBatch, NotTogether, Numbers
from kernels_py.core.run import Run
from kernels_py.machine import running


@dataclass
class Batching:
    """For the tests and benchmarks, which compare a launch with batches and without."""

    is_on: bool = True
    calls: int = 0
    """How many have run in batches."""
    together: int = 0
    """How many of those ran as a row among others."""


batching = Batching()


def run_batch(registers: dict[int, Any], encoded: bytes, decoders: Mapping[int, Any]) -> int:
    """How many of the plan's calls, from the first, can be a batch. If all can, they have run.

    `registers` has what the kernel's register variables hold, by their addresses.
    """
    core, run = running.core, running.run
    scope, room = core.scope, run.observe_after - run.step
    if scope is None or room <= 0 or core.events.register_transfer or not batching.is_on:
        return 0
    plan = plan_of(encoded)
    if plan.calls > room:
        return room
    inherited = [registers[address] for address, _ in plan.inherited]
    before = [(each, each.holder, each.live) for each in inherited if isinstance(each, Register)]
    trial = _Trial(core, plan, inherited)
    try:
        for group in plan.groups:
            trial.make(decoders[group.signature].site, group)
        stale = row_access.commit(core.ub, trial.log)
    except (Fault, NotEmulated, NotInBatch):
        stale = run.step + 1
    if stale is not None:
        trial.log.unsettled.clear()
        for value, holder, live in before:
            value.holder, value.live = holder, live
        return stale - run.step - 1
    trial.join(scope, registers)
    run.step += plan.calls
    if run.pace:
        run.pace.batched += plan.calls
    batching.calls += plan.calls
    batching.together += trial.together
    return plan.calls


class _TrialRun:
    """What a call may ask of the launch."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.step: Numbers = run.step

    def note(self, message: str) -> None:
        if not self._run.has_noted(message):
            raise NotInBatch

    def call_at(self, step: int) -> NoReturn:
        raise NotInBatch


class _TrialCore(Core):
    def __init__(self, core: Core, run: _TrialRun, scope: Scope) -> None:
        vars(self).update(vars(core), run=run, scope=scope)

    def overrun(self, *_: Any) -> NoReturn:
        raise NotInBatch


class _Trial:
    def __init__(self, core: Core, plan: Plan, inherited: list[Any]) -> None:
        self.log = log = Scope()
        log.held, log.batched = Held(), ([], [])
        self.together = 0
        self._plan, self._start = plan, core.run.step
        self._run = _TrialRun(core.run)
        self._core = _TrialCore(core, self._run, log)
        self._columns: list[Column] = [[value] for value in inherited]
        self._operands: dict[Operand, Any] = {}
        for value, (_, holder) in zip(inherited, plan.inherited, strict=True):
            if holder and isinstance(value, Value):
                value.holder = holder

    def make(self, site: Site, group: Group) -> None:
        if group.is_together:
            try:
                self._make_together(site, group)
                return
            except NotTogether:
                pass
        self._make_one_by_one(site, group)

    def join(self, scope: Scope, registers: dict[int, Any]) -> None:
        """Make what it did part of the kernel's own scope."""
        log = self.log
        assert log.batched
        if scope.batched is None:
            scope.batched = [], []
        for own, more in zip(scope.batched, log.batched, strict=True):
            own += more
        scope.loads += log.loads
        scope.stores += log.stores
        scope.unsettled += log.unsettled
        self._core.scope = scope  # A gather lists its loads there, at the scope's end.
        for address, (column, row) in self._plan.assigned:
            registers[address] = value_at(self._columns[column], row)

    def _make_together(self, site: Site, group: Group) -> None:
        arguments = []
        for argument, varies in zip(group.arguments, site.varies, strict=True):
            if isinstance(argument, Operand):
                arguments.append(self._whole(argument))
            elif varies:
                arguments.append(argument.array)
            elif argument.is_constant:
                arguments.append(argument.each[0])
            else:
                raise NotTogether
        self.log.rows, self._run.step = group.rows, group.steps.array + self._start
        made = site.call(self._core, *arguments)
        results = made if len(group.holders) > 1 else (made,)
        for result, holders in zip(results, group.holders, strict=False):
            if isinstance(result, Register):
                columns.make_separable(self.log, result, holders)
            self._columns.append(result)
        self.together += group.rows

    def _make_one_by_one(self, site: Site, group: Group) -> None:
        self.log.rows = 1
        call, core, run, made = site.call, self._core, self._run, []
        arguments = [
            self._each(argument) if isinstance(argument, Operand) else argument.each
            for argument in group.arguments
        ]
        for step, *own in zip(group.steps.each, *arguments, strict=True):
            run.step = self._start + step
            made.append(call(core, *own))
        for position, holders in enumerate(group.holders):
            column = [each[position] for each in made] if len(group.holders) > 1 else made
            for value, holder in zip(column, holders.tolist(), strict=True):
                if isinstance(value, Value):
                    value.holder = holder
            self._columns.append(column)

    def _each(self, operand: Operand) -> list[Any]:
        made = self._columns
        if operand.is_constant and len(operand.each) > 1:
            column, row = operand.first_place
            return [value_at(made[column], row)] * len(operand.each)
        return [value_at(made[column], row) for column, row in operand.places]

    def _whole(self, operand: Operand) -> Any:
        """Its values as one."""
        whole: Any = self._operands.get(operand)
        if whole is not None:
            return whole
        numbers, rows = operand.picks
        whole = self._columns[numbers[0]]
        if type(whole) is list and all(type(self._columns[each]) is list for each in numbers):
            whole = columns.stacked(self.log, self._each(operand))
        elif rows is not None:
            if len(numbers) > 1:
                whole = columns.chained(self.log, [self._columns[each] for each in numbers])
            whole = columns.picked(self.log, whole, rows)
        self._operands[operand] = whole
        return whole
