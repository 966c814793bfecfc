from hypothesis import strategies as st

import ascdiff

VARIANTS = ["correct", "clean"]


@ascdiff.kernel(
    source="call_operator.cpp", chip=["910b", "950"], cases={"variant": st.sampled_from(VARIANTS)}
)
def call_operator(data, variant):
    tiling = {"variant": VARIANTS.index(variant)}
    x = data.tensor(8, "float32")
    return ascdiff.Launch(inputs=[x], expect=[x[:1]], tiling=tiling)
