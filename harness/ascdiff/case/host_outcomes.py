"""What an operator's function gives beyond a plain `Launch`."""

from dataclasses import dataclass, field

from ascdiff.spec.launch import Launch
from kernels_py.core.faults import Check


@dataclass(kw_only=True)
class OperatorLaunch(Launch):
    has_reference: bool
    why_no_reference: str = ""
    """If it has a `golden.py` all the same."""
    reference_failed: bool = False
    """Whether that is a fault, so that the case is no pass."""
    other_cores: int | None = None
    """With no reference: a core count that gives another tiling, and must give the same values."""
    is_empty: bool = False
    """Whether every output is. The vendor's executor skips such a launch."""
    may_be_unstored: frozenset[str] = frozenset()
    """The outputs that the case may not ask for. Each is right if none of it is stored."""
    notes: list[str] = field(default_factory=list)


@dataclass
class HostFault(Exception):
    """The host code failed, so there is nothing to launch."""

    check: Check
    message: str
    file: str | None
    line: int | None
    function: str | None
    nbytes: int = 0
    """Of the case's inputs, which are not made."""
