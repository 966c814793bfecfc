"""Who is wrong, given what numpy, the emulator and a device each made of one case."""

from collections.abc import Sequence
from enum import Enum

from ascdiff.backends.base import Result
from ascdiff.backends.npu.observation import Observation, same_outputs
from ascdiff.case.job import Job
from ascdiff.findings.finding import Finding

SYMPTOMS = ("mismatch", "unwritten")
"""Checks on the outputs alone. All others are hazards, which hardware may or may not punish."""


class Verdict(Enum):
    KERNEL_WRONG = "The kernel is wrong: the emulator and the {device} agree against numpy."
    EMULATOR_WRONG = (
        "Our emulator is wrong: the {device} and numpy agree against it, and it saw no hazard."
    )
    LATENT_HAZARD = (
        "A latent hazard: the {device} got away with it this time, and nothing says that it will "
        "again."
    )
    NOT_DETERMINISTIC = (
        "The {device} is not deterministic: a rerun of the same launch gave another result."
    )
    BOTH_WRONG = (
        "The kernel is wrong, and so is our emulator: it and the {device} differ from numpy in "
        "different ways."
    )
    DEVICE_ALONE = (
        "Only the {device} disagrees with numpy: the kernel relies on something that our emulator "
        "models wrongly, or the spec's comparison is tighter than the hardware's arithmetic."
    )

    @property
    def faults_emulator(self) -> bool:
        return self in (Verdict.EMULATOR_WRONG, Verdict.BOTH_WRONG, Verdict.DEVICE_ALONE)

    def words(self, device: str) -> str:
        return self.value.format(device=device)


def judge(job: Job, emulated: Result | None, seen: Observation) -> Verdict | None:
    """None if all agree, or if there is no third party to compare with."""
    if not seen.repeatable:
        return Verdict.NOT_DETERMINISTIC
    if emulated is None:
        return None
    hazard = any(finding.check not in SYMPTOMS for finding in emulated.findings)
    if not seen.is_wrong(job):
        if not emulated.findings:
            return None
        return Verdict.LATENT_HAZARD if hazard else Verdict.EMULATOR_WRONG
    if not emulated.findings:
        return Verdict.DEVICE_ALONE
    # What an unwritten element holds is only each side's own filling.
    incomparable = hazard or any(finding.check == "unwritten" for finding in emulated.findings)
    if incomparable or (not seen.trouble and same_outputs(job, seen.outputs, emulated.outputs)):
        return Verdict.KERNEL_WRONG
    return Verdict.BOTH_WRONG


def divergence(job: Job, backend: str, device: str, emulated: Result) -> Finding:
    """A finding of its own, which a known defect that explains the emulator's cannot hide."""
    first = emulated.findings[0]
    message = f"the {device} does not reproduce what the emulator computed: {first.message}"
    place = first.model_dump(include={"file", "line", "function", "call", "buffer", "offset"})
    return job.finding(backend, "divergence", message, **place)


def with_verdict(findings: Sequence[Finding], words: str) -> list[Finding]:
    """An earlier verdict stands, so that a simulator never overrules a card."""
    return [each.model_copy(update={"verdict": each.verdict or words}) for each in findings]
