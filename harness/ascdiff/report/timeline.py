"""A race as lanes, one to a pipe, with the calls from its first access to its second."""

from dataclasses import dataclass

from ascdiff.findings.finding import Finding, Step

MAX_COLUMNS = 8
_PIPES = ("S", "MTE2", "V", "MTE3")


@dataclass(frozen=True)
class Event:
    step: Step
    lane: int
    column: int
    racing: bool


@dataclass(frozen=True)
class Timeline:
    lanes: list[str]
    events: list[Event]
    """In program order; the first and last are the two accesses."""
    left_out: int
    """Calls between the two that there is no room for."""


def timeline(finding: Finding) -> Timeline | None:
    if finding.check not in ("race", "core-race") or not finding.step or not finding.related:
        return None
    first, last = finding.related[0].step, finding.step
    one_core = first.core == last.core
    between = [s for s in finding.last_calls if one_core and first.step < s.step < last.step]
    # Flags and queues matter most, and they are near the two ends.
    half = (MAX_COLUMNS - 2) // 2
    kept = between if len(between) <= 2 * half else between[:half] + between[-half:]
    steps = [first, *kept, last]

    def lane(step: Step) -> tuple[int, int, str]:
        pipe = step.pipe or "S"
        return step.core or 0, _PIPES.index(pipe) if pipe in _PIPES else len(_PIPES), pipe

    lanes = sorted(set(map(lane, steps)))
    return Timeline(
        [pipe if one_core else f"core {core} {pipe}" for core, _, pipe in lanes],
        [
            Event(step, lanes.index(lane(step)), column, step is first or step is last)
            for column, step in enumerate(steps)
        ],
        len(between) - len(kept),
    )
