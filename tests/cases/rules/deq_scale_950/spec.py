import numpy as np
from hypothesis import strategies as st

import ascdiff

VARIANTS = ["correct", "clean"]


@ascdiff.kernel(
    source="deq_scale_950.cpp", chip="950", cases={"variant": st.sampled_from(VARIANTS)}
)
def deq_scale_950(data, variant):
    tiling = {"variant": VARIANTS.index(variant)}
    return ascdiff.Launch(inputs=[], expect=[np.full(64, 7, np.float16)], tiling=tiling)
