"""The chips that are emulated, and the sizes that they share."""

from dataclasses import dataclass

BLOCK = 32
"""Bytes in a data block, the unit of Unified Buffer addresses and strides."""
REPEAT = 256
"""Bytes that one repeat of a vector call handles, and the width of a register."""
BLOCKS_PER_REPEAT = REPEAT // BLOCK
"""Also the repeat stride of a contiguous operand."""
MAX_REPEATS = 255


@dataclass(frozen=True, eq=False, slots=True)
class Chip:
    name: str
    ub_bytes: int
    """What a kernel may allocate."""
    physical_ub_bytes: int
    tiling_ub_bytes: int
    """What the platform reports to a host tiling."""
    core_counts: tuple[int, ...]
    """The vector cores of the parts that are sold."""
    has_registers: bool
    """Register chips also order vector calls in hardware, and keep queues without flags."""


ASCEND_910B = Chip("910b", 196_608, 196_608, 196_352, (40, 48), has_registers=False)
ASCEND_950 = Chip("950", 253_952, 262_144, 253_952, (8, 16, 56, 64, 72), has_registers=True)
CHIPS = {chip.name: chip for chip in (ASCEND_910B, ASCEND_950)}
