"""The limits of printing. tests/harness/backends/source/test_printing.py has its forms."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kernels_py import ascendc as ac
from kernels_py.ascendc.print_formats import Pointer, formatted
from kernels_py.core.printout import MOST_CHARACTERS
from support.emulated import emulate


def test_cores_never_share_a_line():
    run = emulate(lambda: (ac.printf("a"), ac.printf("%d", ac.GetBlockIdx())), cores=2).run
    assert "".join(run.printed) == "[AIV Block 0/2] a0\n[AIV Block 1/2] a1\n"


def test_a_dump_shows_the_data_as_it_was_then():
    def kernel(tensor):
        ac.DumpTensor(tensor, 0, 2)
        ac.SetValue(tensor, 0, 9)

    assert emulate(kernel, np.array([1, 2], "i4")).run.printed[0].endswith("\n[1, 2]\n")


def test_a_long_dump_is_cut_and_so_is_the_whole_text():
    def kernel(tensor):
        for desc in range(100):
            ac.DumpTensor(tensor, desc, 2**32 - 1, (2**32 - 1,) * 8)

    *kept, last = emulate(kernel, np.full(10_000, 1e30, "f4")).run.printed
    assert "cut to the first 7680" in kept[0]
    assert sum(map(len, kept)) == MOST_CHARACTERS + 1
    assert "left out" in last


_ARGUMENTS = (
    st.integers(-(2**63), 2**64)
    | st.floats()
    | st.sampled_from([None, True, "text", Pointer(0), Pointer(8, "text"), np.float16(1)])
)
_PARTS = st.sampled_from([*"%%%%*.-+ #09lhdiuxXocfFeEgGspn$", "9" * 5000])


@given(st.lists(_PARTS, max_size=12), st.lists(_ARGUMENTS, max_size=4))
def test_no_format_raises_or_makes_much_text(parts, arguments):
    template = "".join(parts)
    assert len(formatted(template, arguments)) <= len(template) + 1400 * len(parts)
