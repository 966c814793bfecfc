"""Checking the emulator against what a card once returned."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ascdiff.backends.base import Backend
from ascdiff.backends.npu.recordings import Recording, launch_hash
from ascdiff.backends.npu.unit import Units
from ascdiff.backends.npu.verdict import judge
from ascdiff.case.job import Job, prepare
from ascdiff.common.errors import BadInput, InvalidCase
from ascdiff.spec.kernel import Kernel


@dataclass(frozen=True)
class Recheck:
    result: Literal["agrees", "differs", "skipped"]
    detail: str


def recheck(
    recording: Recording, kernel: Kernel, backends: Mapping[str, Backend], units: Units
) -> Recheck:
    """`backends` has those of the emulated ones that are available."""
    try:
        job = prepare(kernel, recording.case, generator=recording.generator)
    except InvalidCase as error:
        return Recheck("skipped", f"the spec no longer takes this case: {error}")
    if launch_hash(job) != recording.launch:
        return Recheck("skipped", "the spec no longer makes the launch that was recorded")
    backend = _emulating(recording, job, backends, units)
    if isinstance(backend, str):
        return Recheck("skipped", backend)
    try:
        seen = recording.observation(job)
    except ValueError as error:
        raise BadInput(f"the recording is damaged: {error}") from None
    verdict = judge(job, backend.run(job, (), False), seen)
    if verdict is None:
        return Recheck("agrees", f"{backend.name}, the card and numpy all agree")
    return Recheck("differs" if verdict.faults_emulator else "agrees", verdict.words("card"))


def _emulating(
    recording: Recording, job: Job, backends: Mapping[str, Backend], units: Units
) -> Backend | str:
    """The back end that runs the very code that was recorded, or else why there is none."""
    kernel, source = job.kernel, backends.get("source")
    reason = source.obstacle(kernel) if source else "the source back end is unavailable"
    if source and not reason:
        if units.of(job).source_hash == recording.source:
            return source
        reason = "the source has changed since it was recorded"
    hashed = [original for original in kernel.originals if original.mirrored]
    if (
        kernel.port
        and hashed
        and all(recording.originals.get(o.path) in o.mirrored for o in hashed)
    ):
        return backends["emulator"]
    return str(reason)
