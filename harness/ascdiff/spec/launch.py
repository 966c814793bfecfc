"""What a spec returns: the arguments of one launch, and what must come out of it."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypeAlias, get_args

from ascdiff.common.errors import InvalidCase
from ascdiff.spec.comparisons import Comparison, check_comparison
from ascdiff.spec.torch_values import without_torch
from kernels_py.core.dtypes import Array, Scalar

Case: TypeAlias = dict[str, Any]


class TorchTensor(Protocol):
    def detach(self) -> Any: ...


Tensor: TypeAlias = Array | TorchTensor

Tensors: TypeAlias = Tensor | Sequence[Tensor]
"""One tensor, or a tensor list, which the kernel gets as the address of a table."""

Reach: TypeAlias = Literal["real", "scaled", "wide"]
"""Who sends a case: a real caller, one on a scaled-down UB, or nobody though it is accepted."""

MAX_CORES = 65_535


def _integer(name: str, value: Any) -> int:
    """numpy's integers become Python's, which do not wrap."""
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"{name} is an integer, not {value!r:.60}") from None


@dataclass(frozen=True)
class Output:
    """An output that needs more said of it than its expected value."""

    expect: Tensors
    initial: Tensors | None = None
    """What it holds before the launch, such as zeros for atomic adds."""
    in_place: int | str | None = None
    """The input whose memory it is: its position or name in `inputs`, or its position in `args`."""
    passed: bool = True
    """False for an in-place output that has no parameter of its own in the entry."""
    compare: Comparison | None = None
    """Overrides the launch's."""

    def __post_init__(self) -> None:
        if self.initial is not None and self.in_place is not None:
            raise ValueError("an in-place output starts as its input, so it takes no `initial`")
        if not self.passed and self.in_place is None:
            raise ValueError("only an in-place output can be left out of the entry's arguments")
        check_comparison(self.compare or "exact")


class Pointers(list[Tensor]):
    """Tensors that the kernel gets as a plain array of their addresses, with no shapes before."""


@dataclass(frozen=True)
class Workspace:
    """Memory that the kernel may use as it likes. It starts undefined."""

    nbytes: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "nbytes", _workspace_size(self.nbytes))


def _workspace_size(value: Any) -> int:
    if (nbytes := _integer("workspace", value)) < 0:
        raise InvalidCase(f"a workspace cannot have {nbytes} bytes")
    return nbytes


Struct: TypeAlias = bytes | Mapping[str, Any]
"""Its bytes, or its fields by name."""


@dataclass(kw_only=True)
class Launch:
    """The entry is called with `args`, or with the inputs, outputs, workspace and tiling."""

    args: Sequence[Tensors | Output | Workspace | Scalar | Struct | None] | None = None
    """One for each of the entry's parameters. A tensor is an input unless it is in an `Output`."""
    inputs: Sequence[Tensors | None] | Mapping[str, Tensors | None] = ()
    """None is an absent optional tensor: a null pointer. A dict's keys name them in findings."""
    expect: Sequence[Tensors | Output | None] | Mapping[str, Tensors | Output | None] = ()
    """Outputs take their shape and dtype from here. The masked elements of a numpy masked array
    may hold anything, or stay unwritten."""
    tiling: Struct = b""
    cores: int = 1
    defines: Mapping[str, object] = field(default_factory=dict)
    """Macros for this case. A dtype, or its name, becomes the C++ type."""
    tiling_key: int = 0
    workspace: int = 0
    """Bytes of user workspace, which starts undefined."""
    compare: Comparison = "exact"
    step_budget: int | None = None
    """Calls after which the launch counts as hung, where the default does not suit."""
    reach: Reach | None = None
    """Left out, it is "real" for a case drawn from `cases` and "wide" for one from `wide`."""
    scores: Mapping[str, float] = field(default_factory=dict)
    """Named figures that a campaign tries to raise, such as how full a buffer is."""

    def __post_init__(self) -> None:
        check_comparison(self.compare)
        self.cores = _integer("cores", self.cores)
        self.tiling_key = _integer("tiling_key", self.tiling_key)
        self.workspace = _workspace_size(self.workspace)
        if self.step_budget is not None:
            self.step_budget = _integer("step_budget", self.step_budget)
        for name in ("defines", "scores"):
            if not isinstance(getattr(self, name), Mapping):
                raise TypeError(f"{name} is a dict, not {getattr(self, name)!r:.60}")
        self.scores = {name: float(score) for name, score in self.scores.items()}
        if self.reach is not None and self.reach not in get_args(Reach):
            raise ValueError(f"reach is one of {get_args(Reach)}, not {self.reach!r}")
        if not isinstance(self.tiling, bytes | Mapping):
            raise TypeError(f"tiling is bytes or a dict, not {type(self.tiling).__name__}")
        if not 1 <= self.cores <= MAX_CORES:
            raise InvalidCase(f"a launch has 1 to {MAX_CORES} cores, not {self.cores}")
        self.tiling, self.defines = without_torch(self.tiling), without_torch(self.defines)
        if self.args is not None:
            self._check_args()

    def _check_args(self) -> None:
        if not isinstance(self.args, list | tuple):
            kind = type(self.args).__name__
            raise TypeError(f"args is a list in the order of the entry's parameters, not {kind}")
        if len(self.inputs) or len(self.expect) or self.tiling or self.workspace:
            raise TypeError(
                "args holds every argument, so it does not go with inputs, expect, tiling or "
                "workspace"
            )
