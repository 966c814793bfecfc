"""Keeps each call's accesses, in a launch that is recorded. It checks nothing."""

from kernels_py.checks.base import Subscriber
from kernels_py.core.aicore import Core
from kernels_py.core.global_memory import GlobalBuffer
from kernels_py.core.pipes import V
from kernels_py.core.recording import Instruction
from kernels_py.core.regions import Region
from kernels_py.core.registers import Register
from kernels_py.core.sharing import Sharing
from kernels_py.core.snapshots import Snapshot


class Recorder(Subscriber):
    def on_instruction(
        self,
        core: Core,
        pipe: int,
        reads: tuple[Region, ...],
        write: Region | None,
        sharing: Sharing | None,
    ) -> None:
        defined = tuple([region.defined() for region in reads])
        source = None
        if reads and write is not None and _is_watched(write):
            buffer = reads[0].buffer
            source = bytes(buffer.storage.view[buffer.start : buffer.end])
        self._keep(Instruction(pipe, reads, write, defined, source=source))

    def on_register_transfer(self, core: Core, region: Region, stored: Register | None) -> None:
        if stored is None:
            self._keep(Instruction(V, (region,), None, (region.defined(),)))
        else:
            self._keep(Instruction(V, (), region, (), stored))

    def _keep(self, instruction: Instruction) -> None:
        call = self.run.calls[-1]
        call.instructions.append(instruction)
        if call.read is not None:
            call.read += [(region, Snapshot.of(region)) for region in instruction.reads]


def _is_watched(write: Region) -> bool:
    watched = write.buffer.watched if isinstance(write.buffer, GlobalBuffer) else None
    return watched is not None and write.position_of(watched) is not None
