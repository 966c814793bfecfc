from hypothesis import strategies as st

import ascdiff

margins = st.integers(0, 40)


@ascdiff.kernel(
    source="crop.cpp",
    chip=["910b", "950"],
    cases={
        "dtype": st.sampled_from(["float32", "float16", "int8"]),
        "height": ascdiff.sizes(max_value=1100),
        "width": ascdiff.sizes(max_value=600),
        "top": margins,
        "left": margins,
        "right": margins,
        "cores": st.integers(1, 8),
    },
)
def crop(data, dtype, height, width, top, left, right, cores):
    cols = left + width + right
    x = data.tensor((top + height, cols), dtype)
    return ascdiff.Launch(
        inputs={"x": x},
        expect={"y": x[top:, left : left + width]},
        tiling={"cols": cols, "top": top, "left": left, "height": height, "width": width},
        cores=cores,
        compare="bits",
    )
