from hypothesis import strategies as st

import ascdiff


@ascdiff.kernel(
    source="add.cpp",
    entry="add",
    chip="910b",
    cases={"n": ascdiff.sizes(max_value=100_000), "cores": st.integers(1, 48)},
)
def add(data, n, cores):
    x, y = data.tensor(n, "float32"), data.tensor(n, "float32")
    return ascdiff.Launch(inputs=[x, y], expect=[x + y], tiling={"total": n}, cores=cores)
