"""A campaign in this process, on a kernel's own C++."""

import pytest

from ascdiff.backends.base import Options
from ascdiff.campaign.alarm import Alarm
from ascdiff.campaign.plan import Plan
from ascdiff.campaign.results import Results
from ascdiff.campaign.worker_loop import work
from ascdiff.run.lookup import load_kernel
from ascdiff.run.runner import make_backend

SOURCE = Options(backends=("source",))


def require_compiler():
    availability = make_backend("source", SOURCE).availability()
    if not availability.usable:
        pytest.skip(availability.detail)


def fuzz_source(spec, cases, huge=False):
    """The summary of `ascdiff fuzz SPEC --backend source --max-examples CASES --seed 1`."""
    require_compiler()
    results = Results(None)
    plan = Plan(options=SOURCE, seed=1, max_examples=cases, huge=huge)
    work(plan, [load_kernel(str(spec))], Alarm(), results.receive)
    summary = results.close()
    assert summary.backends["source"].ran == cases
    return summary
