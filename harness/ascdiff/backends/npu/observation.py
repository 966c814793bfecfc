"""What a device did with one case, including any repeated launches."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ascdiff.backends.npu.card import Card
from ascdiff.backends.npu.device import DeviceFault
from ascdiff.backends.npu.image import Image
from ascdiff.case.compare import differing, output_findings
from ascdiff.case.job import Job
from ascdiff.case.layout import Layout
from ascdiff.findings.finding import Finding
from kernels_py.core.dtypes import U8, Array
from kernels_py.core.faults import Check
from kernels_py.core.validity import DEFINED, UNWRITTEN


@dataclass(frozen=True)
class Trouble:
    """A device exception, a hang, or a write to a guard band or an input."""

    check: Check
    message: str
    buffer: str | None = None
    offset: int | None = None


@dataclass(frozen=True)
class Observation:
    outputs: Sequence[Array] | None
    """The flat bytes of each output, or None if the kernel did not finish."""
    trouble: Trouble | None = None
    unwritten: Sequence[Array] | None = None
    """For each output, which bytes were never stored. Only looked for in wrong outputs."""
    repeatable: bool = True
    """False if the same launch gave two results."""
    untouched: bool = False
    """Whether the launch changed no byte of global memory."""

    def findings(self, job: Job, backend: str) -> list[Finding]:
        found = []
        if (trouble := self.trouble) is not None:
            where = {"buffer": trouble.buffer, "offset": trouble.offset}
            found.append(job.finding(backend, trouble.check, trouble.message, **where))
        if self.outputs is not None:
            validity = self.unwritten and [_validity(each) for each in self.unwritten]
            found += output_findings(job, backend, self.outputs, validity)
        return found

    def is_wrong(self, job: Job) -> bool:
        expected = [np.asarray(buffer.expected) for buffer in job.layout.outputs]
        return self.trouble is not None or not same_outputs(job, self.outputs, expected)


def _validity(unwritten: Array) -> Array:
    return np.where(unwritten, UNWRITTEN, DEFINED).astype(U8)


def same_outputs(job: Job, first: Sequence[Array] | None, second: Sequence[Array] | None) -> bool:
    """Uses the spec's own comparison, and ignores the elements that the spec leaves open."""
    if first is None or second is None:
        return first is second
    for buffer, ours, theirs in zip(job.layout.outputs, first, second, strict=True):
        assert buffer.expected is not None
        wrong = differing(ours, theirs.view(buffer.expected.dtype), buffer.compare)
        if wrong is not None and (wrong & ~np.ma.getmaskarray(buffer.expected).ravel()).any():
            return False
    return True


def launch_once(card: Card, image: Image, library: Path, cores: int) -> Observation:
    try:
        after = card.run(image, library, cores)
    except DeviceFault as fault:
        return Observation(None, Trouble(fault.check, str(fault)))
    trouble = None
    if stray := image.stray(after):
        buffer, offset = stray
        message = f"a write to byte {offset:,} of {buffer.name}, which has {buffer.nbytes:,} bytes"
        trouble = Trouble("bounds", f"{message}, hit its guard band", buffer.name, offset)
    elif changed := image.changed_input(after):
        buffer, offset = changed
        message = f"byte {offset:,} of {buffer.name} has changed, and the kernel may only read it"
        trouble = Trouble("input-write", message, buffer.name, offset)
    return Observation(image.outputs(after), trouble, untouched=np.array_equal(after, image.before))


def observe(card: Card, job: Job, layout: Layout, library: Path, suspect: bool) -> Observation:
    """Launches a case, and repeats it if it is wrong or the emulator found it `suspect`."""
    image, cores = Image(layout), job.launch.cores
    first = launch_once(card, image, library, cores)
    # Do not repeat a fault or a stray write, since the card may be shared.
    if first.trouble is not None or not (suspect or first.is_wrong(job)):
        return first

    second = launch_once(card, image, library, cores)
    wrong = [each for each in (first, second) if each.is_wrong(job)]
    if len(wrong) == 1 or not (wrong == [] or same_outputs(job, first.outputs, second.outputs)):
        return replace(wrong[0], repeatable=False)
    if not wrong:
        return first

    # A byte that is unchanged under two different fillers was never stored.
    kept = _kept(image, first)
    if not any(each.any() for each in kept):
        return first
    refilled = Image(layout, attempt=1)
    third = launch_once(card, refilled, library, cores)
    if third.outputs is None:
        return replace(third, repeatable=False)
    return replace(first, unwritten=list(map(np.logical_and, kept, _kept(refilled, third))))


def _kept(image: Image, seen: Observation) -> list[Array]:
    assert seen.outputs is not None
    fresh = [buffer.initial is None for buffer in image.layout.outputs]
    each = zip(seen.outputs, image.outputs(image.before), fresh, strict=True)
    return [(after == before) & is_fresh for after, before, is_fresh in each]
