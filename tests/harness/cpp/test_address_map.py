import ctypes
import subprocess
import sys

import pytest

from ascdiff.cpp.address_map import AddressMap
from ascdiff.cpp.compiler import find_compiler
from ascdiff.cpp.sites import site
from support.compiled import COMPILERS, use_compiler

SOURCE = """\
#include "here.h"
extern "C" char __ehdr_start[];
long offset_of_caller() { return (char*)__builtin_return_address(0) - 1 - __ehdr_start; }
struct Kernel { template <typename T> long Process(); };
template <typename T> long Kernel::Process() { return offset_of_caller(); }
extern "C" long in_member() { return Kernel().Process<int>(); }
extern "C" long in_header() { return Inlined(); }
"""
HEADER = """\
long offset_of_caller();
inline __attribute__((always_inline)) long Inlined() { return offset_of_caller(); }
"""


@pytest.mark.parametrize("name", COMPILERS)
def test_an_address_has_its_file_line_and_function(name, tmp_path, monkeypatch):
    use_compiler(name, monkeypatch)
    source, header, library = (tmp_path / file for file in ("a.cpp", "here.h", "a.so"))
    source.write_text(SOURCE)
    header.write_text(HEADER)
    compiler = find_compiler()
    compiler.run(*compiler.debug_options, "-shared", "-fPIC", "a.cpp", "-o", library, cwd=tmp_path)
    native, addresses = ctypes.CDLL(str(library)), AddressMap(library)

    assert site(*addresses.place(native.in_member())) == site(str(source), 5, "Process")
    assert site(*addresses.place(native.in_header())) == site(str(header), 2, "Inlined")
    assert addresses.place(0) is addresses.place(2**40) is None


def test_pyelftools_is_imported_only_to_read_a_library():
    code = "import sys, ascdiff.cli, ascdiff.backends.source.backend; print(*sys.modules)"
    assert "elftools" not in subprocess.check_output([sys.executable, "-c", code], text=True)
