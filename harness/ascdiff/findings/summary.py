"""The outcome of a command: what `--json` prints, and what the report is made from."""

import re
from collections import Counter
from collections.abc import Iterable
from decimal import ROUND_UP, Context
from typing import Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, computed_field

from ascdiff.common.errors import AscdiffError, BadInput, NoValidCase, Unavailable, Unsupported
from ascdiff.findings.finding import Finding, Note
from ascdiff.spec.launch import Case

Verdict: TypeAlias = Literal[
    "findings", "does not build", "unsupported", "no valid case", "not checked", "clean"
]
"""What a campaign says of one kernel, the worst first."""


class Counts(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Tally(Counts):
    """What one back end did."""

    ran: int = 0
    skipped: int = 0
    reasons: Counter[str] = Counter()
    """Why cases were skipped, and how many for each reason."""

    def add(self, other: "Tally") -> None:
        self.ran += other.ran
        self.skipped += other.skipped
        self.reasons.update(other.reasons)


class KnownDefect(Counts):
    name: str
    summary: str
    reachable: bool
    hits: int = 0
    """Cases that tripped it."""


class Unfinished(Counts):
    """A case that had taken much of its kernel's time when the time ran out."""

    kernel: str
    spec: str
    case: Case
    seconds: float


class Gap(Counts):
    """A chip, a build or some cases that a campaign could not check, and went past."""

    kind: Literal["unsupported", "does not build", "no valid case", "not checked"]
    message: str
    names: list[str] = []
    """What is not emulated."""

    @classmethod
    def of(cls, error: BadInput, where: str) -> "Gap":
        message = f"{where}: {error}"
        if isinstance(error, Unsupported):
            return cls(kind="unsupported", message=message, names=list(error.names))
        if isinstance(error, NoValidCase):
            return cls(kind="no valid case", message=message)
        return cls(kind="does not build", message=message)


class WorstError(Counts):
    """The largest errors of any element. Each may come from a different one."""

    ulps: int = 0
    absolute: float = 0.0
    relative: float = 0.0
    """Of the elements that are not expected to be zero."""

    def add(self, other: "WorstError") -> None:
        self.ulps = max(self.ulps, other.ulps)
        self.absolute = max(self.absolute, other.absolute)
        self.relative = max(self.relative, other.relative)

    def __str__(self) -> str:
        absolute, relative = _rounded_up(self.absolute), _rounded_up(self.relative)
        return (
            f"{self.ulps:,} ULP{'s' * (self.ulps != 1)}, absolute {absolute}, relative {relative}"
        )


def _rounded_up(error: float) -> str:
    """So that the figure, copied into a spec, is a bound that holds."""
    return f"{float(Context(prec=3, rounding=ROUND_UP).create_decimal(error)):.3g}"


class Huge(Counts):
    """The cases that were too large to hold. A campaign does not count them among `cases`."""

    ran: int = 0
    """On addresses alone."""
    most_elements: int = 0
    """In any tensor of those."""
    skipped: int = 0
    reasons: Counter[str] = Counter()
    """Why cases were skipped, and how many for each reason."""
    values_checked: Literal[False] = False

    def skip(self, reason: str) -> None:
        self.skipped += 1
        self.reasons[reason] += 1

    def add(self, other: "Huge") -> None:
        self.ran += other.ran
        self.most_elements = max(self.most_elements, other.most_elements)
        self.skipped += other.skipped
        self.reasons.update(other.reasons)

    def __str__(self) -> str:
        parts = [f"{count:,} skipped, since {why}" for why, count in self.reasons.most_common()]
        if self.ran:
            ran = f"{self.ran:,} case{'s' * (self.ran != 1)} ran on addresses alone"
            size = f"with tensors of up to {self.most_elements:,} elements"
            return "; ".join([f"{ran}, {size}, so values were not checked", *parts])
        return "; ".join(
            ["no case ran on addresses alone", *(parts or ["the campaign reached none that large"])]
        )


class KernelSummary(Counts):
    verdict: Verdict | None = None
    """Given at the end of a campaign."""
    cause: str = ""
    """Why it, or a part of it, was not checked."""
    unsupported: list[str] = []
    """The names that it uses and that are not emulated."""
    unsupported_cases: Counter[str] = Counter()
    """How many launches stopped at each such name. They are not among `cases`."""
    cases: int = 0
    outputs_compared: int = 0
    """Cases that ran to their end, so that their outputs were compared with numpy's."""
    cut_short: int = 0
    """Cases that a fault ended early. One that the time ended is counted here too."""
    refused: int = 0
    """Drawn cases that the spec refused. They are not among `cases`."""
    checked: bool = False
    """Whether some case could have shown the kernel to be wrong."""
    unchecked: Counter[str] = Counter()
    """Until then, why each case could not."""
    auto_sync: dict[str, str] = {}
    """For each chip, whether it is on, and why."""
    symptoms: dict[str, list[str]] = {}
    """What the fixtures of each known defect that is still there have recorded of it."""
    mended: dict[str, str] = {}
    """The known defects that excuse nothing, since their fixtures show otherwise, and why."""
    seconds: float = 0.0
    tilings: int = 0
    """Tilings searched without a launch."""
    corners: Counter[str] = Counter()
    """The corners that this search reached, and how many cases were launched for each."""
    reach: Counter[str] = Counter()
    """Cases by who sends them: real, scaled or wide."""
    backends: dict[str, Tally] = {}
    compared: int = 0
    """Cases in which the port's calls were compared with the original's."""
    known: list[KnownDefect] = []
    worst_error: dict[str, dict[str, WorstError]] = {}
    """By back end and dtype, over the cases that passed and their outputs that have a bound."""

    has_reference: bool | None = None
    """For an operator that ran a case: whether any was compared with a reference."""
    without_reference: int = 0
    """An operator's cases that were not."""
    why_no_reference: str = ""
    """Why its `golden.py` was not used, the first time."""
    refused_dtypes: Counter[str] = Counter()
    """For each row of dtypes on a chip, the cases that the host refused."""
    accepted_dtypes: set[str] = set()
    too_long: int = 0
    """An operator's launches that were stopped for their length. They are not among `cases`."""
    chips: dict[str, bool] = {}
    """Those that an operator's cases are drawn for, and whether a launch was tried on each."""
    keys: dict[str, set[int]] = {}
    """By chip, the tiling keys that an operator's kernel tests for."""
    keys_launched: dict[str, set[int]] = {}
    gaps: list[Gap] = []
    huge: Huge | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def keys_never_reached(self) -> dict[str, list[int]]:
        left = {
            chip: keys - self.keys_launched.get(chip, set()) for chip, keys in self.keys.items()
        }
        return {chip: sorted(keys) for chip, keys in left.items() if keys}

    @property
    def chips_left(self) -> list[str]:
        return [chip for chip, was_tried in self.chips.items() if not was_tried]

    def add_gap(self, gap: Gap) -> None:
        """One of each kind and set of names is enough."""
        if all((gap.kind, gap.names) != (other.kind, other.names) for other in self.gaps):
            self.gaps.append(gap)

    def add_error(self, backend: str, dtype: str, error: WorstError) -> None:
        self.worst_error.setdefault(backend, {}).setdefault(dtype, WorstError()).add(error)

    def add(self, other: "KernelSummary") -> None:
        self.cases += other.cases
        self.seconds += other.seconds
        self.tilings += other.tilings
        self.compared += other.compared
        self.outputs_compared += other.outputs_compared
        self.cut_short += other.cut_short
        self.refused += other.refused
        self.checked |= other.checked
        if other.has_reference is not None:
            self.has_reference = bool(self.has_reference or other.has_reference)
        self.without_reference += other.without_reference
        self.why_no_reference = self.why_no_reference or other.why_no_reference
        self.refused_dtypes.update(other.refused_dtypes)
        self.accepted_dtypes |= other.accepted_dtypes
        self.too_long += other.too_long
        self.chips |= {
            chip: own or self.chips.get(chip, False) for chip, own in other.chips.items()
        }
        for ours, theirs in ((self.keys, other.keys), (self.keys_launched, other.keys_launched)):
            for chip, keys in theirs.items():
                ours.setdefault(chip, set()).update(keys)
        if other.huge is not None:
            self.huge = self.huge or Huge()
            self.huge.add(other.huge)
        for gap in other.gaps:
            self.add_gap(gap)
        self.unchecked.update(other.unchecked)
        self.unsupported_cases.update(other.unsupported_cases)
        self.auto_sync |= other.auto_sync
        self.mended |= other.mended
        self.symptoms |= other.symptoms
        self.corners.update(other.corners)
        self.reach.update(other.reach)
        for name, tally in other.backends.items():
            self.backends.setdefault(name, Tally()).add(tally)
        for backend, errors in other.worst_error.items():
            for dtype, error in errors.items():
                self.add_error(backend, dtype, error)
        self.known = self.known or [each.model_copy(update={"hits": 0}) for each in other.known]
        for own, same in zip(self.known, other.known, strict=True):
            own.hits += same.hits

    @property
    def obstacles(self) -> list[str]:
        """Why no back end can run any of its cases. Empty if one can."""
        reasons = [[*tally.reasons] for tally in self.backends.values() if not tally.ran]
        return [each[0] for each in reasons] if all(reasons) else []


class FileCoverage(Counts):
    """Which parts of one source file ran. Branches are (line, number within the line)."""

    kernel: str
    file: str
    lines: set[int]
    lines_hit: set[int]
    branches: set[tuple[int, int]] = set()
    branches_hit: set[tuple[int, int]] = set()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def never_reached(self) -> list[int]:
        return sorted(self.lines - self.lines_hit)


class Changes(Counts):
    """What is new since the last run with the same `--out`."""

    findings: list[int] = []
    """Positions in the summary's findings, from 0."""
    verdicts: dict[str, Verdict | None] = {}
    """The earlier verdict of each kernel that has another now. None if it had none."""


class Summary(Counts):
    kernels: dict[str, KernelSummary] = {}
    findings: list[Finding] = []
    notes: list[Note] = []
    unavailable: dict[str, str] = {}
    """Back ends that did not run at all, and why."""
    coverage: list[FileCoverage] = []
    seed: int | None = None
    seconds: float = 0.0
    interrupted: bool = False
    unfinished: list[Unfinished] = []
    problems: list[str] = []
    """Why the run is no pass, besides findings: a kernel was not checked, a worker died."""
    changes: Changes | None = None
    """None for the first run."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def cases(self) -> dict[str, int]:
        return {name: kernel.cases for name, kernel in self.kernels.items()}

    @computed_field  # type: ignore[prop-decorator]
    @property
    def backends(self) -> dict[str, Tally]:
        totals: dict[str, Tally] = {}
        for kernel in self.kernels.values():
            for name, tally in kernel.backends.items():
                totals.setdefault(name, Tally()).add(tally)
        return totals

    def add(self, other: "Summary") -> None:
        """Takes in another worker's counts, notes and coverage."""
        for name, kernel in other.kernels.items():
            self.kernels.setdefault(name, KernelSummary()).add(kernel)
        self.add_notes(other.notes)
        self.unfinished += other.unfinished
        running = self.backends
        missing = other.unavailable | self.unavailable
        self.unavailable = {name: why for name, why in missing.items() if name not in running}
        files = {(file.kernel, file.file): file for file in self.coverage}
        for file in other.coverage:
            ours = files.setdefault((file.kernel, file.file), file.model_copy(deep=True))
            ours.lines |= file.lines
            ours.lines_hit |= file.lines_hit
            ours.branches |= file.branches
            ours.branches_hit |= file.branches_hit
        self.coverage = list(files.values())

    def add_notes(self, notes: Iterable[Note]) -> None:
        """Lists each once, whatever figures it quotes, and at a C++ line rather than a port's."""
        for note in notes:
            topics = [_topic(listed) for listed in self.notes]
            if _topic(note) not in topics:
                self.notes.append(note)
            elif str(self.notes[position := topics.index(_topic(note))].file).endswith(".py"):
                self.notes[position] = note

    def not_checked(self, kernels: Iterable[str]) -> list[AscdiffError]:
        """An error for each of these kernels of which the run says nothing."""
        errors: list[AscdiffError] = []
        for name in kernels:
            kernel = self.kernels[name]
            for gap in kernel.gaps:
                kind = BadInput if gap.kind in ("unsupported", "not checked") else Unavailable
                errors.append(kind(f"{name} was not checked {gap.message}"))
            for chip in kernel.chips_left if kernel.checked else ():
                cause = "no case was launched there. Give it more cases or time, or choose a --chip"
                errors.append(Unavailable(f"{name} was not checked on the {chip}: {cause}"))
            if kernel.checked or (kernel.unsupported_cases and not kernel.cases):
                continue
            if kernel.unchecked:
                reasons = [f"in {n:,} of them, {why}" for why, n in kernel.unchecked.most_common(3)]
                cases = f"{kernel.cases:,} case{'s' * (kernel.cases != 1)}"
                errors.append(
                    BadInput(f"{name} was not checked by its {cases}: {'; '.join(reasons)}")
                )
            else:
                cause = "; ".join(kernel.obstacles) or "the time ran out first"
                errors.append(Unavailable(f"{name} was not checked, since it ran no case: {cause}"))
        return errors

    def require_ran(self, named: Iterable[str]) -> None:
        """Raises `Unavailable` if a back end that was asked for by name, or all, ran no case."""
        tallies = self.backends
        idle = [name for name in named if name not in tallies or not tallies[name].ran]
        if not any(tally.ran for tally in tallies.values()):
            idle = idle or list(tallies)
        if idle:
            name = idle[0]
            reasons = tallies[name].reasons if name in tallies else [self.unavailable.get(name)]
            cause = "; ".join(filter(None, reasons)) or "the time ran out first"
            raise Unavailable(f"the {name} back end ran no case: {cause}")


_FIGURES = re.compile(r"\b\d+")


def _topic(note: Note) -> tuple[str, str]:
    return note.kernel, _FIGURES.sub("", note.message)
