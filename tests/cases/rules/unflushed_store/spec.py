import numpy as np
from hypothesis import strategies as st

import ascdiff

VARIANTS = ["faulty", "clean"]


@ascdiff.kernel(
    source="unflushed_store.cpp", chip=["910b", "950"], cases={"variant": st.sampled_from(VARIANTS)}
)
def unflushed_store(data, variant):
    tiling = {"variant": VARIANTS.index(variant)}
    y = np.repeat(np.arange(4, dtype=np.int32), 16)
    return ascdiff.Launch(inputs=[], expect=[y], tiling=tiling, cores=4, workspace=256)
