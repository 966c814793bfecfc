"""What is said of a finding, in the same words in the terminal and in the report."""

import json

from ascdiff.findings import Finding, Picture, Step
from ascdiff.report.excerpt import clipped
from ascdiff.report.paths import location

_SENDERS = {
    "real": "real callers send it",
    "scaled": "on a scaled-down UB",
    "wide": "accepted, but no real caller sends it",
}


def facts(finding: Finding) -> list[tuple[str, str]]:
    """Labels and values, leaving out what the back end could not tell."""
    offset = "" if finding.offset is None else f", byte {finding.offset:,}"
    senders = f"  ({_SENDERS[finding.reach]})" if finding.reach else ""
    rows = [
        ("call", clipped(finding.step.text) if finding.step else finding.call),
        ("buffer", finding.buffer and finding.buffer + offset),
        ("output", finding.picture and damage(finding.picture)),
        ("case", clipped(json.dumps(finding.case, ensure_ascii=False)) + senders),
        ("seen", f"{finding.kernel} on the {finding.backend} back end, chip {finding.chip}"),
        ("defect", finding.defect),
        ("verdict", finding.verdict),
    ]
    for other in finding.also:
        where = location(other) and f" at {location(other)}"
        rows.append(("also", f"{other.check} on {other.backend}{where}"))
    return [(label, value) for label, value in rows if value]


def actor(of: Finding | Step) -> str:
    """The core and pipe that made a call."""
    parts = [of.core is not None and f"core {of.core}", of.pipe and f"pipe {of.pipe}"]
    return ", ".join(part for part in parts if part)


def damage(picture: Picture) -> str:
    counts = {
        "wrong": picture.wrong,
        "unwritten": picture.unwritten,
        "undefined": picture.undefined,
    }
    bad = ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
    return f"{bad or 'nothing wrong'} in {picture.dtype}{picture.shape}"
