"""The manual's commands and examples, run as a reader would run them.

console   Each command runs, and must print the lines that are shown under it.
diff      The edit is made, for the commands that follow.
sh        Each ascdiff command runs and must pass; a campaign gets two cases. Any other command, and
          one that cannot run here, needs a reason in support/commands_not_run.py.
python    Must compile. A whole spec must also pass on the example that it names.

`--sources DIR` gets the five originals. A translation has its original's blocks, and is not run.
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
from support.commands_not_run import NOT_RUN
from support.compiled import run_source, write_entry
from support.emulated import computed, contents, holding
from support.fuzzing import fuzz_source, require_compiler

every_page = pytest.mark.parametrize("page", pages.PAGES, ids=lambda page: page.name)

ENGLISH = [page for page in pages.PAGES if pages.original_of(page) == page]
BARE = {command: page.name for page in ENGLISH for command in pages.bare_commands(page)}
COMMANDS = typer.main.get_command(app).commands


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
    def shell(command):
        environment = os.environ | {"COLUMNS": "100", "NO_COLOR": "1"}
        environment["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
        if "--sources DIR" in command:
            originals = shlex.quote(str(request.getfixturevalue("originals")))
            command = command.replace("--sources DIR", f"--sources {originals}")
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
    chosen = [p for p in ENGLISH if any(b.language in languages for b in pages.blocks(p))]
    return pytest.mark.parametrize("page", chosen, ids=lambda page: page.name)


@having("console")
def test_commands_print_what_the_page_shows(page, folder, shell):
    for language, text in pages.blocks(page):
        if language == "diff" and text.startswith("---"):
            pages.apply_diff(text, folder)
        for command, shown in pages.exchanges(text) if language == "console" else ():
            result = shell(command)
            missing = pages.first_not_printed(shown, result.stdout)
            assert missing is None, f"$ {command}\n{result.stdout}"
            assert shown or result.returncode == 0, f"$ {command}\n{result.stdout}"


@pytest.mark.parametrize("command", [each for each in BARE if each not in NOT_RUN])
def test_a_command_runs_unless_it_has_a_reason_not_to(command, shell):
    arguments = pages.ascdiff_arguments(command)
    advice = f"Show its output in a console block of {BARE[command]}, or list it in NOT_RUN."
    assert arguments and not any(each.startswith("--tx") for each in arguments), advice
    budget = ["--max-examples=2", "--seed=1"] * (arguments[0] == "fuzz")
    result = shell(shlex.join(["ascdiff", *arguments, *budget]))
    assert result.returncode == 0, f"{result.stdout}\n{advice}"


def test_a_command_that_is_not_run_is_in_the_manual_and_parses():
    assert set() == NOT_RUN - BARE.keys()
    for name, *arguments in filter(None, map(pages.ascdiff_arguments, NOT_RUN)):
        with COMMANDS[name].make_context(name, arguments):
            pass


def test_a_command_is_noticed_in_any_kind_of_block(tmp_path):
    (page := tmp_path / "page.md").write_text(
        "```sh\nmake && ascdiff list  # why\n```\n"
        "```text\nascdiff: an error\nA=1 tox\n$ ls\nci/npu.sh\n```\n"
        "```bash\nascdiff fuzz \\\n  --wide\n```\n"
    )
    found = ["make", "ascdiff list", "A=1 tox", "ls", "ci/npu.sh", "ascdiff fuzz --wide"]
    assert list(pages.bare_commands(page)) == found


def options_of(command):
    return {option for each in command.params for option in each.opts if option.startswith("-")}


@every_page
def test_a_command_in_a_sentence_exists_with_its_options(page):
    for name, rest in re.findall(r"`ascdiff (\w+)([^`]*)`", pages.prose(page)):
        assert set(re.findall(r"(?<!\S)--?[a-zA-Z][\w-]*", rest)) <= options_of(COMMANDS[name])


def test_every_option_is_in_the_manual():
    text = "".join(page.read_text(encoding="utf-8") for page in ENGLISH)
    options = {option for command in COMMANDS.values() for option in options_of(command)}
    assert options - set(re.findall(r"--?[a-zA-Z][\w-]*", text)) == set()


@pytest.mark.parametrize("page", sorted({*pages.PAGES} - {*ENGLISH}), ids=lambda page: page.name)
def test_a_translation_has_the_same_commands_edits_and_output(page):
    assert pages.blocks(page) == pages.blocks(pages.original_of(page))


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
