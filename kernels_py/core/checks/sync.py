"""`sync`: a flag is set twice or left set, or a queue is misused."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kernels_py.core.faults import Fault, Related

if TYPE_CHECKING:
    from kernels_py.core.aicore import Core


def report_set_twice(core: Core, event: str, event_id: int, first_step: int) -> None:
    fault = Fault("sync", f"flag {event} {event_id} is set again before any wait for it")
    if core.run.report(fault) and (call := core.run.call_at(first_step)):
        fault.related.append(Related("it was first set here", call))


def misuse(message: str) -> Fault:
    return Fault("sync", message)


def at_exit(core: Core) -> None:
    for (event, event_id), pending in core.flags.items():
        if pending:
            message = (
                f"flag {event} {event_id} is still set at exit, and will upset the next kernel"
            )
            core.run.report(Fault("sync", message, step=pending[-1][1]))
