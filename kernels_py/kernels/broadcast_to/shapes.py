"""A broadcast as its tiling sees it: runs of axes that are kept or repeated, in turn."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

MAX_RANK = 8


class Axis(NamedTuple):
    size: int
    """In the output."""
    repeated: bool
    """Upstream calls a repeated axis B, and a kept one A."""

    @property
    def input_size(self) -> int:
        return 1 if self.repeated else self.size


def broadcast_axes(src: Sequence[int], dst: Sequence[int]) -> list[Axis]:
    """The merged axes of BroadcastTo and Expand."""
    pairs = _paired(src, dst)
    if any(before not in (1, after) for before, after in pairs):
        raise ValueError(f"{list(src)} does not broadcast to {list(dst)}")
    return _merged(Axis(after, before != after) for before, after in pairs)


def tile_axes(src: Sequence[int], dst: Sequence[int]) -> list[Axis]:
    """The merged axes of Tile, to which each axis is a repeated one outside a kept one."""
    pairs = _paired(src, dst)
    if any(after % before for before, after in pairs):
        raise ValueError(f"{list(dst)} is not a whole number of copies of {list(src)}")
    return _merged(
        axis
        for before, after in pairs
        for axis in (Axis(after // before, True), Axis(before, False))
    )


def outer_counts(axes: Sequence[Axis]) -> tuple[int, int]:
    """The product of the kept sizes, and that of the repeated sizes."""
    kept = repeated = 1
    for axis in axes:
        if axis.repeated:
            repeated *= axis.size
        else:
            kept *= axis.size
    return kept, repeated


def _paired(src: Sequence[int], dst: Sequence[int]) -> list[tuple[int, int]]:
    if len(dst) > MAX_RANK:
        raise ValueError(f"the output has {len(dst)} axes, and upstream takes {MAX_RANK}")
    if len(src) > len(dst):
        raise ValueError(f"{list(src)} has more axes than {list(dst)}")
    if 0 in src or 0 in dst:
        raise ValueError("upstream's tiling refuses empty tensors")
    return list(zip([*[1] * (len(dst) - len(src)), *src], dst, strict=True))


def _merged(axes: Iterable[Axis]) -> list[Axis]:
    runs: list[Axis] = []
    for axis in axes:
        if axis.size == 1:
            continue
        if runs and runs[-1].repeated == axis.repeated:
            runs[-1] = Axis(runs[-1].size * axis.size, axis.repeated)
        else:
            runs.append(axis)
    return runs or [Axis(1, False)]
