"""Keeping a kernel that loops for ever from taking the whole campaign."""

from ascdiff.case.job import Job
from ascdiff.run.runner import Outcome

_SHORTEST = 3000
_SLACK = 4


class HangBudget:
    """A step budget far below the one that proves a hang, for use once a hang has been proved."""

    def __init__(self) -> None:
        self._longest = 0

    def watch(self, outcome: Outcome) -> None:
        for result in outcome.results.values():
            if not result.ran_out:
                self._longest = max(self._longest, result.steps)

    def apply(self, job: Job) -> None:
        if job.launch.step_budget is None:
            job.launch.step_budget = max(_SHORTEST, _SLACK * self._longest)
