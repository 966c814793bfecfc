"""`ascdiff.Platform`."""

from dataclasses import dataclass

from kernels_py.core.chips import Chip


@dataclass(frozen=True)
class Platform:
    """What cases are drawn for: any part of one chip, or the card in this machine."""

    chip: Chip
    core_counts: tuple[int, ...]
