"""The builds that a kernel needs, which are found by drawing its cases."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from random import Random

from ascdiff.backends.npu.unit import Unit, Units
from ascdiff.campaign.drawing import Drawer
from ascdiff.case.job import Job, prepare
from ascdiff.common.errors import InvalidCase, SpecError
from ascdiff.spec.kernel import Kernel
from ascdiff.spec.platform import Platform
from kernels_py.core.chips import Chip


def kernel_units(kernel: Kernel, chip: Chip, sources: Path | None, count: int) -> Iterator[Unit]:
    drawer = Drawer(kernel, [Platform(chip, chip.core_counts)])

    def jobs() -> Iterator[Job]:
        accepted = False
        for drawn in drawer.draw([()] * count, Random(0), simplest=True):
            with suppress(InvalidCase):
                job = prepare(kernel, drawn.case)
                accepted = True
                yield job
        if not accepted:
            raise SpecError(f"{kernel.name} refused every case that was drawn for the {chip.name}")

    return _distinct(jobs(), sources)


def _distinct(jobs: Iterable[Job], sources: Path | None) -> Iterator[Unit]:
    units, seen = Units(sources), set()
    for unit in map(units.of, jobs):
        if unit.source_hash not in seen:
            seen.add(unit.source_hash)
            yield unit
