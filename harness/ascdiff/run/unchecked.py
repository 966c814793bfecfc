"""Whether a case that ran says anything about its kernel."""

from collections.abc import Collection, Sequence

import numpy as np

from ascdiff.case.compare import idle_failure
from ascdiff.case.job import Job
from ascdiff.findings.finding import Finding
from ascdiff.spec.running import running_spec

_IDLE_PASSES = "a kernel that does nothing would pass: "


def why_unchecked(
    job: Job, findings: Sequence[Finding], finished: bool, mended: Collection[str]
) -> str | None:
    """None if the case found something new, or shows the kernel to be right where it could fail."""
    if any(not finding.known for finding in findings):
        return None
    if not finished:
        return "a known defect ended the launch before its outputs could be compared"
    if (check := idle_failure(job)) is None:
        return _IDLE_PASSES + _why_nothing_is_needed(job)
    if wrong := next((finding for finding in findings if finding.picture), None):
        return f"the known defect {wrong.defect} excused its wrong output"
    with running_spec(job.kernel):
        for defect in job.kernel.known:
            is_exact = defect.name in mended or (defect.gives and check == "mismatch")
            if not is_exact and defect.explains(check, [], job.fields):
                return _IDLE_PASSES + f"the known defect {defect.name} would excuse it"
    return None


def _why_nothing_is_needed(job: Job) -> str:
    outputs = [each.expected for each in job.layout.outputs if each.expected is not None]
    if not any(output.size for output in outputs):
        return "every expected output is empty"
    if not any(np.ma.count(output) for output in outputs):
        return "every element is masked, and a masked element is not compared"
    return (
        "each output already holds its expected value before the launch. Does the reference "
        "change its input in place?"
    )
