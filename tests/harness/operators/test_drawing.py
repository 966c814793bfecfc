"""Drawn cases keep what made their seeds valid. No compiler is needed."""

import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from ascdiff.common.errors import InvalidCase, SpecError
from ascdiff.cpp.host.definition import Attribute
from ascdiff.cpp.host.documents import Remark
from ascdiff.operators import tested_calls
from ascdiff.operators.equal_shapes import equal_shapes, needs_values
from ascdiff.operators.requests import check_call, resolve
from ascdiff.operators.values import input_values, inputs_of
from ascdiff.spec.data import Data, DataOnAddresses
from kernels_py.core.chips import ASCEND_950
from support.definitions import INDICES, defined, drawn, parameter, seed_of, shapes
from support.operators import tensor


def test_equal_sizes_stay_equal_and_ones_stay_ones():
    found = shapes(drawn(defined("x", "w"), seed_of(x=tensor(3, 1, 40), w=tensor(40))), "x", "w")
    assert all(x[1] == 1 and w == x[2:] for x, w in found)
    assert len({x[0] for x, _ in found}) > 10 < len({x[2] for x, _ in found})


@pytest.mark.parametrize(
    ("other", "follows"),
    [
        ((11, 20), lambda x, w: x == (w[0], 2 * w[1])),
        ((11, 120), lambda x, w: w == (x[0], 3 * x[1])),
        ((440,), lambda x, w: w == (math.prod(x),)),
    ],
)
def test_a_multiple_or_a_product_follows(other, follows):
    seed = seed_of(x=tensor(11, 40), w=tensor(*other))
    found = shapes(drawn(defined("x", "w"), seed), "x", "w")
    assert len(found) > 20
    assert all(follows(x, w) for x, w in found)


def test_sizes_whose_relation_cannot_be_seen_stay():
    found = shapes(drawn(defined("x", "w"), seed_of(x=tensor(11, 40), w=tensor(11, 39))), "x", "w")
    assert {(x[1], w[1]) for x, w in found} == {(40, 39)}
    assert len(found) > 10


def test_a_short_last_axis_stays_unless_all_shapes_are_equal():
    boxes = shapes(drawn(defined("x", "w"), seed_of(x=tensor(30, 4), w=tensor(30))), "x")
    assert {x[1] for (x,) in boxes} == {4}
    equal = shapes(drawn(defined("x", "w"), seed_of(x=tensor(30, 4), w=tensor(30, 4))), "x")
    assert len({x[1] for (x,) in equal}) > 10


def test_values_that_the_host_reads_follow_the_sizes_that_they_equal():
    definition = defined("x", parameter("shape", INDICES, is_read_by_host=True))
    seed = seed_of(x=tensor(30, 40), shape=tensor(2, dtype="int32", values=[40, 30]))
    cases = drawn(definition, seed)
    assert len(shapes(cases, "x")) > 20
    assert all(c["inputs"]["shape"]["values"] == c["inputs"]["x"]["shape"][::-1] for c in cases)


def test_a_size_still_holds_a_window():
    definition = defined("x", attributes=(Attribute("ksize", "list_int", True),))
    found = shapes(drawn(definition, seed_of({"ksize": [3, 3]}, x=tensor(30, 40))), "x")
    assert min(min(x) for (x,) in found) == 7


@pytest.mark.parametrize("name", ["dst_type", "Tout"])
def test_every_row_core_count_switch_and_optional_input_is_drawn(name):
    definition = defined(
        "x",
        parameter("bias", kind="optional"),
        outputs=(parameter("y", ("int8", "bfloat16")),),
        attributes=(
            Attribute("fast", "bool", False, False),
            Attribute(name, "int", False, 2),
        ),
    )
    cases = drawn(definition, seed_of(x=tensor(40), bias=tensor(40)))
    requests = [resolve(case, definition, ASCEND_950).request for case in cases]
    assert {each.cores for each in requests} == set(ASCEND_950.core_counts)
    assert {len(each.inputs[1]) for each in requests} == {0, 1}
    assert {each.attributes[0] for each in requests} == {False, True}
    rows = {(r.inputs[0][0].dtype, r.outputs[0][0].dtype, r.attributes[1]) for r in requests}
    assert rows == {("float32", "int8", 2), ("float16", "bfloat16", 27)}


def test_lists_get_many_members_and_empty_ones_and_a_number_for_each():
    lists = [parameter(name, kind="list") for name in ("a", "b", "y")]
    definition = defined(*lists[:2], "scalars", outputs=(lists[2],))
    inputs = [case["inputs"] for case in drawn(definition, next(equal_shapes(definition, True)))]
    assert all(each["a"] == each["b"] for each in inputs)
    assert all(each["scalars"]["shape"] == [len(each["a"])] for each in inputs)
    assert max(len(each["a"]) for each in inputs) > 64
    assert any(0 in member["shape"] for each in inputs for member in each["a"])


