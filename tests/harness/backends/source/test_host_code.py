"""A kernel's file may also hold the program that tests it on a card."""

import pytest

from support.compiled import COMPILERS, assert_gives, use_compiler, write_entry

HOST_CODE = """
#include <iostream>
#include <stdexcept>
#include "acl/acl.h"
#include "tiling/tiling_api.h"

enum PrintedType { DT_UNDEFINED = -1, FLOAT };

void defined_in_another_file(void* memory);
std::string title = "a test";

int main()
{
    try {
        void* memory;
        if (aclrtMalloc(&memory, 8, ACL_MEM_MALLOC_HUGE_FIRST)) throw std::bad_alloc();
        defined_in_another_file(memory);
        uint32_t cores = platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNumAiv();
        entry<<<cores, nullptr, nullptr>>>((uint8_t*)memory, nullptr, nullptr);
    } catch (const std::exception& error) {
        std::cout << title << error.what();
    }
}
"""


@pytest.mark.parametrize("compiler", COMPILERS)
def test_a_file_with_a_main_compiles_as_it_is(tmp_path, compiler, monkeypatch):
    use_compiler(compiler, monkeypatch)
    source = write_entry(tmp_path / "whole.asc", "out[0] = 5;")
    source.write_text(source.read_text() + HOST_CODE)
    assert_gives(source, [5])


def test_an_entry_may_be_named_like_a_function_of_the_c_library(tmp_path):
    source = tmp_path / "k.cpp"
    source.write_text(
        "#include <stdlib.h>\n"
        "__global__ __aicore__ void select(__gm__ int64_t* y, GM_ADDR, GM_ADDR) { *y = 5; }"
    )
    assert_gives(source, [5], entry="select")
