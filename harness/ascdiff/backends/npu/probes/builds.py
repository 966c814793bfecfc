"""Compiling the probes with CANN, so that one which does not compile affects no other."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ascdiff.backends.npu import build as compiler
from ascdiff.backends.npu.probes.catalogue import PROBES, Probe
from ascdiff.backends.npu.probes.jobs import group_of, job_of
from ascdiff.backends.npu.toolkit import Toolkit
from ascdiff.backends.npu.unit import Units
from ascdiff.common.errors import CompileError
from kernels_py.core.chips import Chip


class ProbeBuild(NamedTuple):
    probes: tuple[Probe, ...]
    outcome: Path | CompileError

    @property
    def label(self) -> str:
        first = self.probes[0]
        names = [first.name] if len(self.probes) == 1 else []
        return ", ".join([first.file, *names, *([] if first.auto_sync else ["auto-sync off"])])


class ProbeBuilder:
    """A file's probes share one build, to save time. If that fails, each is built alone."""

    def __init__(self, toolkit: Toolkit, chip: Chip) -> None:
        self._toolkit, self._chip = toolkit, chip
        self._units = Units(None)
        # The cache on disk does not keep failures.
        self._builds: dict[tuple[Probe, ...], ProbeBuild] = {}

    def obstacle(self, probe: Probe) -> str | None:
        """Why this toolkit cannot build the probe."""
        if self._toolkit.release >= probe.since:
            return None
        major, minor = probe.since
        return f"it needs CANN {major}.{minor}.0 or later, not {self._toolkit.version}"

    def build(self, probe: Probe) -> ProbeBuild:
        shared = self._compile([p for p in group_of(probe, self._chip) if not self.obstacle(p)])
        return shared if isinstance(shared.outcome, Path) else self._compile([probe])

    def build_all(self) -> Iterator[ProbeBuild]:
        covered: set[Probe] = set()
        for probe in self._for_chip():
            if probe not in covered and not self.obstacle(probe):
                yield (built := self.build(probe))
                covered.update(built.probes)

    def skipped(self) -> dict[str, str]:
        """The reason for each of the chip's probes that `build_all` leaves out."""
        return {probe.name: why for probe in self._for_chip() if (why := self.obstacle(probe))}

    def _for_chip(self) -> list[Probe]:
        return [probe for probe in PROBES if self._chip.name in probe.chips]

    def _compile(self, group: Sequence[Probe]) -> ProbeBuild:
        probes = tuple(group)
        if probes not in self._builds:
            outcome: Path | CompileError
            try:
                unit = self._units.of(job_of(probes[0], self._chip, probes))
                outcome = compiler.build(self._toolkit, unit)
            except CompileError as error:
                outcome = error
            self._builds[probes] = ProbeBuild(probes, outcome)
        return self._builds[probes]
