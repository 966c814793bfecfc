"""Prints each ratio beside its target, and exits 1 if one is missed."""

import argparse
import os
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from ascdiff.backends.base import Options
from ascdiff.run.lookup import load_kernels
from ascdiff.run.runner import make_backend
from benchmarks.speed import (
    casts,
    commands,
    explaining,
    fuzz_cases,
    gathers,
    peers,
    registers,
    scaling,
    scopes,
    tilings,
)
from benchmarks.speed.timing import Row

PARTS = (
    "cast",
    "peers",
    "fuzz",
    "registers",
    "scopes",
    "gathers",
    "explaining",
    "scaling",
    "commands",
    "operators",
)


def rows(parts: list[str], sources: str | None, operators: list[Path]) -> Iterator[Row]:
    backends = []
    for name in ("emulator", "source"):
        backend = make_backend(name, Options(backends=(name,), sources=sources))
        availability = backend.availability()
        obstacles = [why for kernel in load_kernels(None) if (why := backend.obstacle(kernel))]
        if availability.usable and not obstacles:
            backends.append(backend)
        else:
            print(f"Not measured: {name}: {obstacles[0] if obstacles else availability.detail}")
    for backend in backends:
        if "cast" in parts:
            yield from casts.against_astype(backend)
        if "fuzz" in parts:
            yield from fuzz_cases.against_empty_example(backend.options)
        if "registers" in parts:
            yield from registers.against_slice_copy(backend)
        if "scaling" in parts:
            yield from scaling.against_itself(backend)
        if "scopes" in parts and backend.name == "source":
            yield from scopes.against_numpy(backend)
            yield from scopes.against_single_calls(backend)
        if "gathers" in parts and backend.name == "source":
            yield from gathers.against_indexing(backend)
            yield from gathers.against_oclgrind(backend)
        if "explaining" in parts:
            yield from explaining.against_passing(backend)
    if "commands" in parts:
        yield from commands.exec_against_run()
    if "operators" in parts:
        yield from commands.first_verdict_against_run(operators, sources)
        yield from tilings.against_empty_example(operators, sources)
    if "peers" in parts:
        if missing := [name for name in peers.PACKAGES if find_spec(name) is None]:
            print(f"Not measured: the peers: {', '.join(missing)} not installed")
        elif len(os.sched_getaffinity(0)) < 2:
            print("Not measured: the peers: Pallas hangs with only one CPU")
        else:
            yield from peers.against_peers(backends)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS)
    parser.add_argument("--sources", default=os.environ.get("ASCDIFF_SOURCES"))
    examples = sorted((commands.EXAMPLES / "operators").iterdir())
    parser.add_argument("--operators", nargs="+", type=Path, default=examples, metavar="FOLDER")
    arguments = parser.parse_args()
    missed = 0
    for row in rows(arguments.only or list(PARTS), arguments.sources, arguments.operators):
        missed += not row.holds
        target = "no target" if row.target is None else f"target {row.target}"
        relation = f"{'faster than' if row.faster else 'times'} {row.against}"
        print(
            f"{'ok    ' if row.holds else 'MISSED'} {row.backend:8} {row.work}: {row.ratio:.1f} "
            f"{'times ' * row.faster}{relation} ({target}; {row.detail})",
            flush=True,
        )
    return int(missed > 0)


if __name__ == "__main__":
    raise SystemExit(main())
