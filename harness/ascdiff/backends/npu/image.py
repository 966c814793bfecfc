"""A launch's buffers as one block of device memory, with a guard band on each side of each."""

from pathlib import Path

import numpy as np

from ascdiff.backends.npu.messages import ALIGNMENT, Request
from ascdiff.case.layout import Buffer, Layout, flat_bytes
from kernels_py.core.dtypes import U8, U64, Array
from kernels_py.core.integers import round_up

GUARD_BYTES = 2 * ALIGNMENT
# Stray writes are most often 0 or 255, so the filler has neither. Its period is odd, so a guard
# band that is copied onto another one changes it.
FILLER = np.arange(1, 252, dtype=U8)


class Image:
    """Each `attempt` fills undefined bytes differently, to show which are never written."""

    def __init__(self, layout: Layout, attempt: int = 0) -> None:
        self.layout = layout
        self.offsets: list[int] = []
        end = GUARD_BYTES
        for buffer in layout.buffers:
            self.offsets.append(end)
            end += round_up(buffer.nbytes + buffer.padding, ALIGNMENT) + GUARD_BYTES
        self.before = np.tile(np.roll(FILLER, attempt), end // FILLER.size + 1)[:end]
        for index, buffer in enumerate(layout.buffers):
            if buffer.initial is not None:
                self.part(self.before, index)[:] = buffer.initial
            elif buffer.expected is not None:
                # No byte starts out right, so that a missing store can never pass.
                wrong = flat_bytes(np.ma.getdata(buffer.expected)) ^ np.uint8(0xFF - attempt)
                self.part(self.before, index)[:] = wrong
        self.pointers = self._store_tables()

    def _store_tables(self) -> tuple[int, ...]:
        """Stores tensor lists with offsets in place of addresses. Returns where the offsets are."""
        places: list[int] = []
        moved = dict(self.layout.tables([offset + 1 for offset in self.offsets]))
        for index, table in self.layout.tables(self.offsets):
            self.part(self.before, index)[:] = np.frombuffer(table, U8)
            words = np.flatnonzero(np.frombuffer(table, U64) != np.frombuffer(moved[index], U64))
            places += (self.offsets[index] + U64.itemsize * words).tolist()
        return tuple(places)

    def part(self, memory: Array, index: int) -> Array:
        return memory[self.offsets[index] :][: self.layout.buffers[index].nbytes]

    def request(self, library: Path, cores: int) -> Request:
        arguments = [
            None if each.buffer is None else self.offsets[each.buffer]
            for each in self.layout.arguments
        ]
        return Request(library, cores, self.before.tobytes(), tuple(arguments), self.pointers)

    def outputs(self, memory: Array) -> list[Array]:
        buffers = enumerate(self.layout.buffers)
        return [self.part(memory, i) for i, buffer in buffers if buffer.expected is not None]

    def changed_input(self, after: Array) -> tuple[Buffer, int] | None:
        """The first byte that changed in a buffer that the kernel may only read."""
        for index, buffer in enumerate(self.layout.buffers):
            if buffer.read_only and buffer.initial is not None:
                changed = self.part(after, index) != buffer.initial
                if changed.any():
                    return buffer, int(changed.argmax())
        return None

    def stray(self, after: Array) -> tuple[Buffer, int] | None:
        """The first byte of a guard band that was overwritten, counted from the nearest buffer."""
        changed = after != self.before
        for offset, buffer in zip(self.offsets, self.layout.buffers, strict=True):
            changed[offset : offset + buffer.nbytes + buffer.padding] = False
        if not changed.any():
            return None
        at = int(changed.argmax())
        offset, buffer = min(
            zip(self.offsets, self.layout.buffers, strict=True),
            key=lambda placed: max(placed[0] - at, at - placed[0] - placed[1].nbytes),
        )
        return buffer, at - offset
