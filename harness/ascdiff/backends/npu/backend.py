"""The original C++, compiled by CANN and run on a card or on CANN's simulator."""

from abc import abstractmethod
from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import cached_property

from ascdiff.backends.base import Availability, Backend, Options, Result, Skip
from ascdiff.backends.npu import recordings
from ascdiff.backends.npu.build import build
from ascdiff.backends.npu.card import Card
from ascdiff.backends.npu.observation import Observation, observe, same_outputs
from ascdiff.backends.npu.toolkit import Toolkit, find_toolkit
from ascdiff.backends.npu.unit import Units
from ascdiff.backends.npu.verdict import Verdict, divergence, judge, with_verdict
from ascdiff.backends.source.backend import SourceBackend
from ascdiff.case.job import Job
from ascdiff.common.errors import Unavailable, Unsupported
from ascdiff.cpp.compiler import find_compiler
from ascdiff.findings.finding import EMULATED, Note
from ascdiff.spec.kernel import Kernel
from ascdiff.spec.platform import Platform
from kernels_py.core.chips import CHIPS, Chip

UNSAFE_CHECKS = {
    "hang": "hangs",
    "crash": "crashes",
    "bounds": "leaves its buffers",
    "sync": "misuses a flag or a queue",
}


def unsafe_behaviour(emulated: Result) -> str | None:
    """What the case does on the emulator that could harm others who use the card."""
    for finding in emulated.findings:
        if finding.check in UNSAFE_CHECKS:
            return UNSAFE_CHECKS[finding.check]
    return "does not run to its end" if emulated.outputs is None else None


def emulator_stores_output(job: Job, emulated: Result, untouched: Observation) -> bool:
    """Whether the emulator's outputs show that the kernel stores something."""
    if emulated.outputs is None or any(each.check == "unwritten" for each in emulated.findings):
        return False
    return not same_outputs(job, untouched.outputs, emulated.outputs)


class DeviceBackend(Backend):
    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._resources = ExitStack()
        self._units = Units(options.sources)
        self._source = SourceBackend(options.model_copy(update={"coverage": False}))
        self._resources.callback(self._source.close)

    @cached_property
    def toolkit(self) -> Toolkit:
        return find_toolkit()

    @abstractmethod
    def card_for(self, chip: Chip) -> Card:
        """Raises `Skip` if there is none for that chip."""

    @abstractmethod
    def describe(self) -> str:
        """Raises `Unavailable`, saying what is missing."""

    def availability(self) -> Availability:
        try:
            detail = self.describe()
            find_compiler()
            return Availability(True, detail)
        except Unavailable as error:
            return Availability(False, str(error))

    def obstacle(self, kernel: Kernel) -> str | None:
        return self._source.obstacle(kernel)

    def run(self, job: Job, earlier: Sequence[Result], record: bool) -> Result:
        assert not job.layout.on_addresses  # The runner has skipped it.
        card = self.card_for(job.chip)
        emulated = self._emulate_first(job, earlier)
        unit = self._units.of(job)
        if unit.synchronises_cores and job.launch.cores > card.cores:
            raise Skip(f"SyncAll never returns on more cores than the {card.kind}'s {card.cores}")
        job, layout = unit.bind(job)
        library = build(self.toolkit, unit)
        seen = observe(card, job, layout, library, suspect=bool(emulated and emulated.findings))
        if seen.untouched and emulated and emulator_stores_output(job, emulated, seen):
            raise Unavailable(
                f"the launch of {job.kernel.name} failed silently: it changed nothing in the "
                f"{card.kind}'s memory, though it does on the emulator"
            )
        self.keep(job, card, seen)
        return self._result_with_verdict(job, card.kind, seen, emulated, earlier)

    def keep(self, job: Job, card: Card, seen: Observation) -> None:
        """Records what came back, if that is wanted."""

    def close(self) -> None:
        self._resources.close()

    def _emulate_first(self, job: Job, earlier: Sequence[Result]) -> Result | None:
        """Runs the case on the emulator. Raises `Skip` unless it is safe to launch."""
        forced = self.options.force_launch
        # A port's result is not enough, since it may mirror another version of the source.
        emulated = next((result for result in earlier if result.backend == "source"), None)
        try:
            emulated = emulated or self._source.run(job, (), False)
        except Unsupported:
            if forced:
                return None
            raise
        if not forced and (behaviour := unsafe_behaviour(emulated)):
            raise Skip(f"the case {behaviour} on the emulator; --force-launch launches it anyway")
        return emulated

    def _result_with_verdict(
        self,
        job: Job,
        device: str,
        seen: Observation,
        emulated: Result | None,
        earlier: Sequence[Result],
    ) -> Result:
        result = Result(self.name, seen.findings(job, self.name), seen.outputs, emulated=emulated)
        result.layout = job.layout
        verdict = judge(job, emulated, seen)
        if verdict is None:
            return result
        words = verdict.words(device)
        if emulated and verdict in (Verdict.EMULATOR_WRONG, Verdict.BOTH_WRONG):
            result.findings.append(divergence(job, self.name, device, emulated))
        result.findings = with_verdict(result.findings, words)
        if emulated is None:
            return result
        checks = {finding.check for finding in emulated.findings}
        for other in earlier:
            if other.backend in EMULATED and checks == {each.check for each in other.findings}:
                other.findings = with_verdict(other.findings, words)
        if verdict is Verdict.LATENT_HAZARD and not any(each is emulated for each in earlier):
            reported = ", ".join(sorted(checks))
            message = f"the emulator reports {reported} (see --backend source). {words}"
            result.notes.append(Note(kernel=job.kernel.name, message=message))
        return result


