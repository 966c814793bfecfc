"""The manual's commands and examples, run as a reader would run them.

console   Each command runs, and must print the lines that are shown under it.
diff      The edit is made, for the commands that follow.
sh        Each ascdiff command must parse. It runs too, briefly, if it needs nothing but this tree.
python    Must compile. A whole spec must also pass on the example that it names.
"""

import os
import re
import shlex
import shutil
import subprocess
import sysconfig
from unittest.mock import patch

import numpy as np
import pytest
import typer

from ascdiff.cli import app
from kernels_py.ascendc.registry import CALLS
from kernels_py.ascendc.support import SUPPORT
from kernels_py.checks import subscribers
from support import pages
from support.compiled import run_source, write_entry
from support.emulated import computed, contents, holding
from support.fuzzing import fuzz_source, require_compiler

every_page = pytest.mark.parametrize("page", pages.PAGES, ids=lambda page: page.name)

_ASCDIFF = re.compile(r"(?:^|[\s/])ascdiff (\w.*?|--\w.*?)(?: [|&>].*)?$")
_ON_BUILT_INS = re.compile(r"ascdiff (run|fuzz|replay|doctor)\b(?!.*\.py)")
_NEEDS_MORE = re.compile(r"^(build|probe|recheck)\b|--backend (npu|sim)|--tx|[A-Z]{3}\b|~")


@pytest.fixture
def folder(repository, tmp_path):
    require_compiler()
    # That fixture makes a million calls, and has a test of its own.
    slow = shutil.ignore_patterns("*-chunk-index-wraps-*")
    for name in ("examples", "fixtures", "tests/real_bugs"):
        shutil.copytree(repository / name, tmp_path / name, ignore=slow)
    return tmp_path


@pytest.fixture
def shell(folder, request):
    def shell(command, wants_source=False):
        environment = os.environ | {"COLUMNS": "100", "NO_COLOR": "1"}
        environment["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
        if wants_source and _ON_BUILT_INS.search(command):
            environment["ASCDIFF_SOURCES"] = str(request.getfixturevalue("originals"))
        else:
            environment.pop("ASCDIFF_SOURCES", None)
        return subprocess.run(
            ["bash", "-c", command],
            cwd=folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

    return shell


def having(*languages):
    chosen = [p for p in pages.PAGES if any(b.language in languages for b in pages.blocks(p))]
    return pytest.mark.parametrize("page", chosen, ids=lambda page: page.name)


@having("console")
def test_commands_print_what_the_page_shows(page, folder, shell):
    for language, text in pages.blocks(page):
        if language == "diff" and text.startswith("---"):
            pages.apply_diff(text, folder)
        for command, shown in pages.exchanges(text) if language == "console" else ():
            result = shell(command, wants_source="--backend emulator" not in command)
            missing = pages.first_not_printed(shown, result.stdout)
            assert missing is None, f"$ {command}\n{result.stdout}"
            assert shown or result.returncode == 0, f"$ {command}\n{result.stdout}"


def shell_commands():
    """The arguments of each ascdiff command in an sh block, once."""
    found = {}
    for page in pages.PAGES:
        for language, text in pages.blocks(page):
            for line in text.replace("\\\n", "").splitlines() if language == "sh" else ():
                words = shlex.join(shlex.split(line, comments=True))
                if match := _ASCDIFF.search(re.sub(r"'([|&>]+)'", r"\1", words)):
                    found.setdefault(match[1], page.name)
    return [pytest.param(command, id=f"{name}: {command[:60]}") for command, name in found.items()]


@pytest.mark.parametrize("command", shell_commands())
def test_a_command_is_accepted(command, folder, shell):
    name, *arguments = shlex.split(command)
    if name.startswith("--"):
        assert shell(f"ascdiff {command}").returncode == 0
        return
    with typer.main.get_command(app).commands[name].make_context(name, list(arguments)):
        pass
    paths = [word.partition("::")[0] for word in arguments if "/" in word or ".py" in word]
    if not _NEEDS_MORE.search(command) and all((folder / path).exists() for path in paths):
        budget = " --max-examples 2" if name == "fuzz" else ""
        result = shell(f"ascdiff {command}{budget}", wants_source="--backend source" in command)
        assert result.returncode in (0, 1), result.stdout


@having("python")
def test_python_compiles_and_a_whole_spec_passes(page, folder):
    for number, (language, text) in enumerate(pages.blocks(page)):
        if language == "python":
            compile(text, page.name, "exec")
            if "import ascdiff" not in text:
                continue
            if named := re.search(r'source="(\w+\.cpp)"', text):
                [source] = folder.glob(f"examples/*/{named[1]}")
                (spec := source.with_name(f"block_{number}.py")).write_text(text, encoding="utf-8")
                assert fuzz_source(spec, cases=5).findings == []
            else:
                exec(text, {})


def test_the_recipe_for_an_instruction_gives_a_working_call(repository):
    [text] = [
        text
        for _, text in pages.blocks(repository / "docs/architecture.md")
        if "def Square" in text
    ]
    with patch.dict(CALLS), patch.dict(SUPPORT):
        exec(text, {})

        def kernel():
            values = holding(np.arange(8, dtype=np.float32))
            CALLS["Square"](values, values, 8)
            return contents(values).tolist()

        assert computed(kernel) == [number**2 for number in range(8)]


def test_the_recipe_for_a_check_gives_a_working_check(repository, tmp_path):
    page = repository / "docs/architecture.md"
    [text] = [text for _, text in pages.blocks(page) if "(Subscriber)" in text]
    exec(text, names := {})
    source = write_entry(tmp_path / "k.cpp", "out[0] = 1; *workspace = 0;")
    with patch.object(subscribers, "SUBSCRIBERS", (names["WorkspaceWrite"],)):
        [finding] = run_source(source, [1], workspace=1).findings
    assert finding.message == "it writes to the workspace"


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", pages.prose(page))
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


@every_page
def test_links_lead_somewhere(page):
    text = re.sub(r"`[^`\n]*`", "", pages.prose(page))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@pytest.mark.parametrize(
    ("shown", "missing"),
    [
        (["a   1", "...", "c in 9 s"], None),
        (["b ... d"], None),
        (["a 2"], "a 2"),
        (["c in 9 s", "a 1"], "a 1"),
    ],
)
def test_a_line_that_is_wrong_or_out_of_order_is_noticed(shown, missing):
    assert pages.first_not_printed(shown, "a 1\nb c d\nc in 0.2 s\n") == missing
