from hypothesis import strategies as st

import ascdiff

VARIANTS = ["faulty", "clean"]


@ascdiff.kernel(
    source="op_kernel/library_auto_sync.cpp",
    chip="910b",
    cases={"variant": st.sampled_from(VARIANTS)},
)
def library_auto_sync(data, variant):
    tiling = {"variant": VARIANTS.index(variant)}
    x = data.tensor(64, "int32", low=1, high=99)
    return ascdiff.Launch(inputs=[x], expect=[2 * (x + 1)], tiling=tiling)
