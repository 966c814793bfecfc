"""The known defects of `broadcast.h`, each with the condition that trips it."""

from collections.abc import Callable, Sequence
from math import prod

import ascdiff
from ascdiff.builtin.autofuse_broadcast.steps import (
    Step,
    grows_second_and_fourth,
    halfway_bytes,
    steps_of,
)
from ascdiff.builtin.autofuse_broadcast.tile import Tile
from ascdiff.spec.launch import Case
from kernels_py.core.chips import BLOCK, MAX_REPEATS
from kernels_py.core.integers import round_up
from kernels_py.kernels.autofuse_broadcast.dispatch import Growth
from kernels_py.kernels.autofuse_broadcast.strided import rows_per_pass


def _restarts_source(step: Step) -> bool:
    return step.copies_blocks and step.after.m > MAX_REPEATS


def _has_strided_rows(step: Step) -> bool:
    return step.growth is Growth.LAST and step.stride > 1 and step.after.m > 1


def _library_scratch(src_count: int, dst: Sequence[int], axis: int, itemsize: int) -> int:
    """The least scratch that AscendC's own Broadcast works in."""
    if itemsize == 1:
        as_float16 = 2 * (round_up(src_count, 16) + round_up(prod(dst), 16))
        return as_float16 + _library_scratch(src_count, dst, axis, 2)
    if src_count in (1, prod(dst)):
        return 0
    block = BLOCK // itemsize
    padded_row = round_up(dst[1], block) if dst[1] % block else 0
    return BLOCK * (block + padded_row) if axis else BLOCK


def _outgrows_scratch(step: Step) -> bool:
    m, k, z = step.after
    if step.growth is Growth.MIDDLE and step.itemsize == 1:
        return _library_scratch(z, (k, z), 0, 1) > step.scratch
    if step.growth not in (Growth.LAST, Growth.SCALAR):
        return False
    if step.itemsize == 8:
        return step.scratch < (16 * BLOCK if step.growth is Growth.SCALAR else BLOCK)
    if step.itemsize > 1 and step.growth is Growth.LAST and step.stride > 1:
        return rows_per_pass(step.scratch, k, step.itemsize) <= 0
    return _library_scratch(step.before.m, (m, k), 1, step.itemsize) > step.scratch


def _fails_scratch_assertion(tile: Tile) -> bool:
    return grows_second_and_fourth(tile) and (
        tile.scratch <= halfway_bytes(tile) + prod(tile.dst[:2]) * tile.dtype.itemsize
    )


def _short_of_scratch(tile: Tile, *growths: Growth) -> bool:
    return any(step.growth in growths and _outgrows_scratch(step) for step in steps_of(tile))


def _generated_scratch(tile: Tile) -> bool:
    """Whether the scratch is what the generator would see to."""
    return tile.scratch >= tile.reserved_scratch and _whole_blocks(tile, tile.dst[-1])


def _whole_blocks(tile: Tile, count: int) -> bool:
    return count * tile.dtype.itemsize % BLOCK == 0


def _misplaces_ragged_rows(step: Step) -> bool:
    m, k, z = step.after
    if step.growth is Growth.FIRST:
        row_bytes = k * (z or 1) * step.itemsize
        return bool(row_bytes % (BLOCK if m > 1 else 2))
    if step.growth is Growth.MIDDLE:
        return bool(z * step.itemsize % BLOCK)
    return step.growth is Growth.LAST and step.itemsize == 8 and m > 1 and bool(k * 8 % BLOCK)


def _is_ragged(tile: Tile) -> bool:
    return any(map(_misplaces_ragged_rows, steps_of(tile))) or (
        grows_second_and_fourth(tile) and bool(halfway_bytes(tile) % BLOCK)
    )


def _is_unsupported(tile: Tile) -> bool:
    steps = steps_of(tile)
    return not steps or any(step.growth is Growth.UNSUPPORTED for step in steps)


def _lacks_values(tile: Tile) -> bool:
    return grows_second_and_fourth(tile) and prod(tile.src) < tile.dst[0] * tile.dst[2]


def _for_tile(condition: Callable[[Tile], bool]) -> Callable[[Case], bool]:
    return lambda case: condition(Tile.of_case(case))


def _for_a_step(condition: Callable[[Step], bool]) -> Callable[[Case], bool]:
    return _for_tile(lambda tile: any(map(condition, steps_of(tile))))


KNOWN = (
    ascdiff.Known(
        name="source-restarts-after-255-rows",
        summary="(m, 1, one block) to (m, k, one block) repeats the first 255 source rows",
        checks=["mismatch"],
        when=_for_a_step(_restarts_source),
    ),
    *(
        ascdiff.Known(
            name=f"stride-ignored-{8 * itemsize}-bit",
            summary=f"a padded {8 * itemsize}-bit source is read as if its values were adjacent",
            checks=["mismatch"],
            when=_for_a_step(condition),
        )
        for itemsize, condition in (
            (1, lambda step: step.itemsize == 1 and _has_strided_rows(step)),
            (8, lambda step: step.itemsize == 8 and _has_strided_rows(step)),
        )
    ),
    # A case that has both of these fails at its first step, so that one comes first.
    ascdiff.Known(
        name="four-axis-overruns-scratch",
        summary="the 8-bit halfway result takes scratch that the first of two steps needs",
        checks=["bounds", "crash"],
        when=_for_tile(
            lambda tile: _generated_scratch(tile) and _short_of_scratch(tile, Growth.LAST)
        ),
    ),
    ascdiff.Known(
        name="middle-axis-overruns-scratch",
        summary="an 8-bit plane is widened to float16 in a scratch that was not sized for it",
        checks=["bounds"],
        when=_for_tile(
            lambda tile: _generated_scratch(tile) and _short_of_scratch(tile, Growth.MIDDLE)
        ),
    ),
    ascdiff.Known(
        name="four-axis-assertion-too-strict",
        summary="the four-axis scratch assertion rejects the generator's own size when n is 1",
        checks=["crash"],
        when=_for_tile(lambda tile: _generated_scratch(tile) and _fails_scratch_assertion(tile)),
    ),
    ascdiff.Known(
        name="scalar-read-races-load",
        summary="64-bit (1, 1) to (m, k) reads its source with no V_S flag first",
        checks=["race"],
        calls=["GetValue"],
        when=_for_a_step(lambda step: step.itemsize == 8 and step.growth is Growth.SCALAR),
        reachable=False,
    ),
    ascdiff.Known(
        name="four-axis-reads-past-source",
        summary="(m, 1, k, 1) is read as m * k values even where m or k grows from 1 too",
        checks=["bounds", "uninitialised", "mismatch"],
        when=_for_tile(_lacks_values),
        reachable=False,
    ),
    ascdiff.Known(
        name="small-scratch-unchecked",
        summary="too small a scratch is overrun or divided by; only debug builds assert",
        checks=["bounds", "crash"],
        when=_for_tile(
            lambda tile: (
                not _generated_scratch(tile)
                and (_fails_scratch_assertion(tile) or _short_of_scratch(tile, *Growth))
            )
        ),
        reachable=False,
    ),
    ascdiff.Known(
        name="ragged-rows",
        summary="rows that are not whole blocks are placed as if they were",
        checks=["mismatch", "uninitialised", "alignment", "bounds", "overlap", "range", "crash"],
        when=_for_tile(_is_ragged),
        reachable=False,
    ),
    ascdiff.Known(
        name="unsupported-shapes",
        summary="other pairs of shapes end in an assertion that release builds leave out",
        checks=["crash"],
        when=_for_tile(_is_unsupported),
        reachable=False,
    ),
)
