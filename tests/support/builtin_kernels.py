"""Drawing and running cases of the built-in kernels."""

from functools import cache
from random import Random

from ascdiff.backends.base import Options
from ascdiff.campaign.drawing import Drawer
from ascdiff.case.job import prepare
from ascdiff.run.lookup import load_kernel
from ascdiff.run.runner import Runner
from ascdiff.spec.platform import Platform

EMULATOR = Options(backends=("emulator",))


def drawer(name, wide):
    kernel = load_kernel(name)
    return Drawer(kernel, [Platform(chip, chip.core_counts) for chip in kernel.chips], wide)


@cache
def drawn(name, count, wide=False):
    """What a campaign draws by chance."""
    return drawer(name, wide).draw([()] * count, Random(1))


def jobs(name, cases):
    return [prepare(load_kernel(name), case) for case in cases]


def findings_of(name, case):
    kernel = load_kernel(name)
    with Runner(EMULATOR, [kernel]) as runner:
        return runner.run(prepare(kernel, case)).findings


def defects_of(name, case):
    """The known defects that a case trips on the port, with None for anything new."""
    return {finding.defect for finding in findings_of(name, case)}
