"""One launch on the emulated AI Core, on fresh memory."""

from collections.abc import Callable

from ascdiff.backends.explain import place_of
from ascdiff.case.job import Job
from ascdiff.case.layout import Layout
from ascdiff.common.errors import UnsupportedCase
from ascdiff.cpp.dependencies import with_advice
from ascdiff.findings.finding import Note
from kernels_py.core.excerpt import Excerpt
from kernels_py.core.faults import NotEmulated
from kernels_py.core.global_memory import GlobalBuffer, GlobalMemory
from kernels_py.core.run import Run

Launcher = Callable[[GlobalMemory, list[int], bool | Excerpt], Run]
"""Launches the kernel on fresh memory, given the entry's arguments and what to record."""
Byte = tuple[str | None, int | None]
"""A buffer's name, and an offset in it."""


def launch_once(
    job: Job, layout: Layout, launch: Launcher, record: bool | Excerpt, watched: Byte | None = None
) -> tuple[Run, list[GlobalBuffer]]:
    """With the buffers of the outputs."""
    memory = GlobalMemory(layout.buffers)
    addresses = [buffer.address for buffer in memory.buffers]
    for index, table in layout.tables(addresses):
        memory.buffers[index].fill(table)
    buffers = [memory.buffers[index] for index in layout.output_indices]
    for buffer in buffers if watched else ():
        buffer.watched = watched[1] if watched and buffer.name == watched[0] else None
    try:
        return launch(memory, layout.addresses_passed(addresses), record), buffers
    except NotEmulated as missing:
        raise with_advice(UnsupportedCase.of(job.kernel.name, missing)) from None


def notes_of(job: Job, run: Run) -> list[Note]:
    name = job.kernel.name
    return [Note(kernel=name, message=each.message, **place_of(each.site)) for each in run.notes]
