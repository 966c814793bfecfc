"""Faults that AscendC kernels really had, each rebuilt in a small kernel of our own.

Each function declares two kernels: NAME has the fault, and NAME_mended does not. To try one:

    ascdiff fuzz tests/real_bugs/specs.py::narrow_gap --huge
"""

import numpy as np
from hypothesis import strategies as st

import ascdiff
from ascdiff import Launch, sizes


def twins(chip, mended=None, **cases):
    """`mended` replaces strategies, where the fault is on the host's side."""

    def declare(function):
        entry = function.__name__

        def twin(name, faulty, cases):
            return ascdiff.kernel(
                name=name,
                source=f"kernels/{entry}.cpp",
                chip=chip,
                cases=cases,
                defines={"FAULTY": faulty},
            )(function)

        globals()[f"{entry}_mended"] = twin(f"{entry}_mended", 0, cases | (mended or {}))
        return twin(entry, 1, cases)

    return declare


@twins("910b", rows=st.integers(1, 3), row_blocks=sizes(max_value=100_000))
def narrow_gap(data, rows, row_blocks):
    x = data.tensor((rows, 8 * row_blocks), "float32")
    return Launch(inputs=[x], expect=[x[:, :8]], tiling={"rows": rows, "rowBlocks": row_blocks})


# The large totals cannot be held, so only `--huge` runs them.
@twins("910b", cores=st.integers(1, 48), total=sizes() | st.integers(2**31 + 1, 2**34))
def wrapped_offset(data, cores, total):
    x = data.tensor(total, "int8")
    tiling = {"total": total, "share": -(-total // cores)}
    return Launch(inputs=[x], expect=[x], tiling=tiling, cores=cores)


@twins("910b", count=sizes(max_value=128))
def bytes_as_count(data, count):
    x = data.tensor(count, "int32")
    return Launch(inputs=[x], expect=[x.astype(np.int64)], tiling={"count": count})


@twins("910b", rows=st.integers(1, 40), cols=sizes(max_value=64))
def fixed_window(data, rows, cols):
    x = data.tensor((rows, cols), "float32")
    return Launch(inputs=[x], expect=[x], tiling={"rows": rows, "cols": cols})


@twins("950", total=sizes(max_value=100_000))
def untiled_buffer(data, total):
    x = data.tensor(total, "float32")
    return Launch(inputs=[x], expect=[x], tiling={"total": total})


@twins("950", cores=st.integers(1, 72), slots=st.just(64), mended={"slots": st.just(72)})
def small_workspace(data, cores, slots):
    x = data.tensor((cores, 8), "float32")
    return Launch(
        inputs=[x], expect=[x], tiling={"cores": cores}, cores=cores, workspace=32 * slots
    )


@twins("950", rows=st.integers(1, 40))
def absent_tail(data, rows):
    x = data.tensor((rows, 64), "int32", low=-1000, high=1000)
    return Launch(inputs=[x], expect=[x.sum(axis=0, dtype=np.int32)], tiling={"rows": rows})


@twins("910b", total=sizes(max_value=1000))
def empty_batch(data, total):
    x = data.tensor(total, "float32")
    return Launch(inputs=[x], expect=[x], tiling={"total": total})


@twins("910b", count=sizes(max_value=4096))
def whole_blocks(data, count):
    x = data.tensor(count, "float16")
    return Launch(inputs=[x], expect=[x], tiling={"count": count})


@twins("910b", rows=sizes(max_value=1000))
def padded_rows(data, rows):
    x = data.tensor((rows, 1), "float32")
    return Launch(inputs=[x], expect=[x.repeat(8, axis=1)], tiling={"rows": rows})


@twins("910b", rows=st.integers(1, 20), cols=sizes(max_value=4096))
def reused_output(data, rows, cols):
    y = np.indices((rows, cols), np.int32)[0]
    return Launch(inputs=[], expect=[y], tiling={"rows": rows, "cols": cols})


@twins("950", total=sizes(max_value=4096))
def unpaired_flag(data, total):
    x = data.tensor(total, "float32")
    return Launch(inputs=[x], expect=[x], tiling={"total": total})


@twins("950", count=sizes(max_value=64))
def nan_comparison(data, count):
    x, grad = data.tensor(count, "float32"), data.tensor(count, "float32")
    return Launch(inputs=[x, grad], expect=[np.where(x <= 0, 0, grad)], tiling={"count": count})
