import ascdiff


@ascdiff.kernel(
    source="k.cpp", entry="k", chip="910b", cases={"n": ascdiff.sizes(max_value=1_000_000)}
)
def endless_loop(data, n):
    x = data.tensor(n, "float32")
    return ascdiff.Launch(inputs=[x], expect=[x], tiling={"total": n})
