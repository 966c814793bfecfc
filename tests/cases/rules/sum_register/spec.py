import numpy as np
from hypothesis import strategies as st

import ascdiff

VARIANTS = ["correct", "clean"]


@ascdiff.kernel(
    source="sum_register.cpp", chip=["910b", "950"], cases={"variant": st.sampled_from(VARIANTS)}
)
def sum_register(data, variant):
    tiling = {"variant": VARIANTS.index(variant)}
    x = data.tensor(64, "int32", low=1, high=9).astype(np.float32)
    return ascdiff.Launch(inputs=[x], expect=[x.sum(keepdims=True)], tiling=tiling)
