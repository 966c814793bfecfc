"""Why a campaign that found nothing new may still be no pass."""

import hashlib
import json
import re
import shlex
from pathlib import Path

from ascdiff.campaign.plan import Plan
from ascdiff.common.atomic import write_atomically
from ascdiff.common.errors import AscdiffError, Unavailable
from ascdiff.findings.summary import Summary, Unfinished
from ascdiff.report.command import as_argument


def shortfalls(summary: Summary, plan: Plan, out: Path | None) -> list[AscdiffError]:
    """Each kernel is judged on its own. The first error decides the exit status."""
    errors: list[AscdiffError] = [_cut_off(each, plan, out) for each in summary.unfinished]
    try:
        if plan.options.backends:
            summary.require_ran(plan.options.backends)
    except Unavailable as error:
        return [*errors, error]
    judged = [
        name for name, kernel in summary.kernels.items() if plan.named or not kernel.obstacles
    ]
    return errors + summary.not_checked(judged)


def _cut_off(unfinished: Unfinished, plan: Plan, out: Path | None) -> Unavailable:
    case = json.dumps(unfinished.case)
    words = ["ascdiff", "run", as_argument(unfinished.spec), "--case", case]
    words += ["--sources", as_argument(plan.options.sources)] if plan.options.sources else []
    message = (
        f"{unfinished.kernel}: the time ran out during a case that had run for "
        f"{unfinished.seconds:.1f} s, and may never end. To finish it: {shlex.join(words)}"
    )
    if out is not None:
        title = re.sub(r"[^\w-]+", "-", unfinished.kernel)[:60]
        path = out / "unfinished" / f"{title}-{hashlib.sha256(case.encode()).hexdigest()[:8]}.json"
        try:
            write_atomically(path, case + "\n")
            message += f"\nThe case is saved in {path}"
        except OSError as error:
            message += f"\nThe case could not be saved in {path}: {error.strerror}"
    return Unavailable(message)
