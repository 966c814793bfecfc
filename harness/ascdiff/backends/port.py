"""The `emulator` back end: a kernel's Python port on the emulated AI Core."""

import inspect
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ascdiff.backends.base import Availability, Backend, Result
from ascdiff.backends.emulated import emulate
from ascdiff.case.job import Job
from ascdiff.common.errors import SpecError, is_ours, spec_error
from ascdiff.cpp.auto_sync import auto_sync_of
from ascdiff.spec.kernel import Kernel
from kernels_py import machine
from kernels_py.core.excerpt import Excerpt
from kernels_py.core.faults import NotEmulated
from kernels_py.core.global_memory import GlobalMemory
from kernels_py.core.run import Run
from kernels_py.kernels.variant import Variant


class PortBackend(Backend):
    name = "emulator"
    compiles = False

    def availability(self) -> Availability:
        return Availability(True, "Python ports on an emulated AI Core; needs nothing more")

    def obstacle(self, kernel: Kernel) -> str | None:
        return "it has no Python port" if kernel.port is None else None

    def run(self, job: Job, earlier: Sequence[Result], record: bool) -> Result:
        port = job.kernel.port
        assert port is not None
        if job.launch.args is None:
            values = {job.layout.position_of("tiling") or 0: job.launch.tiling}
        else:
            job = job.named(_parameter_names(job, port))
            passed = enumerate(job.layout.arguments)
            values = {position: each.value for position, each in passed if each.value is not None}
        variant = Variant(job.defines, job.launch.tiling_key, job.chip)

        def launch(memory: GlobalMemory, arguments: list[int], record: bool | Excerpt) -> Run:
            given: list[Any] = [*arguments]
            for position, value in values.items():
                given[position] = value
            try:
                return machine.launch(
                    lambda _: port(*given, variant),
                    memory,
                    job.chip,
                    job.launch.cores,
                    auto_sync=auto_sync_of(job.kernel, job.chip).on,
                    record=record,
                    step_budget=job.most_calls or job.launch.step_budget,
                )
            except NotEmulated:
                raise
            except Exception as error:
                innermost = Path(traceback.extract_tb(error.__traceback__)[-1].filename)
                # In this file, it can only be a port that takes other parameters than it is given.
                if innermost == Path(__file__):
                    innermost = job.kernel.file
                if is_ours(job.kernel.file) or is_ours(innermost):
                    raise
                raise spec_error(error, innermost) from error

        return emulate(job, self.name, job.layout, launch, record)


def _parameter_names(job: Job, port: Callable[..., Any]) -> list[str]:
    """Raises `SpecError` if the port does not take the launch's `args` and a variant."""
    signature, count = inspect.signature(port), len(job.layout.arguments)
    try:
        signature.bind(*range(count + 1))
    except TypeError:
        raise SpecError(
            f"{job.kernel.name}: the launch passes {count} arguments and then the variant, but "
            f"its port takes ({', '.join(signature.parameters)})"
        ) from None
    parameters = signature.parameters.values()
    return [each.name for each in parameters if each.kind < each.VAR_POSITIONAL]
