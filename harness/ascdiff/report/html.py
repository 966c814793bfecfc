"""report.html: one file, with no script and nothing to fetch."""

from importlib.metadata import version
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from ascdiff.common.atomic import write_atomically
from ascdiff.findings.summary import FileCoverage, Summary
from ascdiff.report.command import reproduce
from ascdiff.report.excerpt import Line, clipped, excerpt, source_lines
from ascdiff.report.facts import actor, facts
from ascdiff.report.paths import location, nearby
from ascdiff.report.svg import draw
from ascdiff.report.timeline import timeline


def write_report(summary: Summary, path: Path, sources: Path | None = None) -> None:
    environment = Environment(
        loader=PackageLoader("ascdiff.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = (actor, clipped, draw, excerpt, facts, location, nearby, timeline, unreached)
    environment.globals.update({helper.__name__: helper for helper in helpers})
    environment.globals["reproduce"] = lambda finding: reproduce(finding, sources)
    environment.filters["grouped"] = "{:,}".format
    page = environment.get_template("report.html").render(
        summary=summary,
        findings=sorted(summary.findings, key=lambda finding: finding.known),
        version=version("ascdiff"),
    )
    write_atomically(path, page)


def unreached(coverage: FileCoverage) -> list[Line]:
    texts = dict(source_lines(coverage.file))
    return [Line(number, texts.get(number, "")) for number in coverage.never_reached]
