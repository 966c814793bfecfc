"""What the back ends that run on the emulated AI Core share: the launches, and the verdict."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ascdiff.backends.base import Result
from ascdiff.backends.excerpts import MOST_EXCERPTS, Excerpts, is_complete
from ascdiff.backends.explain import fault_finding
from ascdiff.backends.launching import Byte, Launcher, launch_once, notes_of
from ascdiff.backends.on_addresses import emulate_on_addresses
from ascdiff.backends.output_blame import traced
from ascdiff.case.compare import output_findings
from ascdiff.case.job import Job
from ascdiff.case.layout import Layout
from ascdiff.findings.finding import Finding
from kernels_py.core.dtypes import Array
from kernels_py.core.excerpt import Excerpt, Gap
from kernels_py.core.global_memory import GlobalBuffer
from kernels_py.core.recording import Call, Site
from kernels_py.core.run import Run

_DUMP_HIDES_RACE = (
    "on a card a dump waits for every pipe, which can hide this race until the dump is removed"
)


class _Launched(NamedTuple):
    run: Run
    outputs: list[Array] | None
    validity: list[Array | None] | None
    findings: list[Finding]

    @property
    def first_mismatch(self) -> Byte | None:
        mismatches = (each for each in self.findings if each.check == "mismatch")
        return next(((each.buffer, each.offset) for each in mismatches), None)


def emulate(job: Job, backend: str, layout: Layout, launch: Launcher, record: bool) -> Result:
    """Launches once and, if there is something to explain, again until enough is recorded."""
    if layout.on_addresses:
        return emulate_on_addresses(job, backend, layout, launch)
    latest = _launched(job, backend, layout, launch, record, None)
    watched, excerpts = None, Excerpts()
    earlier: list[Finding] = []
    # Only a launch that runs to its end shows which byte the next one must watch.
    for _ in range(2 if record else MOST_EXCERPTS + 2):
        found = latest.findings
        if not found or (is_complete(latest.run) and latest.first_mismatch in (None, watched)):
            break
        earlier, watched = earlier + found, latest.first_mismatch
        recording = record or excerpts.after(latest.run)
        del latest  # One arena at a time.
        latest = _launched(job, backend, layout, launch, recording, watched)

    run, outputs, validity, findings = latest
    for each in earlier:
        if all(each.check != other.check for other in findings):
            message = f"{each.message}; a second launch of the same case did not repeat this"
            findings.append(each.model_copy(update={"message": message}))
    if run.printout.has_barrier and any(each.check == "race" for each in findings):
        run.note(_DUMP_HIDES_RACE, Site("", 0, ""))
    return Result(
        backend,
        findings,
        outputs=outputs,
        layout=layout,
        validity=validity,
        notes=notes_of(job, run),
        calls=run.calls if record else None,
        closeness=run.closeness,
        steps=run.step,
        ran_out=run.ran_out,
        reached=_paths(run.calls),
        printout=run.printout,
    )


def _launched(
    job: Job,
    backend: str,
    layout: Layout,
    launch: Launcher,
    record: bool | Excerpt,
    watched: Byte | None,
) -> _Launched:
    run, buffers = launch_once(job, layout, launch, record, watched)
    outputs, validity, wrong_outputs = None, None, []
    if not run.stopped:
        outputs = [*map(GlobalBuffer.contents, buffers)]
        validity = [*map(GlobalBuffer.validity, buffers)]
        wrong_outputs = output_findings(job, backend, outputs, validity)
    if wrong_outputs:
        run.blame_suspect(outputs_differ=not run.faults)
    findings = [fault_finding(job, backend, run, fault) for fault in run.faults]
    for each in wrong_outputs:
        index = [buffer.name for buffer in buffers].index(str(each.buffer))
        findings.append(
            traced(each, run, buffers[index], layout.outputs[index]) if record else each
        )
    return _Launched(run, outputs, validity, findings)


def _paths(calls: Sequence[Call]) -> Iterator[Hashable]:
    """Each pair of lines that made consecutive calls, and whether once, twice or many times."""
    sites = (None if isinstance(call, Gap) else call.site for call in calls)
    for (before, after), count in Counter(pairwise(sites)).items():
        yield before, after, min(count, 3)
