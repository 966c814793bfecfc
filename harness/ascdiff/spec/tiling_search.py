"""`ascdiff.TilingSearch`: how a spec describes the corners of its host tiling."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from ascdiff.spec.launch import Case
    from ascdiff.spec.platform import Platform

Space: TypeAlias = Mapping[str, Sequence[Any]]


@dataclass(frozen=True, kw_only=True)
class TilingSearch:
    """A search of a kernel's host tiling for thresholds and degenerate fields."""

    space: Space | Callable[[Platform], Space]
    """The values that each parameter can take, simplest first. A `range` may be huge."""
    corners: Callable[[Case], Mapping[str, float]]
    """Computes a case's tiling, and says how near it is to each named corner, such as a zero or a
    full buffer: 1 or more is there. Raises `InvalidCase` for a case that the kernel never gets."""
    case: Callable[..., Case] = dict
    """Makes a case from the parameters, given by name. By default they are its fields."""
    cost: Callable[[Case], float] = lambda _: 0.0
    """Roughly how many API calls a launch makes, so that slow ones wait their turn."""
