import numpy as np
from hypothesis import strategies as st

import ascdiff

VARIANTS = ["faulty", "clean"]


@ascdiff.kernel(
    source="stale_read.cpp", chip=["910b", "950"], cases={"variant": st.sampled_from(VARIANTS)}
)
def stale_read(data, variant):
    tiling = {"variant": VARIANTS.index(variant)}
    return ascdiff.Launch(inputs=[], expect=[np.int32([10, 11])], tiling=tiling, workspace=64)
