"""`Launch(args=...)`, as far as it needs no compiler."""

import numpy as np
import pytest

import ascdiff
from ascdiff.backends.base import Options
from ascdiff.backends.npu.recordings import launch_hash
from ascdiff.backends.port import PortBackend
from ascdiff.case.job import prepare
from ascdiff.common.errors import BadInput, SpecError
from kernels_py import ascendc as api

X = np.arange(8, dtype="float32")
Y = ascdiff.Output(X * 3 + 1)


def scale(y, factor, x, plan, variant):
    tile = api.PlaceTensor(0, 32).viewed(X.dtype)
    api.DataCopy(tile, api.GlobalTensor.at(x, X.dtype), 8)
    api.PipeBarrier("PIPE_ALL")
    api.Muls(tile, tile, factor, 8)
    api.Adds(tile, tile, plan["bias"], 8)
    api.PipeBarrier("PIPE_ALL")
    api.DataCopy(api.GlobalTensor.at(y, X.dtype), tile, 8)


def job_of(launch):
    return prepare(ascdiff.kernel(name="k", chip="910b", cases={}, port=scale)(launch), {})


def with_args(*args):
    return job_of(lambda data: ascdiff.Launch(args=args))


def test_a_port_gets_the_values_as_they_are_and_names_the_buffers():
    backend = PortBackend(Options())
    assert backend.run(with_args(Y, 3, X, {"bias": 1}), [], False).findings == []
    [finding] = backend.run(with_args(Y, 3, X, {"bias": 0}), [], False).findings
    assert (finding.buffer, finding.inputs) == ("y", ["x[0] = 0.0"])
    with pytest.raises(SpecError, match=r"passes 3 arguments .* \(y, factor, x, plan, variant\)$"):
        backend.run(with_args(Y, 3, X), [], False)


def test_values_and_their_order_are_part_of_a_cases_identity():
    different = [
        (Y, 3, X, {"bias": 1}),
        (Y, 4, X, {"bias": 1}),
        (Y, 3, X, {"bias": 2}),
        (Y, 3, X, {"bias": [np.float32("nan")]}),
        (Y, 3, X, b"\x01"),
        (Y, X, 3, {"bias": 1}),
        (Y, None, X, {"bias": 1}),
    ]
    jobs = [with_args(*each) for each in different]
    assert len({job.digest for job in jobs}) == len(set(map(launch_hash, jobs))) == len(jobs)
    assert (
        with_args(Y, 3, {"a": [1], "b": 0.5}).digest
        == with_args(Y, np.uint8(3), {"b": np.float16(0.5), "a": np.ones(1, int)}).digest
    )


def test_the_operator_convention_keeps_the_identity_that_old_files_hold():
    job = job_of(lambda data: ascdiff.Launch(inputs=[X], expect=[Y], tiling={"n": 8}, workspace=4))
    assert (job.digest, launch_hash(job)[:16]) == ("ef0994b1efd0d40a", "4d4fdffc8bf8e2d3")


def test_an_output_that_is_not_passed_takes_no_parameter():
    layout = with_args(ascdiff.Output(X + 1, in_place=2, passed=False), 5, X).layout
    assert [each.role for each in layout.arguments] == ["scalar", "tensor"]
    assert [(each.read_only, each.expected[0]) for each in layout.buffers] == [(False, 1)]


@pytest.mark.parametrize(
    ("launch", "message"),
    [
        (lambda: {"args": [X, X]}, "`args` has no ascdiff.Output"),
        (lambda: {"args": {"y": Y}}, "args is a list"),
        (lambda: {"args": [Y], "tiling": {"n": 1}}, "does not go with"),
        (lambda: {"args": [Y, "8"]}, "argument 1 must be an array, .* not str"),
        (lambda: {"args": [Y, [1, 2]]}, r"argument 1\[0\] must be a numpy array"),
        (lambda: {"args": [Y, ascdiff.Workspace(-1)]}, "cannot have -1 bytes"),
        (lambda: {"args": [ascdiff.Output(X, in_place=1), 5]}, "input 1, which is not there"),
        (lambda: {"args": [ascdiff.Output(X, in_place="x"), X]}, "a position in `args`"),
    ],
)
def test_a_mistake_in_args_is_named(launch, message):
    with pytest.raises(BadInput, match=message):
        job_of(lambda data: ascdiff.Launch(**launch()))


def test_a_big_endian_array_gives_the_same_bytes():
    def given(x):
        return job_of(lambda data: ascdiff.Launch(args=[Y, x])).digest

    assert given(X.astype(">f4")) == given(X)
