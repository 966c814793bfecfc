"""The element types that each call takes on each chip, and how closely its result is known.

The `range` check and the table in docs/api.md both read this.
"""

from collections.abc import Collection
from typing import NamedTuple

from kernels_py.core.aicore import Core
from kernels_py.core.checks import ranges
from kernels_py.core.dtypes import DType


class Support(NamedTuple):
    on_910b: Collection[DType]
    on_950: Collection[DType]
    inexact: str = ""
    """How the hardware's result may differ from the emulator's. Empty if it may not."""

    def require(self, core: Core, dtype: DType) -> None:
        if dtype not in (self.on_950 if core.chip.has_registers else self.on_910b):
            ranges.require_dtype(core, dtype, self.on_910b, self.on_950)


SUPPORT: dict[str, Support] = {}


def supports(
    *names: str, on_910b: Collection[DType] = (), on_950: Collection[DType] = (), inexact: str = ""
) -> Support:
    support = Support(frozenset(on_910b), frozenset(on_950), inexact)
    SUPPORT.update(dict.fromkeys(names, support))
    return support