def test_only_wide_cases_have_other_shapes_than_equal_ones():
    definition = defined("x", "w")
    seed = next(equal_shapes(definition, True))
    assert all(x == w and 0 not in x for x, w in shapes(drawn(definition, seed), "x", "w"))
    wide = shapes(drawn(definition, seed, wide=True), "x", "w")
    assert any(x != w for x, w in wide)
    assert any(0 in x for x, _ in wide)


def test_offsets_are_never_guessed():
    read = [
        parameter(name, INDICES, is_read_by_host=True) for name in ("axes", "offsets", "num_bins")
    ]
    assert needs_values(defined("x", *read)) == ["offsets"]


def test_a_specs_shapes():
    named = {"x": "*batch 2*n", "w": "n+1 3"}
    found = shapes(drawn(defined("x", "w"), shapes=named), "x", "w")
    assert all(w == (x[-1] // 2 + 1, 3) and x[-1] % 2 == 0 for x, w in found)
    assert {len(x) for x, _ in found} == {1, 2, 3, 4}
    with pytest.raises(SpecError, match="'n-1' is no axis"):
        drawn(defined("x"), shapes={"x": "n-1"})


@pytest.mark.parametrize("count", [5, 9, 200])
def test_indices_are_valid_on_any_axis_and_distinct_if_they_can_be(count):
    definition = defined("x", parameter("where", INDICES))
    for seed in range(8):
        given = {"x": tensor(30, 9), "where": tensor(count, dtype="int32")}
        indices = inputs_of(given, definition, Data(seed))["where"]
        assert 0 <= indices.min() <= indices.max() < 9
        assert count > 9 or len(set(indices.tolist())) == count


@pytest.mark.parametrize(
    ("ends", "dtype", "holds"),
    [
        ([2, -2], "float32", lambda x: -2 <= x.min() < x.max() <= 2),
        ([0.1, 0.1], "float16", lambda x: (x == np.float16(0.1)).all()),
        ([math.nan, math.nan], "float32", lambda x: np.isnan(x).all()),
        ([0, math.inf], "float32", lambda x: np.isinf(x).any() and x.min() >= 0),
        ([0, 1, 77, math.nan], "float32", lambda x: 77 in x and np.isnan(x).any()),
        ([-math.inf, math.inf], "int8", lambda x: x.min() < -100 and x.max() > 100),
    ],
)
def test_a_range(ends, dtype, holds):
    assert holds(input_values("x", tensor(300, dtype=dtype, range=ends), Data(0)))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ({"inputs": {}}, "x is required"),
        ({"inputs": {"x": tensor(1), "z": None}}, "it has no input 'z', only x"),
        ({"inputs": {"x": [tensor(1)]}}, "x is one tensor, not a list"),
        ({"inputs": {"x": {"shape": [1]}}}, "x needs a shape and a dtype"),
        ({"inputs": {"x": tensor(-1)}}, "x: shape.0: Input should be greater"),
        ({"inputs": {"x": tensor(1, shpae=1)}}, "unknown field 'shpae'"),
        ({"inputs": {"x": tensor(1, dtype="int8")}}, r"\(x\) may be \(float32\), \(float16\)"),
        ({"inputs": {"x": tensor(1)}}, "the attribute n is required"),
        ({"inputs": {"x": tensor(1)}, "attrs": {"n": 1.5}}, "the attribute n takes an? int"),
        ({"inputs": {"x": tensor(1)}, "attrs": {"n": 2**63}}, "the attribute n takes an? int"),
    ],
)
def test_a_typed_case_that_does_not_suit_the_definition(call, cause):
    definition = defined("x", attributes=(Attribute("n", "int", True),))
    with pytest.raises(InvalidCase, match=cause):
        check_call(call, definition)
        resolve(call, definition, ASCEND_950)


def test_a_size_that_stands_several_times_keeps_within_the_budget():
    found = shapes(drawn(defined("x"), seed_of(x=tensor(9, 9, 9, 9, 5))), "x")
    assert 2**24 < max(math.prod(x) for (x,) in found) <= 2**36
    named = shapes(drawn(defined("x"), shapes={"x": "n n*n *b *b"}), "x")
    assert 2**24 < max(math.prod(x) for (x,) in named) <= 2**36


