import torch
from hypothesis import strategies as st

import ascdiff

DTYPES = {"float16": torch.float16, "bfloat16": torch.bfloat16}


@ascdiff.kernel(
    source="blend.cpp",
    entry="blend<T>",
    chip="910b",
    cases={
        "n": ascdiff.sizes(max_value=20_000, tiles=[2048]),
        "dtype": st.sampled_from(list(DTYPES)),
        "weight": st.floats(0, 1, width=16),
        "cores": st.integers(1, 48),
    },
)
def blend(data, n, dtype, weight, cores):
    element = DTYPES[dtype]
    start = ascdiff.to_torch(data.tensor(n, element, low=-100, high=100))
    end = ascdiff.to_torch(data.tensor(n, element, low=-100, high=100))
    y = (start.float() + weight * (end.float() - start.float())).to(element)
    return ascdiff.Launch(
        args=[start, ascdiff.Output(y), end, weight, n], defines={"T": element}, cores=cores
    )
