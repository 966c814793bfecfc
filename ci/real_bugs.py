"""Fuzzes the kernels of tests/real_bugs under fresh seeds: `python ci/real_bugs.py SEED [NAME]...`

It exits with 1 if a fault is missed under most of the seeds, or a mended twin ever has a finding.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "tests/real_bugs"
SEEDS, CASES = 3, 300


def fuzz(name: str, seed: int) -> tuple[int, set[int]]:
    """The exit status, and the lines of the findings and the notes."""
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "ascdiff", "fuzz", f"{FOLDER / 'specs.py'}::{name}"]
        command += ["--huge", "--backend", "source", "--json", "--out", out]
        command += ["--seed", str(seed), "--max-examples", str(CASES)]
        result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode not in (0, 1):
        raise SystemExit(f"real bugs: {name} could not be fuzzed:\n{result.stderr}")
    summary = json.loads(result.stdout)
    return result.returncode, {each["line"] for each in summary["findings"] + summary["notes"]}


def is_as_expected(name: str, seeds: range) -> bool:
    lines = (FOLDER / f"kernels/{name}.cpp").read_text().splitlines()
    blamed = {number for number, line in enumerate(lines, 1) if "// blamed" in line}
    missed = [seed for seed in seeds if not blamed & fuzz(name, seed)[1]]
    alarms = [seed for seed in seeds if fuzz(f"{name}_mended", seed)[0]]
    report = f"real bugs: {name} is found under {len(seeds) - len(missed)} of {len(seeds)} seeds"
    report += f"; missed under {missed}" * bool(missed)
    print(report + f"; its mended twin fails under {alarms}" * bool(alarms), flush=True)
    return 2 * len(missed) < len(seeds) and not alarms


def main(seed: str, *names: str) -> int:
    seeds = range(int(seed), int(seed) + SEEDS)
    every = sorted(file.stem for file in FOLDER.glob("kernels/*.cpp"))
    failed = [name for name in names or every if not is_as_expected(name, seeds)]
    return int(bool(failed))


if __name__ == "__main__":
    raise SystemExit(main(*sys.argv[1:]))
