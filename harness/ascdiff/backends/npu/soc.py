"""Which chip a card is, from the name that ACL gives it."""

import re

from ascdiff.common.errors import Unavailable
from kernels_py.core.chips import ASCEND_910B, ASCEND_950, Chip

# A bare "Ascend910B" is the first 910, a different architecture. A3 runs the same code as A2.
FAMILIES = {
    r"Ascend910B\d|Ascend910_93": ASCEND_910B,
    r"Ascend950|Ascend350_|Ascend910_95": ASCEND_950,
}


def chip_of(soc: str) -> Chip:
    for pattern, chip in FAMILIES.items():
        if re.match(pattern, soc):
            return chip
    raise Unavailable(f"the card is an {soc!r}; only A2 (910B1 to B4), A3 and 950 are supported")
