"""The spec of `concat`."""

from typing import Annotated

import numpy as np
from pydantic import Field, PositiveInt

import ascdiff
from ascdiff.builtin.concat import defects, strategies
from ascdiff.builtin.concat.join import Join
from kernels_py.kernels.concat import port, tiling

ORIGINAL = ascdiff.Original(
    "https://gitcode.com/cann/ops-math",
    "ops-math/conversion/concat/op_kernel/arch35/concat_base.h",
    # These differ in comments and layout, in the name of the register namespace, and in where the
    # tiling keeps its two lists. The entry offers both places.
    mirrored=[
        "0647eda11cd69b0613d823ccfb770a0cba9c83cd5fc2e04d0c6d0038db3197e2",
        "291d752c46a080803bfd1e484ddf8d602b00f6b2945e8026cb6a623d8ec5bcf0",
    ],
)


@ascdiff.kernel(
    name="concat",
    chip="950",
    source="entry.cpp",
    originals=[ORIGINAL],
    source_include=["opbase/include/op_common"],
    auto_sync=False,
    port=port.concat,
    cases=strategies.SENT,
    wide=strategies.ACCEPTED,
    known=defects.KNOWN,
)
def concat(
    data: ascdiff.Data,
    dtype: str,
    rows: PositiveInt,
    cols: Annotated[list[PositiveInt], Field(min_length=1, max_length=tiling.MAX_INPUTS)],
    strides: list[PositiveInt] | None = None,
    copy_only: bool = False,
    pitch: PositiveInt | None = None,
    tile_rows: PositiveInt | None = None,
) -> ascdiff.Launch:
    """The routines with which Concat lays unaligned inputs side by side in the Unified Buffer."""
    join = Join.of(dtype, rows, cols, strides, copy_only, pitch, tile_rows)
    data.reserve((rows, sum(cols)), join.dtype)
    # The gaps between rows hold data too, so a kernel that reads them gives a wrong output.
    padded = [data.tensor((rows, stride), join.dtype) for stride in strides or cols]
    inputs = [tensor[:, :width] for tensor, width in zip(padded, cols, strict=True)]
    if strides:
        stored = [
            tensor.reshape(1, -1)[:, : (rows - 1) * stride + width]
            for tensor, stride, width in zip(padded, strides, cols, strict=True)
        ]
    return ascdiff.Launch(
        inputs={"x": stored if strides else inputs},
        expect={"y": np.concatenate(inputs, axis=1)},
        tiling=join.tiling,
        compare="bits",
        reach="real" if join.is_real else "wide",
    )
