"""Adding up the trials, and deciding whether the harness passes."""

import tomllib
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path

MIN_MUTANTS = 150
MIN_RATE = 0.95
EQUIVALENTS = Path(__file__).with_name("equivalents.toml")


@dataclass(frozen=True)
class Mutant:
    kernel: str
    kind: str
    name: str
    caught_by: str | None
    """The check of the first new finding."""
    equivalent: str | None
    """Why it cannot change behaviour, if that is claimed."""


def equivalents(kernel: str, original_hash: str) -> dict[str, str]:
    """The reason for each mutant that is called equivalent. Names hold for one text only."""
    listed = tomllib.loads(EQUIVALENTS.read_text(encoding="utf-8")).get(kernel, {})
    return listed["reasons"] if listed.get("original") == original_hash else {}


def rate(mutants: Sequence[Mutant]) -> float:
    """The share that was caught of those that change behaviour."""
    changing = [each for each in mutants if each.caught_by or not each.equivalent]
    return sum(bool(each.caught_by) for each in changing) / len(changing) if changing else 1.0


def strict_rate(mutants: Sequence[Mutant]) -> float:
    """The rate if a card were to refute every assumption that a reason rests on."""
    return rate(
        [
            replace(each, equivalent=None) if "under assumption" in str(each.equivalent) else each
            for each in mutants
        ]
    )


def table(mutants: Sequence[Mutant]) -> str:
    """By kernel, by kind and in all, as Markdown."""
    keys: list[Callable[[Mutant], str]] = [
        attrgetter("kernel"),
        attrgetter("kind"),
        lambda _: "all",
    ]
    groups = defaultdict(list)
    for key in keys:
        for mutant in mutants:
            groups[key(mutant)].append(mutant)
    lines = ["| | Mutants | Caught | Equivalent | Missed | Raw rate | Rate |", "|---" * 7 + "|"]
    for name, group in groups.items():
        caught = sum(bool(each.caught_by) for each in group)
        excused = sum(bool(each.equivalent and not each.caught_by) for each in group)
        lines.append(
            f"| {name} | {len(group)} | {caught} | {excused} | {len(group) - caught - excused} "
            f"| {caught / len(group):.1%} | {rate(group):.1%} |"
        )
    return "\n".join(lines)


def shortfalls(mutants: Sequence[Mutant], whole_run: bool) -> list[str]:
    problems = [
        f"{each.kernel} {each.name} is called equivalent, but {each.caught_by} caught it"
        for each in mutants
        if each.caught_by and each.equivalent
    ]
    if whole_run and len(mutants) < MIN_MUTANTS:
        problems.append(f"{len(mutants)} mutants compiled, and at least {MIN_MUTANTS} must")
    if rate(mutants) < MIN_RATE:
        problems.append(f"{rate(mutants):.1%} were caught, and at least {MIN_RATE:.0%} must be")
    return problems
