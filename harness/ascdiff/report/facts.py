"""What is said of a finding or an operator, in the same words in the terminal and in the report."""

import json

from ascdiff.findings.finding import Finding, Picture, Sighting, Step
from ascdiff.findings.summary import KernelSummary
from ascdiff.report.excerpt import clipped
from ascdiff.report.paths import location
from ascdiff.report.wording import counted, listed

_SENDERS = {
    "scaled": "on a scaled-down UB",
    "wide": "accepted, but no real caller sends it",
}
_UNCERTAIN = "this call made the element; the fault may be here or in a call that is noted"
_MOST_KEYS = 20
_FEWEST_REFUSALS = 5


def facts(finding: Finding) -> list[tuple[str, str]]:
    """Labels and values, leaving out what the back end could not tell."""
    offset = "" if finding.offset is None else f", byte {finding.offset:,}"
    senders = f"  ({_SENDERS[finding.reach]})" if finding.reach in _SENDERS else ""
    rows = [
        ("call", clipped(finding.step.text) if finding.step else finding.call),
        ("buffer", finding.buffer and finding.buffer + offset),
        ("output", finding.picture and damage(finding.picture)),
        ("inputs", "; ".join(finding.inputs)),
        ("blame", None if finding.line_is_certain else _UNCERTAIN),
        ("extent", _extent(finding)),
        ("build", finding.auto_sync),
        ("case", clipped(json.dumps(finding.case, ensure_ascii=False)) + senders),
        ("seen", f"{finding.kernel} on the {finding.backend} back end, chip {finding.chip}"),
        ("defect", finding.defect),
        ("unlike", finding.unlike and f"the known defect {finding.unlike}, whose symptom differs"),
        ("verdict", finding.verdict),
    ]
    also = dict.fromkeys(_difference(other, finding) for other in finding.also)
    rows += [("also", text) for text in also]
    return [(label, value) for label, value in rows if value]


def uncovered(kernel: KernelSummary) -> list[tuple[str, str]]:
    """What its cases did not cover."""
    rows = [
        ("unsupported", f"{counted(count, 'case')} reached {name}, which is not emulated")
        for name, count in kernel.unsupported_cases.most_common()
    ]
    if kernel.without_reference:
        some = f" in {counted(kernel.without_reference, 'case')}" * bool(kernel.has_reference)
        why = kernel.why_no_reference and f": {kernel.why_no_reference}"
        rows.append(("no reference", f"values were not compared with a reference{some}{why}"))
    if kernel.huge is not None:
        rows.append(("huge", str(kernel.huge)))
    if kernel.too_long:
        rows.append(("too long", f"{counted(kernel.too_long, 'case')} stopped, and not judged"))
    refused = kernel.refused_dtypes.items()
    if never := [
        row for row, n in refused if n >= _FEWEST_REFUSALS and row not in kernel.accepted_dtypes
    ]:
        rows.append(("always refused", listed(sorted(never), _MOST_KEYS)))
    for chip, keys in kernel.keys_never_reached.items():
        text = f"{listed([str(key) for key in keys], _MOST_KEYS)} on the {chip}"
        rows.append(("keys never reached", text))
    return rows


def activity(kernel: KernelSummary) -> list[tuple[str, str]]:
    """What was done for it besides running cases."""
    rows = []
    if kernel.compared:
        rows.append(("compared", f"port and original, in {counted(kernel.compared, 'case')}"))
    if kernel.tilings:
        corners = len(+kernel.corners)
        rows.append(("searched", f"{kernel.tilings:,} tilings; corners launched: {corners}"))
    return rows


def _extent(finding: Finding) -> str | None:
    if not finding.overhang:
        return None
    is_local = bool(finding.related)  # Only a local buffer has a call that gave it its size.
    advice = "" if is_local else "; if callers pad their tensors, say how far with --padding"
    return f"an overhang, of less than a block{advice}"


def _difference(other: Sighting, finding: Finding) -> str:
    """Another sighting, leaving out the back end and the line where they are the finding's."""
    backend = "" if other.backend == finding.backend else f" on {other.backend}"
    place = "" if location(other) in ("", location(finding)) else f" at {location(other)}"
    return other.check + backend + place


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
