"""The verdict on a case that is too large to hold. It has one finding at most."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ascdiff.backends.base import Result, Skip
from ascdiff.backends.excerpts import MOST_EXCERPTS, Excerpts, is_complete, steps_of_faults, turn_of
from ascdiff.backends.explain import blaming, fault_finding
from ascdiff.backends.launching import Launcher, launch_once, notes_of
from ascdiff.case.compare import left_out
from ascdiff.case.job import Job
from ascdiff.case.layout import Buffer, Layout
from ascdiff.findings.finding import Finding
from kernels_py.core.excerpt import Excerpt
from kernels_py.core.faults import Fault, Undecided
from kernels_py.core.global_memory import GlobalBuffer
from kernels_py.core.pace import TOO_LONG
from kernels_py.core.run import Run
from kernels_py.core.validity import UNWRITTEN

NEEDS_DATA = "its addresses or its branches may depend on values that it does not have"


class _Hole(NamedTuple):
    finding: Finding
    nearest_step: int | None


def emulate_on_addresses(job: Job, backend: str, layout: Layout, launch: Launcher) -> Result:
    """Raises `Skip` if it found nothing and could not finish."""
    try:
        run, buffers = launch_once(job, layout, launch, False)
    except Undecided as reason:
        raise Skip(str(reason)) from None
    assert run.pace is not None
    steps, findings = run.step + run.pace.work, []
    if run.faults:
        if doubt := _doubt(run, run.faults[0]):
            raise Skip(doubt, steps)
        findings = [_explained(job, backend, layout, launch, run)]
    elif not run.stopped and (hole := _first_hole(job, backend, run, layout.outputs, buffers)):
        findings = [_with_nearest_store(job, layout, launch, run, hole)]
    elif run.undecided:
        raise Skip(run.undecided, steps)
    return Result(
        backend,
        findings,
        layout=layout,
        notes=notes_of(job, run),
        steps=steps,
        ran_out=run.ran_out,
        printout=run.printout,
    )


def _doubt(run: Run, fault: Fault) -> str | None:
    """Why it may be no fault of the kernel's."""
    if fault.check == "uninitialised":
        return NEEDS_DATA
    # The limits on a loop that makes no calls are meant for tensors that can be held.
    is_quiet_loop = fault.check == "hang" and fault.site is not None and not run.ran_out
    return TOO_LONG if is_quiet_loop else None


def _explained(job: Job, backend: str, layout: Layout, launch: Launcher, first: Run) -> Finding:
    fault, run = first.faults[0], first
    finding = fault_finding(job, backend, first, fault)
    excerpts, steps = Excerpts(), steps_of_faults(first)
    cores = _cores_of(first, steps)
    for _ in range(0 if first.ran_out else MOST_EXCERPTS):
        excerpt = Excerpt(excerpts.around(run, steps), cores, first.step + 1)
        run, _ = launch_once(job, layout, launch, excerpt)
        if not run.faults or run.faults[0].check != fault.check:
            cores = None  # It needs what another core has stored.
            continue
        explained = fault_finding(job, backend, run, run.faults[0])
        if is_complete(run):
            return explained
        finding = explained if explained.file else finding
    return finding


def _cores_of(run: Run, steps: Sequence[int]) -> dict[int, int] | None:
    """The only cores that need run again to repeat these steps. None if they wait for others."""
    if len({core for _, core in run.turns}) < len(run.turns):
        return None
    return {core: start for start, core in sorted({turn_of(run, step) for step in steps})} or None


def _with_nearest_store(
    job: Job, layout: Layout, launch: Launcher, first: Run, hole: _Hole
) -> Finding:
    finding, step = hole
    if step is None:
        message = f"{finding.message}; no call stores to this output"
        return finding.model_copy(update={"message": message})
    excerpts, run = Excerpts(), first
    for _ in range(MOST_EXCERPTS):
        excerpt = Excerpt(excerpts.around(run, [step]), _cores_of(first, [step]), step + 1)
        run, _ = launch_once(job, layout, launch, excerpt)
        if run.step < step or (call := run.call_at(step)) is None:
            break
        details = blaming(call, run.calls) | {
            "message": f"{finding.message}; this store came nearest"
        }
        if is_complete(run):
            return finding.model_copy(update=details)
    return finding


def _first_hole(
    job: Job, backend: str, run: Run, outputs: Sequence[Buffer], buffers: Sequence[GlobalBuffer]
) -> _Hole | None:
    def is_unstored(number: int) -> bool:
        output = outputs[number]
        is_filled = output.starts_filled or output.initial is not None
        return not is_filled and run.stored[buffers[number].name].nearest_step(0) is None

    unasked = left_out(job, is_unstored)
    for output, buffer in zip(outputs, buffers, strict=True):
        expected, stored = output.expected, run.stored[buffer.name]
        assert expected is not None
        size = expected.itemsize
        if output.starts_filled or output.name in unasked:
            continue
        if buffer.is_blank:
            count = expected.size - stored.whole_elements(buffer.size, size)
            position = stored.first_hole() // size
        elif (states := buffer.validity()) is None:
            continue
        else:
            unwritten = (states.reshape(-1, size) == UNWRITTEN).any(axis=1)
            if isinstance(expected, np.ma.MaskedArray):
                unwritten &= ~np.ma.getmaskarray(expected).reshape(-1)
            count, position = int(np.count_nonzero(unwritten)), int(unwritten.argmax())
        if count:
            index = [*map(int, np.unravel_index(position, expected.shape))]
            message = f"{output.name} has {count:,} of {expected.size:,} elements never stored"
            message += f", {'the first ' * (count > 1)}at {index}"
            place = {"buffer": output.name, "offset": position * size}
            finding = job.finding(backend, "unwritten", message, **place)
            return _Hole(finding, stored.nearest_step(position * size))
    return None
