"""What a campaign is asked to do, and what its processes say. Both cross machines as JSON."""

from pathlib import Path

from pydantic import ConfigDict, Field

from ascdiff.backends.base import Options
from ascdiff.findings.finding import Finding, Record
from ascdiff.findings.summary import Summary
from ascdiff.fixtures import Fixture

CHANNEL = "ascdiff"
"""Where a worker finds its line to the controller, among pytest-xdist's inputs."""


class Plan(Record):
    options: Options = Options()
    seed: int = 0
    max_examples: int | None = None
    """For each kernel. With neither this nor `seconds`, the campaign runs until it is stopped."""
    seconds: float | None = None
    wide: bool = False
    huge: bool = False
    chip: str | None = None
    """The only one to draw cases for."""
    honour_known: bool = True
    shrink_known: bool = True
    """False where known defects will not be shown, so that their cases do not matter."""
    database: Path | None = None
    reuse: bool = True
    """Whether to begin with what earlier runs left in the database."""
    named: bool = True
    """Whether the user chose the kernels. If not, one that cannot run here is only skipped."""
    fixtures: dict[str, Fixture] = Field(default_factory=dict)
    """Those of the kernels' known defects, by path."""
    stream: int = 0
    """Which of the seed's sequences of cases to draw. Each worker has its own."""
    done: dict[str, int] = Field(default_factory=dict)
    """Cases of each kernel that were run already, by a worker that this one replaces."""


class Assignment(Record):
    """One worker's share."""

    model_config = ConfigDict(ser_json_inf_nan="constants")

    plan: Plan
    kernels: list[str]
    seconds_left: float | None


class Update(Record):
    """One process's news."""

    # By default, an infinity or a NaN in a case would arrive as None.
    model_config = ConfigDict(ser_json_inf_nan="constants")

    counts: Summary
    """All that it has done so far, without findings."""
    findings: list[Finding] = Field(default_factory=list)
    """New since its last update, or with a smaller case."""
    shrinking: str | None = None
    """The kernel that it is shrinking a case of."""
