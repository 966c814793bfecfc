"""report.html: one file, with no script and nothing to fetch."""

from importlib.metadata import version
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from ascdiff.common.atomic import write_atomically
from ascdiff.findings.summary import Changes, FileCoverage, Summary
from ascdiff.report.command import reproduce
from ascdiff.report.excerpt import Line, clipped, excerpt, source_lines
from ascdiff.report.facts import activity, actor, facts, uncovered
from ascdiff.report.library import by_verdict, most_wanted
from ascdiff.report.paths import location, nearby
from ascdiff.report.svg import draw
from ascdiff.report.timeline import timeline
from ascdiff.report.wording import counted, spans

_MOST_LISTED = 25
_MOST_IN_FULL = 300
"""Of a library's findings. The others have no picture or calls, which keeps the file small."""


def write_report(summary: Summary, path: Path, sources: Path | None = None) -> None:
    changes = summary.changes or Changes()
    page = _template("report.html", sources).render(
        summary=summary,
        findings=sorted(summary.findings, key=lambda finding: finding.known),
        changes=changes,
        first_seen=[summary.findings[position] for position in changes.findings],
    )
    write_atomically(path, page)


def write_library_report(summary: Summary, path: Path, sources: Path | None = None) -> None:
    page = _template("library.html", sources).render(
        summary=summary,
        groups=by_verdict(summary),
        wanted=most_wanted(summary),
        most_listed=_MOST_LISTED,
        most_in_full=_MOST_IN_FULL,
    )
    write_atomically(path, page)


def _template(name: str, sources: Path | None) -> Template:
    environment = Environment(
        loader=PackageLoader("ascdiff.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = (actor, clipped, draw, excerpt, facts, location, nearby, timeline, unreached)
    environment.globals.update({helper.__name__: helper for helper in helpers})
    environment.globals.update(activity=activity, counted=counted, uncovered=uncovered, spans=spans)
    environment.globals["reproduce"] = lambda finding: reproduce(finding, sources)
    environment.filters["grouped"] = "{:,}".format
    return environment.get_template(name, globals={"version": version("ascdiff")})


def unreached(coverage: FileCoverage) -> list[Line]:
    texts = dict(source_lines(coverage.file))
    return [Line(number, texts.get(number, "")) for number in coverage.never_reached]
