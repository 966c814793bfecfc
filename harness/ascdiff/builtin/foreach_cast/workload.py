"""A case, in the terms of ForeachCopy's tiling."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import ascdiff
from ascdiff.builtin.elements import element_type
from ascdiff.spec.launch import Case, Reach
from kernels_py.core.chips import BLOCK, CHIPS, Chip
from kernels_py.core.dtypes import BF16, F16, F32, DType
from kernels_py.kernels.foreach_cast import tiling

CHUNK_UNIT = BLOCK // F16.itemsize
"""Every real chunk is a multiple of this many elements: whole blocks of either dtype."""
SMALLEST_UB = tiling.TILING_BYTES + BLOCK
_CALLS_PER_CHUNK = 17


class Workload(NamedTuple):
    chip: Chip
    dtype: DType
    out_dtype: DType
    sizes: Sequence[int]
    cores: int
    ub_bytes: int

    @classmethod
    def of(
        cls,
        chip: str,
        dtype: str,
        out_dtype: str,
        sizes: Sequence[int],
        cores: int,
        ub_bytes: int | None = None,
    ) -> "Workload":
        before, after = (element_type(name, (F32, F16, BF16)) for name in (dtype, out_dtype))
        if (before, after) not in tiling.KEYS:
            raise ascdiff.InvalidCase(
                f"the kernel converts float32 to or from a 16-bit float, not {before} to {after}"
            )
        part = CHIPS[chip]
        if ub_bytes is None:
            ub_bytes = part.tiling_ub_bytes
        elif not SMALLEST_UB <= ub_bytes <= part.ub_bytes:
            raise ascdiff.InvalidCase(
                f"ub_bytes is from {SMALLEST_UB:,} to {part.ub_bytes:,} on the {chip}, "
                f"not {ub_bytes:,}"
            )
        return cls(part, before, after, sizes, cores, ub_bytes)

    @classmethod
    def of_case(cls, case: Case) -> "Workload":
        return cls.of(**{name: case[name] for name in case.keys() - {"seed"}})

    @property
    def chunk(self) -> int:
        return tiling.chunk_elements(self.ub_bytes)

    @property
    def cores_used(self) -> int:
        return tiling.cores_used(sum(self.sizes), self.dtype.itemsize, self.cores)

    @property
    def is_whole_blocks(self) -> bool:
        return sum(self.sizes) * self.dtype.itemsize % BLOCK == 0

    @property
    def reach(self) -> Reach:
        if self.chunk % CHUNK_UNIT or self.cores > max(self.chip.core_counts):
            return "wide"
        return "real" if self.ub_bytes == self.chip.tiling_ub_bytes else "scaled"

    @property
    def longest_stretch(self) -> int:
        # A corrupt tiling can give a core more elements than any tensor has.
        return min(max(self.stretches()), max(self.sizes))

    @property
    def calls(self) -> int:
        """At most how many API calls a launch makes."""
        chunks = sum(self.sizes) // self.chunk + len(self.sizes) + 2 * self.cores_used
        return _CALLS_PER_CHUNK * chunks

    def tiling(self) -> dict[str, Any]:
        return tiling.tile(self.sizes, self.dtype.itemsize, self.cores, self.ub_bytes)

    def stretches(self) -> Iterator[int]:
        """The elements that each core takes from each of its tensors."""
        fields = self.tiling()
        for core in range(self.cores_used):
            for _, start, stop in tiling.stretches(fields, core):
                yield stop - start
