from hypothesis import strategies as st

import ascdiff

whole_blocks = ascdiff.Known(
    name="whole-blocks",
    summary="the last block is copied whole",
    checks=["bounds"],
    when=lambda case: case["n"] % 8 != 0,
)
ragged = st.integers(1, 2000).filter(lambda n: n % 8)


@ascdiff.kernel(source="k.cpp", entry="k", chip="910b", cases={"n": ragged}, known=[whole_blocks])
def known_overrun(data, n):
    x = data.tensor(n, "float32", low=1, high=9)
    return ascdiff.Launch(inputs=[x], expect=[2 * x], tiling={"total": n})
