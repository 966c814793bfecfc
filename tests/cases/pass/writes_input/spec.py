from hypothesis import strategies as st

import ascdiff

VARIANTS = ["faulty", "clean"]


@ascdiff.kernel(
    source="writes_input.cpp", chip=["910b", "950"], cases={"variant": st.sampled_from(VARIANTS)}
)
def writes_input(data, variant):
    tiling = {"variant": VARIANTS.index(variant)}
    x = data.tensor(64, "int32", low=1, high=99)
    return ascdiff.Launch(inputs=[x], expect=[2 * x], tiling=tiling)
