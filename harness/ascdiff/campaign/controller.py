"""Running a plan on several workers, which pytest-xdist starts, gives work to and replaces."""

import math
import os
import queue
import signal
import threading
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from typing import Any

import pytest
from xdist.workermanage import WorkerController as Node

from ascdiff.campaign.alarm import Alarm
from ascdiff.campaign.plan import CHANNEL, Assignment, Plan, Update
from ascdiff.campaign.results import Results
from ascdiff.common.errors import AscdiffError, Status, Unavailable
from ascdiff.spec.kernel import Kernel

_GRACE_SECONDS = 2.0
"""How long workers get to send their last news."""
_POLL_SECONDS = 0.05
_ISOLATED = (
    f"--config-file={os.devnull}",
    "--noconftest",
    "--assert=plain",
    "--capture=no",
    *(
        f"-pno:{name}"
        for name in ("terminal", "cacheprovider", "faulthandler", "tmpdir", "logging")
    ),
    "-pxdist",
    "-pascdiff.campaign.worker",
    "--dist=load",
)
"""Nothing of the user's own pytest set-up has a say in a campaign."""

_Event = tuple[Any, str, Any]
"""The worker, what it says or what became of it, and the details."""


def distribute(
    plan: Plan, kernels: Sequence[Kernel], alarm: Alarm, results: Results, workers: Sequence[str]
) -> None:
    """`workers` are pytest-xdist's `--tx` specifications."""
    os.environ.update(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", PYTEST_ADDOPTS="", PYTEST_PLUGINS="")
    # Reconnecting to a machine that has gone would end the whole session.
    restarts = 4 * len(workers) if set(workers) == {"popen"} else 0
    arguments = [*_ISOLATED, f"--max-worker-restart={restarts}", *(f"--tx={w}" for w in workers)]
    relay = _Relay()
    # This thread stays free to write findings, and to heed the clock and signals.
    threading.Thread(target=relay.run, args=[arguments], daemon=True).start()
    _Controller(plan, kernels, alarm, results).attend(relay.events)


class _Relay:
    """A plug-in that turns the session and the workers' messages into one queue of events."""

    def __init__(self) -> None:
        self.events: queue.SimpleQueue[_Event] = queue.SimpleQueue()

    def run(self, arguments: list[str]) -> None:
        try:
            pytest.main(arguments, plugins=[self])
        except Exception as error:
            self.events.put((None, "broken", error))
        finally:
            self.events.put((None, "finished", None))

    def pytest_configure_node(self, node: Node) -> None:
        channel = node.workerinput[CHANNEL] = node.gateway.newchannel()
        channel.setcallback(lambda message: self.events.put((node, *message)))

    def pytest_testnodedown(self, node: Node, error: object) -> None:
        self.events.put((node, "down", error))

    def pytest_handlecrashitem(self, crashitem: str, sched: Any) -> None:
        sched.mark_test_pending(crashitem)

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> bool:
        self.events.put((None, "broken", excinfo.value))
        return True


class _Controller:
    def __init__(
        self, plan: Plan, kernels: Sequence[Kernel], alarm: Alarm, results: Results
    ) -> None:
        self._plan = plan
        self._kernels = [kernel.reference for kernel in kernels]
        self._alarm = alarm
        self._results = results
        self._shares: dict[Node, int] = {}
        self._devices: dict[Node, tuple[str, int]] = {}
        """Of the workers that are at work: the machine, and their number on it."""
        self._error: AscdiffError | None = None
        self._troubles: list[str] = []

    def attend(self, events: queue.SimpleQueue[_Event]) -> None:
        give_up_at = math.inf
        while True:
            if self._ending and give_up_at == math.inf:
                give_up_at = time.monotonic() + _GRACE_SECONDS
                for node in self._devices:
                    _send(node, "stop")
            try:
                node, kind, details = events.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                if time.monotonic() > give_up_at:
                    self._troubles += [f"{_name(node)} stopped answering" for node in self._devices]
                    break
                continue
            if kind == "finished":
                break
            getattr(self, f"_on_{kind}")(node, details)
        if self._error is not None:
            raise self._error
        if self._alarm.signal is None:  # Ctrl-C reaches the workers too.
            if self._troubles and not self._results.updates:
                raise Unavailable(self._troubles[0])
            self._results.problems += self._troubles

    @property
    def _ending(self) -> bool:
        return bool(self._error or self._alarm.signal or self._alarm.seconds_left <= 0)

    def _on_ready(self, node: Node, details: tuple[int, str]) -> None:
        share, machine = details
        earlier = [other for other, theirs in self._shares.items() if theirs == share]
        done: Counter[str] = Counter()
        for other in earlier:
            if update := self._results.updates.get(other):
                done.update(update.counts.cases)
        device = next(n for n in count() if (machine, n) not in self._devices.values())
        self._shares[node], self._devices[node] = share, (machine, device)
        shares, total = node.workerinput["workercount"], self._plan.max_examples
        own = {
            "options": self._plan.options.model_copy(update={"device_index": device}),
            "max_examples": total and len(range(share, total, shares)),
            "done": dict(done),
            "stream": share + shares * len(earlier),
        }
        left = 0 if self._ending else self._alarm.seconds_left
        assignment = Assignment(
            plan=self._plan.model_copy(update=own),
            kernels=self._kernels,
            seconds_left=left if left < math.inf else None,
        )
        _send(node, assignment.model_dump_json())

    def _on_update(self, node: Node, update: str) -> None:
        self._results.receive(Update.model_validate_json(update), node)

    def _on_done(self, node: Node, number: int | None) -> None:
        self._devices.pop(node)
        if number is not None:
            self._troubles.append(f"{_name(node)} was stopped by {signal.Signals(number).name}")

    def _on_error(self, node: Node, details: tuple[int, str]) -> None:
        self._devices.pop(node)
        if self._error is None:
            self._error = AscdiffError(details[1])
            self._error.status = Status(details[0])

    def _on_down(self, node: Node, error: object) -> None:
        self._devices.pop(node, None)
        if error is not None:
            self._troubles.append(f"{_name(node)} died: {_last_line(error)}")

    def _on_broken(self, _node: None, error: BaseException) -> None:
        self._troubles.append(f"cannot run the workers: {_last_line(error)}")


def _send(node: Node, message: str) -> None:
    with suppress(OSError):  # Its death is an event of its own.
        node.workerinput[CHANNEL].send(message)


def _name(node: Node) -> str:
    spec = node.gateway.spec
    return f"worker {node.gateway.id}" + ("" if spec.popen else f" ({spec.socket or spec.ssh})")


def _last_line(error: object) -> str:
    return str(error).strip().rpartition("\n")[2] or type(error).__name__
