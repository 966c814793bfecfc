import pytest

from support.chain import fuzz, mark_of, new, plant, run


@pytest.mark.parametrize("more", [{}, {"in_place": 1}, {"every_tile": 1}])
def test_one_wrong_count_in_a_chain_is_one_finding_at_its_line(more, tmp_path):
    plant(short=1, **more)
    [finding] = new(fuzz("plain", tmp_path)[1])
    assert (mark_of(finding), finding["line_is_certain"]) == ("middle", True)
    assert "stops short" in finding["message"]


def test_a_wrong_factor_shows_the_chain_the_error_and_the_input():
    plant(factor=1)
    [finding] = new(run("plain", n=1)[1])
    assert (mark_of(finding), finding["line_is_certain"]) == ("last", False)
    chain = [(each["label"], mark_of(each["step"])) for each in finding["related"]]
    assert chain == [
        ("loaded here", "load"),
        ("computed here", "first"),
        ("computed here", "middle"),
        ("stored here", "store"),
    ]
    [given] = finding["inputs"]
    x = float(given.removeprefix("x[0] = "))
    assert f"(error {(x + 1) / 2:.3g}, bound 0)" in finding["message"]


def test_a_store_that_never_moves_on_is_blamed_for_what_it_overwrites():
    plant(stuck=1)
    mismatch = next(each for each in new(run("plain", n=128)[1]) if each["check"] == "mismatch")
    assert (mark_of(mismatch), mismatch["line_is_certain"]) == ("store", True)


def test_a_fault_that_the_second_launch_does_not_repeat_is_kept():
    plant(first_launch=1)
    runs = [run("plain", n=8) for _ in range(2)]
    [finding] = new(next(output for status, output in runs if status == 1))
    assert finding["check"] == "sync" and "did not repeat" in finding["message"]


def test_overhangs_are_marked_and_ranked_below_a_wrong_value(tmp_path):
    plant(whole_blocks=1, factor=1)
    found = new(fuzz("plain", tmp_path)[1])
    assert [(each["check"], each["overhang"]) for each in found] == [
        ("mismatch", False),
        ("bounds", True),
    ]
    assert (mark_of(found[1]), found[1]["writes"]) == ("store", True)


def test_padding_excuses_an_overhang_as_far_as_it_goes(tmp_path):
    plant(whole_blocks=1)
    assert fuzz("padded", tmp_path)[0] == fuzz("plain", tmp_path, "--padding", 28)[0] == 0
    [finding] = new(fuzz("plain", tmp_path, "--padding", 24)[1])
    assert "which has 4 and 24 of padding: 4 past its end" in finding["message"]
    assert run("plain", "--padding", -1, n=1)[0] == 2


def test_a_later_turn_of_a_loop_is_not_taken_for_a_call_that_stops_short():
    plant(halves=1)
    [finding] = new(run("plain", n=64)[1])
    assert not finding["line_is_certain"]
    assert "stuck source" in [mark_of(each["step"]) for each in finding["related"]]
