"""The outcome of a command: what `--json` prints, and what the report is made from."""

from collections import Counter

from pydantic import BaseModel, ConfigDict, computed_field

from ascdiff.findings import Finding, Note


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


class KernelSummary(Counts):
    cases: int = 0
    seconds: float = 0.0
    tilings: int = 0
    """Tilings searched without a launch."""
    reach: Counter[str] = Counter()
    """Cases by who sends them: real, scaled or wide."""
    backends: dict[str, Tally] = {}
    compared: int = 0
    """Cases in which the port's calls were compared with the original's."""
    known: list[KnownDefect] = []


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
    problems: list[str] = []
    """Trouble that is no kernel's fault: a worker died, a file could not be written."""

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
