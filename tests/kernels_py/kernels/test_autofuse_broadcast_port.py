from support.builtin_kernels import findings_of


def test_less_than_a_block_of_spare_scratch_is_the_originals_division_by_zero():
    case = {"dtype": "uint64", "src": [1, 1, 1, 1], "dst": [1, 1, 1, 2], "tmp_bytes": 32}
    (finding,) = findings_of("autofuse-broadcast", case)
    assert (finding.check, finding.message) == ("crash", "division by zero")
    assert (finding.function, finding.defect) == ("spread_pairs", "small-scratch-unchecked")
