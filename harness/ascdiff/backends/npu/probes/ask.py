"""Running a probe on the emulator and on a device, and saying how the two compare."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Literal

import numpy as np

from ascdiff.backends.base import Backend
from ascdiff.backends.npu.card import Card
from ascdiff.backends.npu.image import Image
from ascdiff.backends.npu.observation import launch_once
from ascdiff.backends.npu.probes.catalogue import PROBES, Probe
from ascdiff.backends.npu.probes.jobs import group_of, job_of, tiling_of
from ascdiff.common.errors import BadInput
from kernels_py.core.chips import Chip
from kernels_py.core.dtypes import FLOATS, Array

UNTOUCHED = 0xEE
"""As in bench.h."""

Agreement = Literal["agrees", "differs", "observed"]


@dataclass(frozen=True)
class Answer:
    values: Sequence[str] | None
    """None if the kernel did not run to its end, or the emulator makes no prediction."""
    remarks: Sequence[str] = ()

    def __str__(self) -> str:
        return "; ".join(filter(None, [_shortened(self.values or ()), *self.remarks]))


def select(names: Sequence[str]) -> list[Probe]:
    """Each name is a probe's, as P9.2, or an assumption's, as P9 or pad-filler. Empty means all."""
    chosen = set()
    for name in names:
        wanted = name.strip().lower()
        matches = {
            probe
            for probe in PROBES
            if wanted in (probe.name.lower(), probe.assumption.id.lower(), probe.assumption.name)
        }
        if not matches:
            raise BadInput(f"unknown probe {name!r}; `ascdiff probe --list` names them")
        chosen |= matches
    return [probe for probe in PROBES if probe in chosen or not names]


def ask_emulator(probe: Probe, chip: Chip, source: Backend) -> Answer:
    result = source.run(job_of(probe, chip, group_of(probe, chip)), (), True)
    remarks = [f"reports {finding.check}: {finding.message}" for finding in result.findings]
    remarks += [f"notes: {note.message}" for note in result.notes]
    if result.outputs is None or result.findings:
        return Answer(None, remarks)
    if probe.undefined:
        return Answer(None, ["undefined data", *remarks])
    return Answer(_values(probe, result.outputs[0]), remarks)


def ask_device(probe: Probe, card: Card, library: Path) -> Answer:
    job = job_of(probe, card.chip, [probe])
    image = Image(job.layout.with_tiling(tiling_of(probe.number)))
    seen = launch_once(card, image, library, job.launch.cores)
    values = None if seen.outputs is None else _values(probe, seen.outputs[0])
    return Answer(values, [seen.trouble.message] if seen.trouble else [])


def agreement(emulated: Answer, measured: Answer) -> Agreement:
    """Where the emulator refuses a kernel it predicts nothing, so the device is only observed."""
    if emulated.values is None:
        return "observed"
    if measured.values is None or measured.remarks:
        return "differs"
    pairs = zip(emulated.values, measured.values, strict=True)
    # The bits of a NaN are printed, but nothing is assumed of them.
    same = all(a == b or (a.startswith("nan") and b.startswith("nan")) for a, b in pairs)
    return "agrees" if same else "differs"


def _values(probe: Probe, output: Array) -> list[str]:
    return [_as_text(value) for value in output.view(probe.dtype)[: probe.shown]]


def _as_text(value: np.generic) -> str:
    raw = value.tobytes()
    if set(raw) == {UNTOUCHED}:
        return "_"
    if value.dtype not in FLOATS:
        return str(value)
    number = float(value.item())
    return f"nan:{raw[::-1].hex()}" if number != number else f"{number:.9g}"


def _shortened(values: Sequence[str]) -> str:
    """Writes a long run of one value as 7*64, and one that counts up as 1..64."""
    words = []
    for value, run in groupby(values):
        count = len(list(run))
        words += [f"{value}*{count}"] if count > 2 else [value] * count
    parts = []
    # Along a run that counts up, value minus position stays the same.
    for _, rising in groupby(enumerate(words), lambda w: int(w[1]) - w[0] if w[1].isdigit() else w):
        numbers = [word for _, word in rising]
        parts += [f"{numbers[0]}..{numbers[-1]}"] if len(numbers) > 3 else numbers
    return " ".join(parts)
