"""A probe as a case of a kernel, which may hold other probes of the same file."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ascdiff.backends.npu.probes.catalogue import PROBES, Probe
from ascdiff.case.job import Job, prepare
from ascdiff.case.layout import flat_bytes
from ascdiff.spec.data import Data
from ascdiff.spec.kernel import Kernel, kernel
from ascdiff.spec.launch import Launch
from kernels_py.core.chips import CHIPS, Chip
from kernels_py.core.dtypes import U8

SHOWN_BYTES = 1024
"""As in bench.h."""


def group_of(probe: Probe, chip: Chip) -> list[Probe]:
    """The probes that can share a build with this one, including itself."""
    return [
        each
        for each in PROBES
        if (each.file, each.auto_sync) == (probe.file, probe.auto_sync) and chip.name in each.chips
    ]


def job_of(probe: Probe, chip: Chip, group: Sequence[Probe]) -> Job:
    """`group` is the probes that the kernel holds."""
    name = f"probe {probe.name}" if len(group) == 1 else f"the probes in {probe.file}"
    held = _kernel(name, probe.file, probe.auto_sync, tuple(each.number for each in group))
    return prepare(held, {"number": probe.number, "chip": chip.name})


def tiling_of(number: int) -> bytes:
    return number.to_bytes(4, "little")


@cache
def _kernel(name: str, file: str, auto_sync: bool, numbers: tuple[int, ...]) -> Kernel:
    defines = {f"PROBE_{number}": "1" for number in numbers}
    declare = kernel(
        name=name,
        source=file,
        entry="probe",
        chip=list(CHIPS),
        cases={},
        auto_sync=auto_sync,
        defines=defines | {"PROBE_NUMBERS": ", ".join(map(str, numbers))},
    )
    return declare(_launch)


def _launch(data: Data, number: int) -> Launch:
    inputs = flat_bytes(next(probe.inputs for probe in PROBES if probe.number == number))
    return Launch(
        inputs=[np.pad(inputs, (0, max(0, SHOWN_BYTES - inputs.size)))],
        # Nothing is expected, because the right output is what the probe is there to find.
        expect=[np.ma.masked_array(np.zeros(SHOWN_BYTES, U8), mask=True)],
        tiling=tiling_of(number),
    )
