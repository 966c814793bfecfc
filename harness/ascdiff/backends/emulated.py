"""What the back ends that run on the emulated AI Core share: its memory, and the verdict."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import pairwise

from ascdiff.backends.base import Result
from ascdiff.backends.explain import fault_finding, place_of, traced
from ascdiff.case.compare import agrees, output_findings
from ascdiff.case.job import Job
from ascdiff.case.layout import Layout
from ascdiff.common.errors import Unsupported
from ascdiff.findings.finding import Note
from kernels_py.core.faults import NotEmulated
from kernels_py.core.global_memory import GlobalBuffer, GlobalMemory
from kernels_py.core.recording import Call
from kernels_py.core.run import Run

Launcher = Callable[[GlobalMemory, list[int], bool], Run]
"""Launches the kernel on fresh memory, given the entry's arguments and whether to record."""


def emulate(job: Job, backend: str, layout: Layout, launch: Launcher, record: bool) -> Result:
    """Launches once, and again with recording if there is something to explain."""
    run, buffers = _launched(job, layout, launch, record)
    outputs = [buffer.contents() for buffer in buffers]
    validity = [buffer.validity() for buffer in buffers]
    findings = []
    if run.faults or not agrees(job, outputs, validity):
        if not run.is_explained:
            del run, buffers, outputs, validity  # One arena at a time.
            return emulate(job, backend, layout, launch, record=True)
        run.blame_suspect(outputs_differ=not run.faults)
        findings = [fault_finding(job, backend, run, fault) for fault in run.faults]
        if not run.stopped:
            named = {buffer.name: buffer for buffer in buffers}
            for finding in output_findings(job, backend, outputs, validity):
                findings.append(traced(finding, run, named[str(finding.buffer)]))
    return Result(
        backend,
        findings,
        outputs=None if run.stopped else outputs,
        notes=[
            Note(kernel=job.kernel.name, message=note.message, **place_of(note.site))
            for note in run.notes
        ],
        calls=run.calls if record else None,
        closeness=run.closeness,
        steps=run.step,
        ran_out=run.ran_out,
        reached=_paths(run.calls),
    )


def _launched(
    job: Job, layout: Layout, launch: Launcher, record: bool
) -> tuple[Run, list[GlobalBuffer]]:
    memory = GlobalMemory(layout.buffers)
    addresses = [buffer.address for buffer in memory.buffers]
    for index, table in layout.tables(addresses):
        memory.buffers[index].fill(table)
    try:
        run = launch(memory, layout.addresses_passed(addresses), record)
    except NotEmulated as missing:
        raise Unsupported.naming(job.kernel.name, [missing.name]) from None
    pairs = zip(layout.buffers, memory.buffers, strict=True)
    return run, [allocated for buffer, allocated in pairs if buffer.expected is not None]


def _paths(calls: Sequence[Call]) -> Iterator[Hashable]:
    """Each pair of lines that made consecutive calls, and whether once, twice or many times."""
    for (before, after), count in Counter(pairwise(call.site for call in calls)).items():
        yield before, after, min(count, 3)
