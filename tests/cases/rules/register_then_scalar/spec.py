import numpy as np
from hypothesis import strategies as st

import ascdiff

VARIANTS = ["faulty", "clean"]


@ascdiff.kernel(
    source="register_then_scalar.cpp", chip="950", cases={"variant": st.sampled_from(VARIANTS)}
)
def register_then_scalar(data, variant):
    tiling = {"variant": VARIANTS.index(variant)}
    return ascdiff.Launch(inputs=[], expect=[np.int32([7])], tiling=tiling)
