import re

from ascdiff.cpp.compiler import HEADERS
from kernels_py import ascendc
from kernels_py.ascendc.registry import CALLS, STRUCTS

# C++ has these as members of a class, inside another call's macro, or under no name of their own.
DECLARED_ELSEWHERE = {
    *(
        "FetchEventID",
        "AllocEventID",
        "ReleaseEventID",
        "PlaceTensor",
        "TensorAt",
        "note_stated_size",
    ),
    *("GetValue", "SetValue", "read_pointer", "write_pointer", "read_unset_size", "check_assert"),
    *("Reg::StoreUnAlign<MaskReg>", "Reg::StoreUnAlign<AR>", "Reg::StoreUnAlignPost<AR>"),
}


def is_in_the_header_named_after(module, name):
    path = module.removeprefix(f"{ascendc.__name__}.").replace(".", "/")
    header = HEADERS / "ascdiff" / f"{path}.h"
    # A macro pastes the Max or Min on to the names of the reductions.
    word = re.sub(r"^Reg::|<.*|(?<=Reduce)(Max|Min)$", "", name)
    return header.is_file() and word in header.read_text()


def test_a_call_is_declared_in_the_header_that_has_its_modules_path():
    elsewhere = {
        name
        for name, defined in (CALLS | STRUCTS).items()
        if not is_in_the_header_named_after(defined.__module__, name)
    }
    assert elsewhere <= DECLARED_ELSEWHERE
