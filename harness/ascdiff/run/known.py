"""Which findings a known defect excuses: those with its own symptom, until it is mended."""

from collections.abc import Callable, Sequence

import numpy as np

from ascdiff.backends.base import Result
from ascdiff.case.compare import differing, wrong_elements
from ascdiff.case.job import Job
from ascdiff.case.layout import flat_bytes
from ascdiff.findings.finding import Finding
from ascdiff.findings.summary import KernelSummary
from ascdiff.spec.kernel import Known
from ascdiff.spec.running import running_spec
from ascdiff.spec.torch_values import as_numpy
from kernels_py.core.dtypes import Array
from kernels_py.core.validity import DEFINED


def matched(
    job: Job, result: Result, counts: KernelSummary, on_port: Callable[[], Result] | None
) -> list[Finding]:
    """The result's findings, each with the `defect` that it is, or is `unlike`.

    `on_port` runs a port that still has the defects, for a source that may no longer.
    """
    if result.emulated and result.emulated.findings:
        # A device shows only symptoms. They are known if all that the emulator saw is.
        names = [each.defect for each in matched(job, result.emulated, counts, on_port)]
        known = {"defect": names[0] if all(names) else None}
        return [
            each if each.check == "divergence" else each.model_copy(update=known)
            for each in result.findings
        ]
    findings = []
    with running_spec(job.kernel):
        for finding in result.findings:
            update: dict[str, object] = {}
            for defect in job.kernel.known:
                if not defect.explains(finding.check, finding.calls, job.fields):
                    continue
                if _as_recorded(defect, finding, counts) and _is_own(
                    job, defect, finding, result, on_port
                ):
                    update = {"defect": defect.name, "symptoms": [finding.symptom]}
                    break
                update = {"unlike": defect.name}
            findings.append(finding.model_copy(update=update) if update else finding)
    return findings


def _as_recorded(defect: Known, finding: Finding, counts: KernelSummary) -> bool:
    """Of a check that its fixtures have seen, a defect excuses only the kinds that they saw."""
    recorded = counts.symptoms.get(defect.name, [])
    alike = [each for each in recorded if each.partition(":")[0] == finding.check]
    # An overrun that is known in full is known where it is short too.
    own = {finding.symptom, finding.symptom.removesuffix(" overhang")}
    return defect.name not in counts.mended and (not alike or not own.isdisjoint(alike))


def _is_own(
    job: Job,
    defect: Known,
    finding: Finding,
    result: Result,
    on_port: Callable[[], Result] | None,
) -> bool:
    if defect.gives and finding.check == "mismatch":
        given = defect.gives(job.fields, job.launch.args or job.launch.inputs)
        outputs = [
            flat_bytes(np.asarray(as_numpy(each), np.asarray(own.expected).dtype))
            for each, own in zip(given, job.layout.outputs, strict=True)
        ]
        return _wrong_alike(job, result, outputs, None)
    # Where two defects meet, mending one changes what the other gives.
    if on_port is None or sum(bool(each.when(job.fields)) for each in job.kernel.known) > 1:
        return True
    port = on_port()
    if finding.picture:
        return port.outputs is not None and _wrong_alike(job, result, port.outputs, port.validity)
    return _kind(finding) in map(_kind, port.findings)


def _kind(finding: Finding) -> object:
    """What a harmless edit leaves as it is, unlike lines and the names of local buffers."""
    call = None if finding.check == "hang" else finding.call
    return finding.symptom, call


def _wrong_alike(
    job: Job, result: Result, outputs: Sequence[Array], validity: Sequence[Array | None] | None
) -> bool:
    """Whether each element that is not right in `result` is just as it is in `outputs`."""
    assert result.outputs is not None
    for index, buffer in enumerate(job.layout.outputs):
        got, states = result.outputs[index], result.validity[index] if result.validity else None
        wrong = wrong_elements(buffer, got, states)
        if wrong is None:
            continue
        dtype = np.asarray(buffer.expected).dtype
        ours, theirs = (
            np.full(got.size, DEFINED) if each is None else each
            for each in (states, validity[index] if validity else None)
        )
        ours, theirs = ours.reshape(-1, dtype.itemsize), theirs.reshape(-1, dtype.itemsize)
        if got.size != outputs[index].size or (ours[wrong] != theirs[wrong]).any():
            return False
        wrong &= (ours == DEFINED).all(axis=1)
        pair = got.view(dtype)[wrong], outputs[index].view(dtype)[wrong]
        if differing(*pair, buffer.compare) is not None:
            return False
    return True
