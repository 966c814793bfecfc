"""The spec of `atvc-broadcast`."""

import numpy as np

import ascdiff
from ascdiff.builtin.atvc_broadcast import defects, strategies
from ascdiff.builtin.atvc_broadcast.tile import Tile
from ascdiff.builtin.tiles import Offset, Size, check_fits
from kernels_py.kernels import atvc_broadcast as port

ORIGINAL = ascdiff.Original(
    "https://gitcode.com/cann/atvc",
    "atvc/include/broadcast/kernel/broadcast_compute.h",
    # These differ only in the final newline.
    mirrored=[
        "e78ab1b51e43a17acdc0322d23d3470af54255ffab518e351db1508716d87975",
        "4444f644602a9860b71f18276822a1e9d03b3c59315819763da08e6e88f49d3f",
    ],
)


@ascdiff.kernel(
    name="atvc-broadcast",
    chip="910b",
    source="entry.cpp",
    include=["companions"],
    originals=[ORIGINAL],
    source_include=["atvc/include"],
    port=port.atvc_broadcast,
    cases=strategies.TILED,
    wide=strategies.ACCEPTED,
    known=defects.KNOWN,
)
def atvc_broadcast(
    data: ascdiff.Data,
    dtype: str,
    src: list[Size],
    dst: list[Size],
    offset: Offset = 0,
) -> ascdiff.Launch:
    """The broadcast of one tile in ATVC's Broadcast template."""
    tile = Tile.of(dtype, src, dst, offset)
    check_fits(tile.ub_bytes)
    x = data.tensor(offset + tile.kept, tile.dtype)
    return ascdiff.Launch(
        inputs={"src": x},
        expect={"dst": np.broadcast_to(x[offset:].reshape(src), dst)},
        tiling={
            "elementType": port.ELEMENT_TYPES.index(tile.dtype),
            "patternID": int(tile.pattern),
            "dimA": tile.kept,
            "dimB": tile.copies,
            "inputOffset": offset,
        },
        compare="bits",
        # Enough even for a routine that works row by row. It ends a hang sooner than the default.
        step_budget=1000 + 8 * dst[0],
        reach="real" if tile.is_real else "wide",
    )