class NpuBackend(DeviceBackend):
    name = "npu"

    @cached_property
    def card(self) -> Card:
        card = Card.at_index(self.toolkit, self.options.device_index)
        return self._resources.enter_context(closing(card))

    def describe(self) -> str:
        return str(self.card)

    def obstacle(self, kernel: Kernel) -> str | None:
        if self.card.chip not in kernel.chips:
            return self._other_chip(kernel.chips[0])
        return super().obstacle(kernel)

    def platform(self) -> Platform:
        return Platform(self.card.chip, (self.card.cores,))

    def card_for(self, chip: Chip) -> Card:
        if chip != self.card.chip:
            raise Skip(self._other_chip(chip))
        return self.card

    def keep(self, job: Job, card: Card, seen: Observation) -> None:
        if self.options.recordings:
            recording = recordings.of(job, self._units.of(job), self.options.sources, card, seen)
            recordings.save(recording, self.options.recordings)

    def _other_chip(self, chip: Chip) -> str:
        return f"it is for the {chip.name}, and the card is an {self.card.soc}"


class SimBackend(DeviceBackend):
    name = "sim"

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._models: dict[Chip, Card] = {}

    def describe(self) -> str:
        # Starting a model takes half a minute, so it is not started until the first case.
        modelled = [chip.name for chip in CHIPS.values() if not self._lacks(chip)]
        if not modelled:
            raise Unavailable("; ".join(filter(None, map(self._lacks, CHIPS.values()))))
        return f"CANN's simulator of the {' and the '.join(modelled)}; {self.toolkit}"

    def obstacle(self, kernel: Kernel) -> str | None:
        reasons = [self._lacks(chip) for chip in kernel.chips]
        return reasons[0] if all(reasons) else super().obstacle(kernel)

    def card_for(self, chip: Chip) -> Card:
        if chip not in self._models:
            if reason := self._lacks(chip):
                raise Skip(reason)
            model = Card.simulating(self.toolkit, chip)
            self._models[chip] = self._resources.enter_context(closing(model))
        return self._models[chip]

    def _lacks(self, chip: Chip) -> str | None:
        if reason := self.toolkit.obstacle(chip):
            return reason
        try:
            self.toolkit.simulator(chip)
        except Unavailable as error:
            return str(error)
        return None
