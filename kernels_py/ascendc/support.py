"""The element types that each call takes on each chip, and how closely its result is known.

The `range` check and the table in docs/api.md both read this.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from kernels_py.checks import ranges
from kernels_py.core.aicore import Core
from kernels_py.core.chips import ASCEND_910B, ASCEND_950, Chip
from kernels_py.core.dtypes import DType


class Support(NamedTuple):
    dtypes: Mapping[Chip, Collection[DType]]
    inexact: str = ""
    """How the hardware's result may differ from the emulator's. Empty if it may not."""

    def require(self, core: Core, dtype: DType) -> None:
        if dtype not in (supported := self.dtypes[core.chip]):
            raise ranges.wrong_dtype(core, dtype, supported)


SUPPORT: dict[str, Support] = {}


def supports(
    *names: str, on_910b: Collection[DType] = (), on_950: Collection[DType] = (), inexact: str = ""
) -> Support:
    support = Support({ASCEND_910B: frozenset(on_910b), ASCEND_950: frozenset(on_950)}, inexact)
    SUPPORT.update(dict.fromkeys(names, support))
    return support
