import ascdiff

SHARED = {
    "source": "k.cpp",
    "entry": "k",
    "chip": "910b",
    "cases": {"n": ascdiff.sizes(1024, 100_000)},
}


@ascdiff.kernel(**SHARED, defines={"REDUCE": "ReduceMax"})
def maximum(data, n):
    x = data.tensor(n, "float32")
    return ascdiff.Launch(inputs=[x], expect=[x.max(keepdims=True)], tiling={"total": n})


@ascdiff.kernel(**SHARED, defines={"REDUCE": "ReduceMax"})
def ranged_maximum(data, n):
    x = data.tensor(n, "float32", low=-1, high=1)
    return ascdiff.Launch(inputs=[x], expect=[x.max(keepdims=True)], tiling={"total": n})


@ascdiff.kernel(**SHARED, defines={"REDUCE": "ReduceSum"})
def total(data, n):
    x = data.tensor(n, "float32")
    y = x.sum(dtype="float64", keepdims=True).astype("float32")
    return ascdiff.Launch(
        inputs=[x], expect=[y], tiling={"total": n}, compare=ascdiff.Tolerance(rtol=1e-3)
    )
