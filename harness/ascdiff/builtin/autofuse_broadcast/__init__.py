"""The spec of `autofuse-broadcast`."""

import numpy as np

import ascdiff
from ascdiff.builtin.autofuse_broadcast import defects, strategies
from ascdiff.builtin.autofuse_broadcast.tile import Tile
from ascdiff.builtin.tiles import Size, check_fits
from kernels_py.kernels import autofuse_broadcast as port

ORIGINAL = ascdiff.Original(
    "https://gitcode.com/cann/graph-autofusion",
    "graph-autofusion/autofuse/ascendc/api/broadcast.h",
    # These differ only in layout.
    mirrored=[
        "5741d2d314c7f56b8483f6a4b1ec90656c7d158eb5fbf659430633f082ba69aa",
        "8e0dbae5dcfeba62978f51066b47abd01c51c95e579fb06089b4315bcddd9ae8",
    ],
)


@ascdiff.kernel(
    name="autofuse-broadcast",
    chip="910b",
    source="entry.cpp",
    include=["companions"],
    originals=[ORIGINAL],
    auto_sync=False,
    port=port.autofuse_broadcast,
    cases=strategies.GENERATED,
    wide=strategies.ACCEPTED,
    known=defects.KNOWN,
)
def autofuse_broadcast(
    data: ascdiff.Data,
    dtype: str,
    src: list[Size],
    dst: list[Size],
    stride: Size = 1,
    tmp_bytes: Size | None = None,
) -> ascdiff.Launch:
    """The Broadcast of one tile that graph-autofusion's generated kernels call."""
    tile = Tile.of(dtype, src, dst, stride, tmp_bytes)
    if not 2 <= len(src) == len(dst) <= 4:
        raise ascdiff.InvalidCase(f"src {src} and dst {dst} need the same rank, from 2 to 4")
    if any(before not in (1, after) for before, after in zip(src, dst, strict=True)):
        raise ascdiff.InvalidCase(f"src {src} does not broadcast to dst {dst}")
    if stride > 1 and (src[-1] > 1 or (len(dst) > 2 and dst[-1] == 1)):
        raise ascdiff.InvalidCase(f"a stride needs a last axis that grows, unlike {src} to {dst}")
    check_fits(tile.ub_bytes)

    # The padding holds data too, so a kernel that reads it gives a wrong output.
    x = data.tensor((*src, stride), tile.dtype)
    y = np.broadcast_to(x[..., 0], dst)
    past_rank = [0] * (4 - len(dst))
    return ascdiff.Launch(
        inputs={"src": x},
        expect={"dst": y},
        tiling={
            "elementType": port.ELEMENT_TYPES.index(tile.dtype),
            "srcShape": src + past_rank,
            "dstShape": dst + past_rank,
            "stride": stride,
            "srcCount": x.size,
            "dstCount": y.size,
            "scratchBytes": tile.scratch,
        },
        compare="bits",
        reach="real" if tile.is_real else "wide",
    )
