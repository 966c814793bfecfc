"""The known defects of BroadcastToUb and its tiling, each with the condition that trips it."""

import ascdiff
from ascdiff.builtin.broadcast_to.plan import Plan

KNOWN = (
    ascdiff.Known(
        name="zero-loop-unit",
        summary="a row fits the buffer only before it is padded, so the kernel divides by zero",
        checks=["crash"],
        when=lambda case: bool(Plan.of_case(case).tiling["uLpUnit"] == 0),
    ),
)
