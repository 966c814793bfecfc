"""How many more cases `ascdiff fuzz -j N` runs than `-j 1` in the same time, start-up included.

    python benchmarks/parallel.py [--time SECONDS] [--jobs N] [--rounds N] [fuzz's arguments]

It needs N idle cores. It fails if the ratio is below 0.85 N, which is 1.7 for two.
"""

import argparse
import json
import subprocess
import sys
import tempfile

EFFICIENCY = 0.85


def cases_run(jobs: int, seconds: float, seed: int, arguments: list[str]) -> int:
    with tempfile.TemporaryDirectory() as out:
        options = [f"-j{jobs}", f"--time={seconds}", f"--seed={seed}", f"--out={out}", "--json"]
        command = [sys.executable, "-m", "ascdiff", "fuzz", *options, *arguments]
        done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"ascdiff fuzz ended with status {done.returncode}:\n{done.stderr}")
    return int(sum(json.loads(done.stdout)["cases"].values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0], allow_abbrev=False)
    parser.add_argument("--time", type=float, default=60, help="seconds for each run")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=2, help="pairs of runs, each with its seed")
    options, arguments = parser.parse_known_args()

    alone = together = 0
    for seed in range(1, options.rounds + 1):
        one, many = (
            cases_run(jobs, options.time, seed, arguments or ["--backend=emulator"])
            for jobs in (1, options.jobs)
        )
        print(f"seed {seed}: {one:,} cases with -j 1, {many:,} with -j {options.jobs}")
        alone, together = alone + one, together + many
    ratio, target = together / alone, EFFICIENCY * options.jobs
    print(f"-j {options.jobs} runs {ratio:.2f} times the cases of -j 1 (target: {target:.2f})")
    sys.exit(ratio < target)


if __name__ == "__main__":
    main()
