"""`ascdiff.Platform`, and the names of chips."""

from dataclasses import dataclass

from kernels_py.core.chips import Chip


@dataclass(frozen=True)
class Platform:
    """What cases are drawn for: any part of one chip, or the card in this machine."""

    chip: Chip
    core_counts: tuple[int, ...]


def chip_name(typed: object) -> str:
    """Users also write `910B`, `Ascend910B` and the number 950."""
    return str(typed).strip().lower().removeprefix("ascend")
