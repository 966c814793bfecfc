"""One process's part of a campaign: its kernels take turns until the plan is done."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from hypothesis.database import DirectoryBasedExampleDatabase

from ascdiff.campaign.alarm import Alarm, Stopped
from ascdiff.campaign.explorer import Explorer
from ascdiff.campaign.hypothesis_internals import keep_files_in
from ascdiff.campaign.plan import Plan, Update
from ascdiff.common.errors import Unavailable
from ascdiff.findings.finding import Finding
from ascdiff.fixtures.mended import hold_to_fixtures
from ascdiff.run.runner import Runner
from ascdiff.spec.kernel import Kernel

_UPDATE_SECONDS = 0.25
_TURN_SECONDS = 0.05
_SAVE_SECONDS = 60


def work(
    plan: Plan, kernels: Sequence[Kernel], alarm: Alarm, send: Callable[[Update], None]
) -> None:
    """Runs until the plan's cases are done or the alarm rings. `send` may raise `Stopped`."""
    with Runner(plan.options, kernels, plan.honour_known) as runner:
        if plan.options.coverage and all(why := [runner.obstacle(k, "source") for k in kernels]):
            raise Unavailable(f"--coverage needs the source back end: {why[0]}")
        runner.require_sources(kernels, plan.named)
        runnable = [kernel for kernel in kernels if runner.can_run(kernel)]
        with suppress(Stopped):
            _WorkerLoop(plan, runner, alarm, send).run(runnable)
        if plan.options.coverage:
            files = (backend.coverage(kernel) for backend in runner.backends for kernel in runnable)
            runner.summary.coverage += [file for each in files for file in each]
        send(Update(counts=runner.summary))


def keep_caches_with(plan: Plan) -> None:
    """For a process of our own, where Hypothesis would leave a folder in the working one."""
    if plan.database is not None:
        keep_files_in(plan.database / "cache")


def _explorer_class(kernel: Kernel) -> type[Explorer]:
    if kernel.operator is None:
        return Explorer
    from ascdiff.campaign.operator_explorer import OperatorExplorer

    return OperatorExplorer


class _WorkerLoop:
    def __init__(
        self, plan: Plan, runner: Runner, alarm: Alarm, send: Callable[[Update], None]
    ) -> None:
        self._plan = plan
        self._runner = runner
        self._alarm = alarm
        self._send = send
        self._next_update = 0.0

    def run(self, kernels: Sequence[Kernel]) -> None:
        plan, runner, alarm = self._plan, self._runner, self._alarm
        database = DirectoryBasedExampleDatabase(plan.database) if plan.database else None
        for kernel in kernels:
            with alarm.exposed():
                hold_to_fixtures(kernel, plan.fixtures, runner)
        explorers = [
            _explorer_class(kernel)(kernel, plan, runner, alarm, self._tell, database)
            for kernel in kernels
        ]
        try:
            self._take_turns(explorers)
            for explorer in explorers:
                explorer.finish()
        finally:
            for explorer in explorers:
                explorer.save()
                runner.summary.coverage += explorer.host_coverage()

    def _take_turns(self, explorers: list[Explorer]) -> None:
        """What has had the least time goes next. A kernel's cases do not depend on when."""
        most, done = self._plan.max_examples, self._plan.done

        def is_done(explorer: Explorer) -> bool:
            return most is not None and explorer.counts.cases + done.get(explorer.name, 0) >= most

        owners = {activity: each for each in explorers for activity in each.activities()}
        spent = dict.fromkeys(owners, 0.0)
        cpu = dict.fromkeys(explorers, 0.0)
        next_save = time.monotonic() + _SAVE_SECONDS
        while active := [activity for activity, owner in owners.items() if not is_done(owner)]:
            self._tell((), None)
            activity = min(active, key=spent.__getitem__)
            explorer, started = owners[activity], time.monotonic()
            cpu_started = time.process_time()
            try:
                for _ in activity:
                    if is_done(explorer) or time.monotonic() > started + _TURN_SECONDS:
                        break
            except Stopped:
                explorer.stopped(cpu[explorer] + time.process_time() - cpu_started)
                raise
            finally:
                cpu[explorer] += time.process_time() - cpu_started
                seconds = time.monotonic() - started
                spent[activity] += seconds
                explorer.counts.seconds += seconds
            if started > next_save:
                next_save = started + _SAVE_SECONDS
                for each in explorers:
                    each.save()

    def _tell(self, findings: Sequence[Finding], shrinking: str | None) -> None:
        if findings or time.monotonic() > self._next_update:
            counts = self._runner.summary
            self._send(Update(counts=counts, findings=list(findings), shrinking=shrinking))
            self._next_update = time.monotonic() + _UPDATE_SECONDS