@pytest.mark.parametrize(("size", "unit"), [(48, 128), (64, 256), (38, 8)])
def test_a_mask_keeps_a_bit_for_each_element(size, unit):
    definition = defined("x", parameter("mask", ("uint8", "uint8")))
    seed = seed_of(x=tensor(10, 30), mask=tensor(size, dtype="uint8"))
    found = shapes(drawn(definition, seed), "x", "mask")
    assert len(found) > 20
    assert all(mask == (-(-math.prod(x) // unit) * unit // 8,) for x, mask in found)


def test_a_seed_is_never_left_to_the_host():
    seeds = Attribute("seed", "int", False, 0), Attribute("seed2", "int", False, 0)
    cases = drawn(defined("x", attributes=seeds), seed_of({"seed2": 7}, x=tensor(40)))
    assert all(case["attrs"] == {"seed": 1, "seed2": 7} for case in cases)


def test_a_last_axis_stays_aligned_if_the_readme_asks():
    definition = replace(defined("x"), readme="1. 量化的尾轴需要32B对齐。")
    found = shapes(drawn(definition, seed_of(x=tensor(3, 64))), "x")
    assert {x[1] % 32 for (x,) in found} == {0} != {x[0] % 32 for (x,) in found}
    assert len({x[1] for (x,) in found}) > 10


def test_an_input_is_left_out_only_where_shape_inference_can_object():
    definition = defined("x", parameter("bias", kind="optional"))
    bare = seed_of(x=tensor(40), bias=tensor(40))
    stated = bare | {"outputs": {"y": {"shape": [40]}}}

    def kinds(seeds):
        return {("outputs" in c, "bias" in c["inputs"]) for c in drawn(definition, seeds)}

    assert kinds([bare, stated]) == {(False, False), (False, True), (True, True)}
    assert kinds([stated]) == {(True, False), (True, True)}


def test_a_tiling_test_in_an_inner_layout_is_no_seed(monkeypatch):
    def request(*output):
        return resolve(
            {"inputs": {"x": tensor(*sorted(output))}, "outputs": {"y": tensor(*output)}},
            definition,
            ASCEND_950,
        ).request

    def tile(host, chip, call):
        shapes = [[tuple(call["inputs"]["x"]["shape"])]]
        return SimpleNamespace(tiled=SimpleNamespace(inferred=[True], output_shapes=shapes))

    definition = defined("x")
    tests = [SimpleNamespace(requests=[request(3, 2), request(4, 5), request(6, 1)])]
    monkeypatch.setattr(tested_calls, "tile", tile)
    monkeypatch.setattr(tested_calls, "tiling_tests", lambda *_: tests)
    code = SimpleNamespace(host=lambda chip: SimpleNamespace(definition=definition))
    assert shapes(tested_calls.in_tiling_tests(code, ASCEND_950), "x") == {((4, 5),), ((1, 6),)}


@pytest.mark.parametrize(
    ("text", "odd"), [("最后一维是偶数。", False), ("当y为INT4时最后一维是偶数。", True)]
)
def test_a_last_axis_stays_even_if_it_always_must(text, odd):
    definition = defined(parameter("x", remark=Remark("输入", text)))
    assert any(x[1] % 2 for (x,) in shapes(drawn(definition, seed_of(x=tensor(3, 64))), "x")) == odd


def test_a_blocked_format_keeps_its_block():
    seed = seed_of(x=tensor(3, 5, 7, 9, 16, format="NC1HWC0"))
    found = shapes(drawn(defined("x"), seed), "x")
    assert ({x[-1] for (x,) in found}, len(found) > 20) == ({16}, True)


def test_groups_keep_their_range_only_with_their_rows():
    definition = defined("x", parameter("group_idx", INDICES))
    seed = seed_of(x=tensor(12, 40), group_idx=tensor(1, dtype="int32", range=[12, 12]))
    for case in drawn(definition, seed):
        groups = inputs_of(case["inputs"], definition, DataOnAddresses(0))["group_idx"]
        assert groups.tolist() == case["inputs"]["x"]["shape"][:1]


def test_n_counts_the_members_of_the_list():
    definition = defined(parameter("x", kind="list"), attributes=(Attribute("N", "int", False, 1),))
    assert {case["attrs"]["N"] for case in drawn(definition, seed_of(x=[tensor(4)] * 3))} == {3}


@pytest.mark.parametrize(("is_internal", "absent"), [(False, "ab"), (True, "b")])
def test_an_internal_operator_gets_what_its_readme_does_not_call_optional(is_internal, absent):
    a = parameter("a", kind="optional", remark=Remark("输入"))
    b = parameter("b", kind="optional", remark=Remark("可选输入"))
    definition = replace(defined("x", a, b), is_internal=is_internal)
    cases = drawn(definition, seed_of(x=tensor(4), a=tensor(4), b=tensor(4)))
    assert {name for name in "ab" for case in cases if name not in case["inputs"]} == set(absent)
