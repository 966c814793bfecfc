"""How an output is compared with what is expected."""

from dataclasses import dataclass
from typing import Literal, TypeAlias


@dataclass(frozen=True)
class Ulps:
    """Every element is within `count` representable values of the expected one."""

    count: int

    def __post_init__(self) -> None:
        if not self.count >= 0:
            raise ValueError(f"a bound of {self.count} ULPs cannot be met")


@dataclass(frozen=True, kw_only=True)
class Tolerance:
    """Every element has `abs(got - expected) <= atol + rtol * abs(expected)`."""

    rtol: float = 0.0
    atol: float = 0.0

    def __post_init__(self) -> None:
        if not (self.rtol >= 0 and self.atol >= 0):
            raise ValueError(f"{self} cannot be met")


Comparison: TypeAlias = Literal["exact", "bits"] | Ulps | Tolerance
""""exact" compares values, with any NaN equal to any NaN; "bits" tells -0 and payloads apart."""


def check_comparison(compare: object) -> None:
    if compare not in ("exact", "bits") and not isinstance(compare, Ulps | Tolerance):
        raise ValueError(
            f'compare is "exact", "bits", ascdiff.Ulps or ascdiff.Tolerance, not {compare!r}'
        )
