"""From what the emulator recorded to findings that name a call and a line."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import islice
from operator import attrgetter
from typing import Any

from ascdiff.case.job import Job
from ascdiff.cpp.sites import LibrarySite
from ascdiff.findings.finding import Finding, Place, Related, Step
from kernels_py.core.excerpt import Gap
from kernels_py.core.faults import Fault
from kernels_py.core.printout import Printout
from kernels_py.core.recording import Call, Site
from kernels_py.core.run import Run

_LAST_CALLS = 12
_LONGEST_RACE = 64
_FIRST_LINES, _LAST_LINES, _LONGEST_LINE = 30, 50, 2000


def place_of(site: Site | None) -> dict[str, Any]:
    """The fields of a `Place`."""
    if site is None:
        return {}
    caller = site.caller if isinstance(site, LibrarySite) else None
    return site._asdict() | ({"caller": Place(**caller._asdict())} if caller else {})


def step_of(call: Call) -> Step:
    if isinstance(call, Gap):
        call.is_shown = True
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


def printed_excerpt(printout: Printout) -> str:
    """For `Finding.printed`."""
    lines = "".join(printout.pieces()).split("\n")[:-1]
    if (left_out := len(lines) - _FIRST_LINES - _LAST_LINES) > 1:
        remark = f"[ascdiff: {left_out:,} lines are left out; `ascdiff run` prints them]"
        lines[_FIRST_LINES:-_LAST_LINES] = [remark]
    return "".join(
        f"{line[:_LONGEST_LINE]}{' [ascdiff: the line is cut]' * (len(line) > _LONGEST_LINE)}\n"
        for line in lines
    )


def fault_finding(job: Job, backend: str, run: Run, fault: Fault) -> Finding:
    return job.finding(backend, fault.check, fault.message, **fault_details(run, fault))


def fault_details(run: Run, fault: Fault) -> dict[str, Any]:
    """The fields of a `Finding` that say where the fault was."""
    details: dict[str, Any] = {"core": fault.core, **place_of(fault.site)}
    if fault.call is not None:
        other_side = fault.related[0].call if fault.check == "race" and fault.related else None
        details = blaming(fault.call, run.calls, other_side)
    else:
        own = (call for call in reversed(run.calls) if call.core == fault.core)
        details["last_calls"] = [step_of(call) for call in islice(own, _LAST_CALLS)][::-1]
    if fault.pipe is not None:
        details["pipe"] = fault.pipe
    return dict(
        runaway=fault.check == "hang" and run.ran_out,
        writes=fault.writes,
        overhang=fault.overhang,
        buffer=fault.buffer,
        offset=fault.offset,
        related=[Related(label=label, step=step_of(call)) for label, call in fault.related],
        **details,
    )
