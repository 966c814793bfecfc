"""The proof that a port is faithful: it issues the same calls as its original."""

from itertools import zip_longest

from ascdiff.backends.base import Result
from ascdiff.backends.explain import blaming, step_of
from ascdiff.case.job import Job
from ascdiff.findings.finding import Finding, Related


def first_difference(job: Job, port: Result, original: Result) -> Finding | None:
    assert port.calls is not None and original.calls is not None
    ported = (call for call in port.calls if call.compared)
    issued = (call for call in original.calls if call.compared)
    for number, (ours, theirs) in enumerate(zip_longest(ported, issued), 1):
        if (
            ours is not None
            and theirs is not None
            and (ours.core, ours.name, ours.arguments)
            == (theirs.core, theirs.name, theirs.arguments)
        ):
            continue
        # Calls that are not compared use up the step budget too, so endless loops stop unevenly.
        if (ours is None or theirs is None) and port.ran_out and original.ran_out:
            return None
        message = (
            f"port and original differ at call {number}: the original issues "
            f"{theirs or 'no more'}, and the port {ours or 'no more'}"
        )
        blamed, side = (ours, port) if theirs is None else (theirs, original)
        related = [Related(label="the port's call", step=step_of(ours))] if ours and theirs else []
        details = blaming(blamed, side.calls or ())
        return job.finding(side.backend, "divergence", message, related=related, **details)
    return None
