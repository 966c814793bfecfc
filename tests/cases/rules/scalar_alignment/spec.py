import numpy as np
from hypothesis import strategies as st

import ascdiff

VARIANTS = ["faulty", "clean"]


@ascdiff.kernel(
    source="scalar_alignment.cpp",
    chip=["910b", "950"],
    cases={"variant": st.sampled_from(VARIANTS)},
)
def scalar_alignment(data, variant):
    tiling = {"variant": VARIANTS.index(variant)}
    return ascdiff.Launch(inputs=[], expect=[np.int32([7])], tiling=tiling, workspace=64)
