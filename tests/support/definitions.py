"""Operators' definitions made by hand, and the cases that are drawn for them."""

from pathlib import Path
from random import Random
from types import SimpleNamespace

from ascdiff.campaign.drawing import Drawer
from ascdiff.cpp.host.definition import Definition, Parameter
from ascdiff.operators.requests import check_call, resolve
from ascdiff.operators.seeds import Seeds
from ascdiff.operators.strategies import cases_for
from ascdiff.spec.operator import OperatorSpec
from ascdiff.spec.platform import Platform
from kernels_py.core.chips import ASCEND_950

FLOATS, INDICES = ("float32", "float16"), ("int32", "int32")


def parameter(name, dtypes=FLOATS, kind="required", **more):
    return Parameter(name, kind, dtypes, ("ND",) * len(dtypes), **more)


def defined(*inputs, outputs=None, attributes=()):
    inputs = tuple(parameter(each) if isinstance(each, str) else each for each in inputs)
    return Definition("Op", inputs, outputs or (parameter("y"),), attributes)


def drawn(definition, seed=None, wide=False, **spec):
    spec = OperatorSpec(folder=Path(), file=Path("spec.py"), **spec)
    platform = Platform(ASCEND_950, ASCEND_950.core_counts)
    strategy = cases_for(
        spec,
        definition,
        lambda: Seeds(seed if isinstance(seed, list) else [seed], ""),
        platform,
        wide,
    )
    kernel = SimpleNamespace(cases=strategy, wide=None, chips=[ASCEND_950], operator=True)
    cases = [each.case for each in Drawer(kernel, [platform]).draw([()] * 120, Random(0))]
    for case in cases:
        check_call(case, definition)
        resolve(case, definition, ASCEND_950)
    return cases


def shapes(cases, *names):
    return {tuple(tuple(c["inputs"][name]["shape"]) for name in names) for c in cases}


def seed_of(attrs=None, **inputs):
    return {"inputs": inputs, "attrs": attrs or {}}
