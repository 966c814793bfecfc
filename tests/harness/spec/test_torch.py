"""torch's tensors and dtypes in a spec. Its import is slow, so only a fixture makes it."""

import subprocess
import sys

import numpy as np
import pytest

import ascdiff
from ascdiff.backends.base import Options
from ascdiff.backends.npu.recordings import launch_hash
from ascdiff.case.job import prepare
from ascdiff.common.errors import BadInput
from ascdiff.cpp.recipe import macros_of, recipe_of
from ascdiff.run.runner import Runner
from ascdiff.spec.data import Data
from kernels_py.core.dtypes import BF16, DTYPES


@pytest.fixture(scope="module")
def torch():
    return pytest.importorskip("torch")


def kernel_of(function, **settings):
    declare = ascdiff.kernel(name="k", chip="910b", cases={}, port=lambda *_: None, **settings)
    return declare(function)


def facts(function, **settings):
    """All that a back end gets of a launch."""
    job = prepare(kernel_of(function, **settings), {})
    expected = [
        (b.expected.dtype, b.expected.shape, b.expected.tobytes()) for b in job.layout.outputs
    ]
    return launch_hash(job), expected, macros_of(recipe_of(job), list("abcdefgh"))


@pytest.mark.parametrize("name", DTYPES)
def test_data_keeps_its_bits_on_the_way_to_torch_and_back(torch, name):
    array = Data(0).tensor((20, 30), getattr(torch, name))
    assert array.tobytes() == Data(0).tensor((20, 30), name).tobytes()
    tensor = ascdiff.to_torch(array.T)
    assert (tensor.dtype, tensor.shape) == (getattr(torch, name), (30, 20))
    with np.errstate(invalid="ignore"):
        np.testing.assert_array_equal(tensor.double().numpy(), array.T.astype("float64"))
    assert facts(lambda data: ascdiff.Launch(inputs=[tensor.T], expect=[tensor.T])) == facts(
        lambda data: ascdiff.Launch(inputs=[array], expect=[array])
    )


def test_a_reference_that_works_in_place_leaves_the_array_alone(torch):
    array = np.ones(4, BF16)
    ascdiff.to_torch(array).zero_()
    assert array.tolist() == [1] * 4


@pytest.mark.parametrize("with_args", [False, True])
def test_a_tensor_or_a_dtype_is_accepted_everywhere(torch, with_args):
    def launch(x, dtype):
        struct = {"first": x[0, 1], "row": x[1], "inner": [{"last": x[2, 2]}]}
        output = ascdiff.Output([x.T, x[::2]], initial=[x, x[:2]])
        if with_args:
            arguments = {"args": [x.T, output, [x[1:]], struct]}
        else:
            arguments = {"inputs": [x.T, [x[1:]]], "expect": [output, x[1, 1]], "tiling": struct}
        defines = {"T": dtype, "N": (x[0] > 0).sum()}
        return facts(
            lambda data: ascdiff.Launch(**arguments, defines=defines), defines={"U": dtype}
        )

    tensor = torch.arange(9.0, requires_grad=True).reshape(3, 3).bfloat16()
    assert launch(tensor, torch.bfloat16) == launch(np.arange(9).reshape(3, 3).astype(BF16), BF16)


@pytest.mark.parametrize(("left", "known"), [(0, True), (2, False)])
def test_a_known_defect_may_give_tensors(torch, left, known):
    idle = ascdiff.Known(
        name="idle",
        summary="It does nothing.",
        checks=["mismatch"],
        when=lambda case: True,
        gives=lambda case, args: [args[0] * left],
    )
    x = torch.ones(4, dtype=torch.bfloat16, requires_grad=True)
    kernel = kernel_of(
        lambda data: ascdiff.Launch(args=[x, ascdiff.Output(x, initial=x * 0)]), known=[idle]
    )
    with Runner(Options(backends=("emulator",)), [kernel]) as runner:
        assert [each.known for each in runner.run(prepare(kernel, {})).findings] == [known]


def test_a_dtype_that_numpy_lacks_is_named(torch):
    with pytest.raises(BadInput, match=r"no dtype for torch\.qint8"):
        facts(lambda data: data.tensor(4, torch.qint8))


def test_torch_is_not_imported_unasked():
    script = """
import sys, numpy, ascdiff, ascdiff.cli
from ascdiff.case.job import prepare

@ascdiff.kernel(chip="910b", cases={}, port=print, defines={"T": numpy.int8})
def k(data):
    return ascdiff.Launch(args=[ascdiff.Output(data.tensor(4, numpy.int8)), {"n": 4}])

prepare(k, {}), ascdiff.to_torch
sys.exit("torch" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize("library", ["numpy", "torch"])
def test_a_reference_that_works_in_place_is_refused_and_a_plain_copy_is_not(torch, library):
    def spec(data, in_place):
        x = data.tensor(64, "float32", low=-2, high=-1)
        x = ascdiff.to_torch(x) if library == "torch" else x
        if in_place:
            x *= -1
        return ascdiff.Launch(args=[x, ascdiff.Output(x[:])])

    prepare(kernel_of(spec), {"in_place": False})
    with pytest.raises(BadInput, match="argument 1 is argument 0 itself"):
        prepare(kernel_of(spec), {"in_place": True})
