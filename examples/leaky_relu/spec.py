import numpy as np
from hypothesis import strategies as st

import ascdiff


@ascdiff.kernel(
    source="leaky_relu.cpp",
    chip="950",
    cases={
        "n": ascdiff.sizes(max_value=20_000, tiles=[4096]),
        "slope": st.sampled_from([0.01, 0.2, 0.0, -1.0]),
        "cores": st.integers(1, 64),
    },
)
def leaky_relu(data, n, slope, cores):
    x = data.tensor(n, "float32")
    return ascdiff.Launch(
        inputs={"x": x},
        expect={"y": np.where(x > 0, x, x * np.float32(slope))},
        tiling={"total": n, "slope": slope},
        cores=cores,
    )
