"""Running the kernels of chain_spec.py."""

import json
import os
from pathlib import Path

from support.command_line import ascdiff_json

SPEC = Path(__file__).with_name("chain_spec.py")


def plant(**faults):
    """Each fault is there from that many elements on."""
    names = {name.replace("_", " "): least for name, least in faults.items()}
    os.environ["CHAIN_FAULTS"] = json.dumps(names)


def fuzz(name, out, *more):
    budget = () if "--time" in more else ("--max-examples", 80)
    return ascdiff_json("fuzz", f"{SPEC}::{name}", *budget, "--seed", 1, "--out", out, *more)


def run(name, *more, **case):
    return ascdiff_json("run", f"{SPEC}::{name}", "--case", json.dumps(case), *more)


def new(output):
    return [each for each in output["findings"] if not each["known"]]


def mark_of(place):
    """The comment at the end of a finding's line."""
    return SPEC.read_text().splitlines()[place["line"] - 1].rpartition("# ")[2]
