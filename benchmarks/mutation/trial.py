"""Fuzzing one edited copy of an original, as `ascdiff fuzz --backend source --wide` would."""

import multiprocessing
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from ascdiff.backends.base import Options
from ascdiff.campaign import worker_loop
from ascdiff.campaign.alarm import Alarm, Stopped
from ascdiff.campaign.plan import Plan, Update
from ascdiff.run.lookup import load_kernel
from ascdiff.spec.kernel import Kernel


@dataclass
class Trial:
    check: str | None = None
    """Of the first new finding."""
    cases: int = 0
    seconds: float = 0.0

    def __str__(self) -> str:
        return f"{self.check or 'nothing new'} after {self.cases} cases and {self.seconds:.1f} s"


def fuzz_edited(kernel: Kernel, text: str, seconds: float, seed: int) -> Trial:
    """Each trial has a process of its own, since a mutant's wild write could change the next."""
    with tempfile.TemporaryDirectory() as sources:
        copy = Path(sources, kernel.originals[0].path)
        copy.parent.mkdir(parents=True)
        copy.write_bytes(text.encode())
        options = Options(backends=("source",), sources=Path(sources))
        plan = Plan(options=options, seed=seed, wide=True, shrink_known=False)
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
            return pool.submit(_until_something_new, kernel.name, plan, seconds).result()


class _CpuAlarm(Alarm):
    """Counts CPU time, the compiler's included, which hardly depends on the machine's load."""

    def __init__(self, seconds: float) -> None:
        super().__init__()
        self._end = sum(os.times()[:4]) + seconds

    @property
    def seconds_left(self) -> float:
        return self._end - sum(os.times()[:4])


def _until_something_new(kernel: str, plan: Plan, seconds: float) -> Trial:
    trial, alarm = Trial(), _CpuAlarm(seconds)

    def watch(update: Update) -> None:
        if trial.check:
            return  # The closing update.
        trial.cases = update.counts.kernels[kernel].cases
        trial.seconds = seconds - alarm.seconds_left
        new = [finding for finding in update.findings if not finding.known]
        if new and trial.seconds <= seconds:
            trial.check = new[0].check
            raise Stopped

    worker_loop.work(plan, [load_kernel(kernel)], alarm, watch)
    return trial
