"""From what the emulator recorded to findings that name a call and a line."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import islice
from operator import attrgetter
from typing import Any

from ascdiff.case.job import Job
from ascdiff.findings.finding import Finding, Related, Step
from kernels_py.core import blame
from kernels_py.core.faults import Fault
from kernels_py.core.global_memory import GlobalBuffer
from kernels_py.core.recording import Call, Site
from kernels_py.core.run import Run
from kernels_py.core.validity import UNDEFINED

_LAST_CALLS = 12
_LONGEST_RACE = 64


def place_of(site: Site | None) -> dict[str, Any]:
    """The fields of a `Place`."""
    return {} if site is None else {"file": site.file, "line": site.line, "function": site.function}


def step_of(call: Call) -> Step:
    return Step(
        step=call.step,
        core=call.core,
        pipe=call.pipe,
        call=call.name,
        text=str(call),
        **place_of(call.site),
    )


def blaming(call: Call, calls: Sequence[Call], since: Call | None = None) -> dict[str, Any]:
    """The fields of a `Finding` that blame `call`. Its last calls go back at least to `since`."""
    end = bisect_left(calls, call.step, key=attrgetter("step"))
    own = (calls[index] for index in range(end, -1, -1) if calls[index].core == call.core)
    last = list(islice(own, _LAST_CALLS))
    if since is not None and since.core == call.core and since.step < last[-1].step:
        start = bisect_left(calls, since.step, key=attrgetter("step"))
        earlier = calls[start : start + _LONGEST_RACE - _LAST_CALLS]
        last += [c for c in reversed(earlier) if c.core == call.core and c.step < last[-1].step]
    return {
        **place_of(call.site),
        "call": call.name,
        "core": call.core,
        "pipe": call.pipe,
        "step": step_of(call),
        "last_calls": [step_of(each) for each in reversed(last)],
    }


def fault_finding(job: Job, backend: str, run: Run, fault: Fault) -> Finding:
    details: dict[str, Any] = {"core": fault.core, **place_of(fault.site)}
    if fault.call is not None:
        other_side = fault.related[0].call if fault.check == "race" and fault.related else None
        details = blaming(fault.call, run.calls, other_side)
    else:
        own = (call for call in reversed(run.calls) if call.core == fault.core)
        details["last_calls"] = [step_of(call) for call in islice(own, _LAST_CALLS)][::-1]
    if fault.pipe is not None:
        details["pipe"] = fault.pipe
    return job.finding(
        backend,
        fault.check,
        fault.message,
        runaway=fault.check == "hang" and run.ran_out,
        buffer=fault.buffer,
        offset=fault.offset,
        related=[Related(label=label, step=step_of(call)) for label, call in fault.related],
        **details,
    )


def traced(finding: Finding, run: Run, buffer: GlobalBuffer) -> Finding:
    """A finding on an output, blamed on the call that made its first bad element."""
    offset, message = finding.offset or 0, finding.message
    origin = None
    if finding.check == "uninitialised":
        offset += int((buffer.storage.validity.per_byte()[offset:] == UNDEFINED).argmax())
        origin = blame.undefined_origin(run, buffer, offset)
    others: list[tuple[str, Call]] = [*origin.related] if origin else []
    if finding.check != "unwritten" and (producer := blame.producer(run, buffer, offset)):
        call = producer.call
        if producer.stores:
            others += [("stored here", store) for store in producer.stores]
        elif origin and origin.call is call and origin.nearest_write:
            # Nothing made the byte, so the line to mend is the one that stopped short of it.
            label, call = others.pop()
            message += f"; {label}"
    elif nearest := blame.nearest_store(run, buffer, offset):
        call = nearest
        message += "; this store came nearest"
    else:
        return finding
    related = [Related(label=label, step=step_of(other)) for label, other in others]
    return finding.model_copy(
        update={**blaming(call, run.calls), "related": related, "message": message}
    )
