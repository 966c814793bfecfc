"""The spec of `foreach-cast`."""

from itertools import accumulate, pairwise
from typing import Annotated

from pydantic import Field, NonNegativeInt

import ascdiff
from ascdiff.builtin.foreach_cast import defects, strategies
from ascdiff.builtin.foreach_cast.workload import Workload
from kernels_py.kernels.foreach_cast import port, tiling

ORIGINAL = ascdiff.Original(
    "https://gitcode.com/cann/ops-nn",
    "ops-nn/foreach/foreach_copy/op_kernel/foreach_cast.h",
    # These differ only in comments and layout.
    mirrored=[
        "d71c8a25376e2ab4167116b0d90ea31b0fe862d3dac58aeae2b2769ca651130e",
        "e5605dafcb5c79700fa29a60f2e0e8e29a9fa2466406ba34ecf2dc020bcf5817",
    ],
)


@ascdiff.kernel(
    name="foreach-cast",
    chip=["910b", "950"],
    source="entry.cpp",
    originals=[ORIGINAL],
    auto_sync=False,
    port=port.foreach_cast,
    cases=strategies.sent,
    wide=strategies.accepted,
    tilings=strategies.TILINGS,
    known=defects.KNOWN,
)
def foreach_cast(
    data: ascdiff.Data,
    chip: str,
    dtype: str,
    out_dtype: str,
    sizes: Annotated[list[NonNegativeInt], Field(min_length=1, max_length=tiling.MAX_TENSORS)],
    cores: Annotated[int, Field(ge=1, le=1024)] = 48,
    ub_bytes: int | None = None,
) -> ascdiff.Launch:
    """ForeachCopy's conversion of a list of tensors between float32 and a 16-bit float."""
    work = Workload.of(chip, dtype, out_dtype, sizes, cores, ub_bytes)
    data.reserve(sum(sizes), work.out_dtype)
    x = data.tensor(sum(sizes), work.dtype)
    y = x.astype(work.out_dtype)
    parts = [slice(*ends) for ends in pairwise(accumulate(sizes, initial=0))]
    return ascdiff.Launch(
        inputs={"x": [x[part] for part in parts]},
        expect={"y": [y[part] for part in parts]},
        tiling=work.tiling() | {"tilingKey": tiling.KEYS[work.dtype, work.out_dtype]},
        cores=work.cores_used,
        step_budget=10 * work.calls + 1000,
        reach=work.reach,
    )
