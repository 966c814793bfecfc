"""The known defects of `concat_base.h`, each with the condition that trips it."""

import ascdiff
from ascdiff.builtin.concat.join import Join

KNOWN = (
    ascdiff.Known(
        name="rows-wrap-at-16-bits",
        summary="both routines count a tile's rows in 16 bits, and skip the rest",
        checks=["uninitialised"],
        when=lambda case: bool(Join.of_case(case).tiling["tileRows"] >= 2**16),
        reachable=False,
    ),
)
