"""Whole commands, each just after an edit, so that each has to compile."""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.speed.timing import Row, in_turn, milliseconds, ratio

EXAMPLES = Path(__file__).parents[2] / "examples"


def exec_against_run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(EXAMPLES, Path(scratch, "examples")))

        def after_edit(source: str, *arguments: str) -> None:
            with (folder / source).open("a") as file:
                file.write(f"constexpr int edit_{time.time_ns()} = 0;\n")
            command = [sys.executable, "-m", "ascdiff", *arguments]
            subprocess.run(command, cwd=folder, check=True, capture_output=True)

        program, case = "program/powers.asc", '{"n": 16384, "cores": 8}'
        whole, single = in_turn(
            lambda: after_edit(program, "exec", program),
            lambda: after_edit("add/add.cpp", "run", "add/spec.py", "--case", case),
            rounds=5,
            clock=time.perf_counter,
        )
    detail = milliseconds(whole, single)
    yield Row("exec after an edit", "source", "run", ratio(whole, single), 3, detail=detail)
