"""The spec of `broadcast-to`."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field, NonNegativeInt

import ascdiff
from ascdiff.builtin.broadcast_to import defects, strategies
from ascdiff.builtin.broadcast_to.plan import CACHE_LINE, SMALLEST_UB, UB_BYTES, Plan
from kernels_py.kernels.broadcast_to import port, tiling

ORIGINAL = ascdiff.Original(
    "https://gitcode.com/cann/ops-math",
    "ops-math/conversion/broadcast_to/op_kernel/arch35/broadcast_to_with_ub.h",
    # These differ only in comments, layout and the name of the register namespace.
    mirrored=[
        "caaa6ee73855a4e5e30c2de40f06c3582cda3df9fbccecc9770b82d4ea858eb0",
        "48b0c4b336886b89f3dd3aa01633baeea0526e18970366cd513d59555c5360d9",
    ],
)


@ascdiff.kernel(
    name="broadcast-to",
    chip="950",
    source="entry.cpp",
    include=["companions"],
    originals=[ORIGINAL],
    source_include=["opbase/include/op_common"],
    auto_sync=False,
    port=port.broadcast_to,
    cases=strategies.sent,
    wide=strategies.accepted,
    tilings=strategies.TILINGS,
    known=defects.KNOWN,
)
def broadcast_to(
    data: ascdiff.Data,
    dtype: str,
    src: list[NonNegativeInt],
    dst: list[NonNegativeInt],
    cores: Annotated[int, Field(ge=1, le=1024)] = 64,
    ub_bytes: Annotated[int, Field(ge=SMALLEST_UB, le=UB_BYTES)] = UB_BYTES,
    cache_line: Literal[128, 256, 512] = CACHE_LINE,
    tile: bool = False,
) -> ascdiff.Launch:
    """The kernel of BroadcastTo, Expand and Tile that broadcasts in the Unified Buffer."""
    plan = Plan.of(dtype, src, dst, cores, ub_bytes, cache_line, tile)
    data.reserve(dst, plan.dtype)
    x = data.tensor(src, plan.dtype)
    if tile:
        before = [*[1] * (len(dst) - len(src)), *src]
        y = np.tile(x, [after // size for after, size in zip(dst, before, strict=True)])
    else:
        y = np.broadcast_to(x, dst)
    return ascdiff.Launch(
        inputs={"x": x},
        expect={"y": y},
        tiling=plan.tiling | {"elementType": tiling.element_type(plan.dtype)},
        cores=tiling.cores_used(plan.tiling),
        compare="bits",
        reach=plan.reach,
    )
