import numpy as np
from hypothesis import strategies as st

import ascdiff


@ascdiff.kernel(
    source="column_sum.cpp",
    chip="910b",
    auto_sync=False,
    cases={
        "rows": st.integers(1, 200),
        "cols": ascdiff.sizes(max_value=4096),
        "cores": st.integers(1, 48),
    },
)
def column_sum(data, rows, cols, cores):
    # With no negative term nothing cancels, so each addition errs by at most 2**-24 of the sum.
    x = data.tensor((rows, cols), "float32", low=0, high=1000)
    return ascdiff.Launch(
        inputs={"x": x},
        expect={"y": x.sum(axis=0, dtype=np.float64).astype(np.float32)},
        tiling={"rows": rows, "cols": cols},
        cores=cores,
        workspace=cores * cols * x.itemsize,
        compare=ascdiff.Tolerance(rtol=(rows + 1) * 2**-24),
    )
