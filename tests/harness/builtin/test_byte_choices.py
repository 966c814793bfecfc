from ascdiff.builtin.byte_choices import ByteChoices, repeated_to

LOWEST, HIGHEST = bytes(8), b"\xff" * 8


def test_the_lowest_bytes_give_the_simplest_choices():
    choices = ByteChoices(LOWEST)
    assert (choices.pick("abc"), choices.chance(0.9), choices.size(3, 99)) == ("a", False, 3)
    assert choices.near(5, 8, 0.9) == 5


def test_the_highest_bytes_give_the_last_choices():
    choices = ByteChoices(HIGHEST)
    assert (choices.pick("abc"), choices.chance(0.01), choices.size(3, 99, small_bias=5)) == (
        "c",
        True,
        99,
    )
    assert choices.near(5, 8, 0.01) == 9


def test_sizes_rise_with_their_bytes_and_miss_none():
    raws = (value.to_bytes(3) for value in range(0, 256**3, 1000))
    sizes = [ByteChoices(raw).size(2, 300, small_bias=3) for raw in raws]
    assert sizes == sorted(sizes)
    assert set(sizes) == set(range(2, 301))


def test_a_repeated_list_keeps_its_last_item_last():
    assert repeated_to([1, 2, 3], 5) == [1, 2, 3, 1, 3]
    assert repeated_to([1, 2, 3], 1) == [1, 2, 3]
