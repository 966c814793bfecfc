"""A card or a simulator, reached through a worker that is replaced after any failure."""

import os
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ascdiff.backends.npu.build import build
from ascdiff.backends.npu.device import DeviceFault, Worker, WorkerDied
from ascdiff.backends.npu.image import Image
from ascdiff.backends.npu.messages import DeviceSettings, Request
from ascdiff.backends.npu.soc import chip_of
from ascdiff.backends.npu.toolkit import Toolkit
from ascdiff.backends.npu.unit import CPP, Units
from ascdiff.case.compare import output_findings
from ascdiff.case.job import Job, prepare
from ascdiff.common.errors import BadInput, CompileError, Unavailable
from ascdiff.spec.data import Data
from ascdiff.spec.kernel import kernel
from ascdiff.spec.launch import Launch
from kernels_py.core.chips import BLOCK, CHIPS, Chip
from kernels_py.core.dtypes import U8, Array

TIME_LIMIT = "ASCDIFF_LAUNCH_SECONDS"
CARD_SECONDS, SIMULATOR_SECONDS, MAX_SECONDS = 20, 1800, 86_400


def launch_seconds(default: int) -> int:
    text = os.environ.get(TIME_LIMIT, "").strip() or str(default)
    if not (text.isdecimal() and 1 <= int(text) <= MAX_SECONDS):
        raise BadInput(f"{TIME_LIMIT} is {text!r}; it takes whole seconds, 1 to {MAX_SECONDS}")
    return int(text)


@kernel(source=CPP / "known_answer.cpp", chip=list(CHIPS), cases={})
def known_answer(data: Data) -> Launch:
    blocks = np.arange(2 * BLOCK, dtype=U8).reshape(2, BLOCK)
    return Launch(inputs=[blocks], expect=[blocks[::-1]], cores=2)


def known_answer_job(chip: Chip) -> Job:
    return prepare(known_answer, {"chip": chip.name})


class Card:
    """The constructor raises `Unavailable` unless the device passes the known-answer kernel."""

    def __init__(
        self,
        toolkit: Toolkit,
        environment: Mapping[str, str],
        settings: DeviceSettings,
        modelled: Chip | None = None,
    ) -> None:
        self.toolkit, self._environment, self._settings = toolkit, environment, settings
        self._modelled = modelled
        self.kind = "simulator" if modelled else "card"
        self._worker: Worker | None = None
        self._units = Units(None)
        self._start()

    @classmethod
    def at_index(cls, toolkit: Toolkit, device_index: int) -> "Card":
        return cls(
            toolkit,
            toolkit.card_environment(),
            DeviceSettings(device_index, launch_seconds(CARD_SECONDS)),
        )

    @classmethod
    def simulating(cls, toolkit: Toolkit, chip: Chip) -> "Card":
        settings = DeviceSettings(0, launch_seconds(SIMULATOR_SECONDS))
        return cls(toolkit, toolkit.simulator_environment(chip), settings, chip)

    def __str__(self) -> str:
        if self._modelled:
            return f"CANN's simulator of an {self.soc}, not a card; {self.toolkit}"
        place = f"card {self._settings.device_index + 1} of {self.cards}"
        return f"{self.soc} with {self.cores} vector cores, {place}; {self.toolkit}"

    def run(self, image: Image, library: Path, cores: int) -> Array:
        """Global memory after one launch. Only `DeviceFault` is caused by the kernel."""
        request = image.request(library, cores)
        try:
            try:
                after = self._launch(request)
            except WorkerDied:
                # A kernel cannot kill a host process, so the case gets one more try.
                after = self._launch(request)
        except DeviceFault as fault:
            self._recover_from(fault)
            raise
        if after == request.image:
            self._check_known_answer()
        return np.frombuffer(after, U8)

    def close(self) -> None:
        if self._worker:
            self._worker.close()
            self._worker = None

    def _launch(self, request: Request) -> bytes:
        worker = self._worker or self._start()
        try:
            return worker.launch(request)
        except BaseException:
            self._discard()
            raise

    def _discard(self) -> None:
        if self._worker:
            self._worker.kill()
            self._worker = None

    def _recover_from(self, fault: DeviceFault) -> None:
        """Starts a new worker. If the known answer fails too, the card is broken or busy."""
        try:
            self._start()
        except Unavailable as error:
            raise Unavailable(f"{error}\nBefore that, {fault}") from None

    def _start(self) -> Worker:
        worker = self._worker = Worker(self.toolkit.acl_library, self._environment, self._settings)
        try:
            self.soc, self.cards = worker.identity.soc, worker.cards
            self.chip = self._modelled or chip_of(self.soc)
            self.cores = worker.identity.cores or min(self.chip.core_counts)
            self._check_known_answer()
        except BaseException:
            self._discard()
            raise
        return worker

    def _check_known_answer(self) -> None:
        job = known_answer_job(self.chip)
        image = Image(job.layout.with_tiling(b""))
        try:
            library = build(self.toolkit, self._units.of(job))
            after = np.frombuffer(self._launch(image.request(library, job.launch.cores)), U8)
        except (CompileError, DeviceFault) as error:
            raise Unavailable(f"the known-answer kernel failed: {error}") from None
        if output_findings(job, self.kind, image.outputs(after)) or image.stray(after):
            self._discard()
            symptom = "never ran" if np.array_equal(after, image.before) else "gave a wrong answer"
            raise Unavailable(f"the known-answer kernel {symptom}, and ACL reported no error")
