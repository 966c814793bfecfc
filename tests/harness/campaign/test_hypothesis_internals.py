"""What ascdiff assumes of Hypothesis beyond its public API.

If one of these fails after an upgrade, Hypothesis has changed: adapt
ascdiff/campaign/hypothesis_internals.py, or keep the cap in pyproject.toml.
"""

import inspect
from contextlib import suppress
from random import Random
from unittest.mock import patch

import pytest
from hypothesis import Phase, assume, configuration, given
from hypothesis import strategies as st
from hypothesis.errors import UnsatisfiedAssumption
from hypothesis.internal.conjecture.providers import PrimitiveProvider

from ascdiff.campaign import hypothesis_internals as internals
from ascdiff.campaign.choices import Finished, ScriptedProvider

DRAWS = {
    "draw_boolean": ["p"],
    "draw_integer": ["min_value", "max_value", "weights", "shrink_towards"],
    "draw_float": ["min_value", "max_value", "allow_nan", "smallest_nonzero_magnitude"],
    "draw_string": ["intervals", "min_size", "max_size"],
    "draw_bytes": ["min_size", "max_size"],
}
CHOICES = (True, 77, 0.5, "ab", b"\x01\x02")
ONE_OF_EACH = st.tuples(
    st.booleans(), st.integers(0, 99), st.floats(0, 1), st.text("abc"), st.binary()
)


def cases_seen(strategy, scripts, phases=(Phase.generate,), fails=lambda case: False):
    """Each case that a test gets, with its choices and whether the provider made them."""
    seen = []

    @internals.settings_with(ScriptedProvider, phases=phases, report_multiple_bugs=False)
    @given(strategy)
    def test(case):
        seen.append((case, internals.current_choices(), internals.is_from_provider()))
        if fails(case):
            raise LookupError

    ScriptedProvider.scripts, ScriptedProvider.random = iter(scripts), Random(0)
    with suppress(Finished, LookupError):
        test()
    return seen


def test_a_provider_must_supply_the_same_five_draws():
    assert PrimitiveProvider.__abstractmethods__ == set(DRAWS), "Hypothesis asks for other methods"


@pytest.mark.parametrize("provider", [PrimitiveProvider, ScriptedProvider])
@pytest.mark.parametrize("draw", DRAWS)
def test_each_draw_has_the_same_parameters(provider, draw):
    _, *parameters = inspect.signature(getattr(provider, draw)).parameters
    assert parameters == DRAWS[draw], f"{provider.__name__}.{draw} has other parameters"


def test_hypothesis_draws_the_simplest_case_and_then_a_new_provider_draws_each():
    seen = cases_seen(st.integers(0, 99), [[7], [8]])
    assert seen == [(0, (0,), False), (7, (7,), True), (8, (8,), True)]


def test_each_kind_of_choice_reaches_the_strategy_and_is_reported_back():
    assert cases_seen(ONE_OF_EACH, [CHOICES])[-1] == (CHOICES, CHOICES, True)


def test_the_reported_choices_draw_the_same_case_though_some_were_forced():
    lists = st.lists(st.integers(0, 99), min_size=2, max_size=3)
    first = cases_seen(lists, [[5, 6, True, 7]])[-1]
    assert first == ([5, 6, 7], (5, 6, True, 7), True)


def test_hypothesis_shrinks_a_providers_case_by_itself():
    phases = Phase.generate, Phase.shrink
    seen = cases_seen(st.integers(0, 99), [[77]], phases, fails=lambda case: case >= 10)
    assert seen[-1] == (10, (10,), False)


def test_saved_choices_keep_their_format():
    saved = bytes.fromhex("01414d283fe0000000000000826162620102")
    assert internals.encode_choices(CHOICES) == saved
    assert internals.decode_choices(saved) == CHOICES
    assert internals.decode_choices(b"\xff") is None


def test_hypothesis_keeps_its_files_where_it_is_told(tmp_path):
    with patch.object(configuration, "__hypothesis_home_directory"):
        internals.keep_files_in(tmp_path)
        assert configuration.storage_directory("cache").path == tmp_path / "cache"


@given(st.none())
def test_a_failed_assumption_raises_what_a_spec_is_watched_for(_):
    with pytest.raises(UnsatisfiedAssumption):
        assume(False)
