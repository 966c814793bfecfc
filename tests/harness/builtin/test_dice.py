from ascdiff.builtin.dice import Dice, lengthened

LOWEST, HIGHEST = bytes(8), b"\xff" * 8


def test_the_lowest_bytes_give_the_simplest_choices():
    dice = Dice(LOWEST)
    assert (dice.pick("abc"), dice.chance(0.9), dice.size(3, 99)) == ("a", False, 3)
    assert dice.near(5, 8, 0.9) == 5


def test_the_highest_bytes_give_the_last_choices():
    dice = Dice(HIGHEST)
    assert (dice.pick("abc"), dice.chance(0.01), dice.size(3, 99, modesty=5)) == ("c", True, 99)
    assert dice.near(5, 8, 0.01) == 9


def test_sizes_rise_with_their_bytes_and_miss_none():
    entropies = (value.to_bytes(3) for value in range(0, 256**3, 1000))
    sizes = [Dice(entropy).size(2, 300, modesty=3) for entropy in entropies]
    assert sizes == sorted(sizes)
    assert set(sizes) == set(range(2, 301))


def test_a_lengthened_list_keeps_its_last_item_last():
    assert lengthened([1, 2, 3], 5) == [1, 2, 3, 1, 3]
    assert lengthened([1, 2, 3], 1) == [1, 2, 3]
