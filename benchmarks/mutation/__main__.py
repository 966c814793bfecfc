"""`python -m benchmarks.mutation --sources DIR`; see docs/mutation.md."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from ascdiff.common.errors import AscdiffError, CompileError, Unavailable, Unsupported
from ascdiff.run.lookup import load_kernels
from ascdiff.spec.kernel import Kernel, source_hash
from benchmarks.mutation import edits, score
from benchmarks.mutation.trial import fuzz_edited

MUTANTS = {
    "autofuse-broadcast": 50,
    "broadcast-to": 44,
    "foreach-cast": 24,
    "concat": 22,
    "atvc-broadcast": 14,
}
"""Longer originals get more."""
SAMPLE_SEED = 0


def mutants(
    kernel: Kernel, sources: Path, only: list[str], seconds: float, seed: int
) -> Iterator[score.Mutant]:
    """Fuzzes each mutation that compiles."""
    original = sources / kernel.originals[0].path
    text = original.read_text(encoding="utf-8")
    reasons = score.equivalents(kernel.name, source_hash(original))
    for kind, mutation in edits.shuffled_mutations(text, SAMPLE_SEED):
        name = mutation.name(text)
        if only and name not in only:
            continue
        try:
            trial = fuzz_edited(kernel, mutation.apply(text), seconds, seed)
        except (CompileError, Unsupported):
            print(f"{kernel.name} {name}: does not compile", flush=True)
            continue
        reason = reasons.get(name)
        remark = "" if trial.check else f"; equivalent: {reason}" if reason else "; MISSED"
        print(f"{kernel.name} {name}: {trial}{remark}", flush=True)
        yield score.Mutant(kernel.name, kind, name, trial.check, reason)


def false_alarms(kernel: Kernel, sources: Path, seconds: float, seed: int) -> Iterator[str]:
    """A rewrite is the original and more, so this also shows that the original is quiet."""
    text = (sources / kernel.originals[0].path).read_text(encoding="utf-8")
    trial = fuzz_edited(kernel, edits.rewritten(text), seconds, seed)
    print(f"{kernel.name} rewritten harmlessly: {trial}", flush=True)
    if trial.check:
        yield f"a harmless rewrite of {kernel.name} raised an alarm"


def main(
    sources: Annotated[Path, typer.Option(envvar="ASCDIFF_SOURCES", help="Holds the originals.")],
    kernels: Annotated[list[str] | None, typer.Argument(help="By default, all five.")] = None,
    only: Annotated[list[str] | None, typer.Option(help="A mutant's name; repeatable.")] = None,
    seconds: Annotated[float, typer.Option(min=1, help="CPU time for each mutant.")] = 15,
    seed: Annotated[int, typer.Option(help="For the fuzzing; the mutants stay the same.")] = 0,
) -> None:
    """Fuzzes mutated copies of the originals, and counts how many are caught."""
    tried: list[score.Mutant] = []
    problems: list[str] = []
    try:
        for kernel in load_kernels(kernels):
            if kernel.name not in MUTANTS or kernel.missing_originals(sources):
                raise Unavailable(f"{sources} holds no original of {kernel.name}")
            if not only:
                problems += false_alarms(kernel, sources, seconds, seed)
            each = mutants(kernel, sources, only or [], seconds, seed)
            tried += islice(each, MUTANTS[kernel.name])
    except AscdiffError as error:
        typer.echo(error, err=True)
        raise typer.Exit(error.status) from None
    if not tried:
        raise typer.BadParameter("no mutant that compiles has such a name", param_hint="--only")
    problems += score.shortfalls(tried, whole_run=not (kernels or only))
    strictly = f"With no reason that rests on an assumption: {score.strict_rate(tried):.1%}"
    print("", score.table(tried), "", strictly, *problems, sep="\n")
    raise typer.Exit(bool(problems))


if __name__ == "__main__":
    typer.run(main)
