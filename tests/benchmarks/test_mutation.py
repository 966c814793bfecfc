import subprocess
import sys

import pytest

from ascdiff.run.lookup import load_kernel
from ascdiff.spec.kernel import source_hash
from benchmarks.mutation import edits, score
from benchmarks.mutation.__main__ import MUTANTS, SAMPLE_SEED
from support.fuzzing import require_compiler

KERNEL = """\
#define TWICE(x) (2 * x)
void Fill(uint16_t count) {  // 1 + 1
    Log("3 - 2");
    SetFlag<HardEvent::V_S>(id);
    WaitFlag<HardEvent::V_S>(id);
    for (int i = 0; i < count; i++) {
        offset += step;
    }
}
"""


def mutant(caught_by=None, equivalent=None):
    return score.Mutant("concat", "constant", "1:1 0 to 1", caught_by, equivalent)


def test_mutations_touch_code_only_and_keep_the_lines():
    mutations = [mutation for _, mutation in edits.shuffled_mutations(KERNEL, 0)]
    assert sorted(mutation.name(KERNEL) for mutation in mutations) == [
        "2:11 uint16_t to uint8_t",
        "3:5 statement dropped",
        "4:5 flag pair dropped",
        "4:5 statement dropped",
        "5:5 statement dropped",
        "6:18 0 to 1",
        "6:23 < to <=",
        "7:16 += to -=",
        "7:9 statement dropped",
    ]
    for mutation in mutations:
        assert mutation.apply(KERNEL) != KERNEL
        assert mutation.apply(KERNEL).count("\n") == KERNEL.count("\n")


def test_a_harmless_rewrite_changes_the_spelling():
    rewritten = edits.rewritten(KERNEL)
    assert "for (int position = 0; count > position; ++position) {\r\n" in rewritten
    assert "offset = offset + (step);" in rewritten


def test_only_an_excused_survivor_leaves_the_rate():
    mutants = [*[mutant("bounds")] * 3, mutant(), mutant(equivalent="unused")]
    assert score.table(mutants).endswith("| all | 5 | 3 | 1 | 1 | 60.0% | 75.0% |")
    assert score.shortfalls(mutants, whole_run=True) == [
        "5 mutants compiled, and at least 150 must",
        "75.0% were caught, and at least 95% must be",
    ]
    assert score.shortfalls([*[mutant("bounds")] * 19, mutant()], whole_run=False) == []


def test_the_strict_rate_takes_no_assumption_for_a_reason():
    mutants = [mutant("race"), mutant(None, "unused"), mutant(None, "safe, under assumption P19")]
    assert (score.rate(mutants), score.strict_rate(mutants)) == (1.0, 0.5)


def test_catching_an_excused_mutant_disproves_the_excuse():
    (problem,) = score.shortfalls([mutant("race", "unused")], whole_run=False)
    assert problem == "concat 1:1 0 to 1 is called equivalent, but race caught it"


@pytest.mark.parametrize("name", MUTANTS)
def test_each_excuse_names_a_mutation_of_the_original(name, originals):
    original = originals / load_kernel(name).originals[0].path
    text = original.read_text(encoding="utf-8")
    names = {mutation.name(text) for _, mutation in edits.shuffled_mutations(text, SAMPLE_SEED)}
    assert set() < score.equivalents(name, source_hash(original)).keys() <= names
    assert score.equivalents(name, "another version") == {}


def test_the_benchmark_catches_a_mutant(repository, originals):
    require_compiler()
    command = ["-m", "benchmarks.mutation", "atvc-broadcast", "--sources", originals]
    command += ["--only", "68:42 8 to 9", "--seconds", "100"]
    done = subprocess.run(
        [sys.executable, *command], cwd=repository, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "| all | 1 | 1 | 0 | 0 | 100.0% | 100.0% |" in done.stdout
