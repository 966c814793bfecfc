"""An operator's large cases, from which those for `--huge` are made."""

import math
from random import Random
from typing import cast

from ascdiff.campaign.choices import Script, mutated
from ascdiff.campaign.drawing import Drawer, Drawn
from ascdiff.campaign.huge_sizes import Sized
from ascdiff.case.host_outcomes import HostFault
from ascdiff.common.errors import InvalidCase
from ascdiff.operators.loading import LoadedOperator
from ascdiff.operators.requests import check_call
from ascdiff.operators.schema import Call, members
from ascdiff.operators.tiling import tile
from ascdiff.spec.kernel import Kernel
from kernels_py.core.chips import CHIPS
from kernels_py.core.dtypes import DTYPES

_BATCH, _MOST_BATCHES, _ENOUGH = 128, 16, 6
_LARGE = 1 << 27


def large_cases(drawer: Drawer, random: Random) -> list[Drawn]:
    """Few draws are large, so those are then varied, to reach the other dtypes and chips."""

    def large_among(scripts: list[Script]) -> list[Drawn]:
        drawn = drawer.draw(scripts, random)
        return [each for each in drawn if each.reach == "real" and _elements(each) > _LARGE]

    found: list[Drawn] = []
    for _ in range(_MOST_BATCHES):
        found += large_among([()] * _BATCH)
        if len(found) >= _ENOUGH:
            break
    parents = random.choices(found, k=_BATCH) if found else []
    return found + large_among([mutated(each.choices, random) for each in parents])


def _elements(drawn: Drawn) -> int:
    groups = (*drawn.case["inputs"].values(), *drawn.case.get("outputs", {}).values())
    shapes = [each.get("shape", ()) for group in groups for each in members(group)]
    return max(map(math.prod, shapes), default=0)


def measure_operator(kernel: Kernel, drawn: Drawn) -> Sized | None:
    """By its host code alone. The ordinary cases find the faults there."""
    chip = CHIPS[drawn.case.get("chip", kernel.chips[0].name)]
    host, call = cast(LoadedOperator, kernel.operator).host(chip), cast(Call, drawn.case)
    try:
        check_call(call, host.definition)
        (request, row), tiled = tiling = tile(host, chip, call)
    except (InvalidCase, HostFault):
        return None
    if tiling.is_empty:
        return None
    tensors = [(each.shape, each.dtype) for group in request.inputs for each in group]
    for shapes, group in zip(tiled.output_shapes, request.outputs, strict=True):
        tensors += [(shape, group[0].dtype) for shape in shapes]
    elements, itemsize = max((math.prod(shape), DTYPES[name].itemsize) for shape, name in tensors)
    return Sized(drawn, elements, itemsize, tiled.block_dim, chip.name, (tiled.key, row))
