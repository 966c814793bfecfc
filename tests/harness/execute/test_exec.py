"""`ascdiff exec`, in a process of its own as users run it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from support.fuzzing import require_compiler

SCENES = Path(__file__).with_name("programs") / "scenes.asc"


def execute(*arguments, cwd=None):
    require_compiler()
    command = [sys.executable, "-m", "ascdiff", "exec", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd)


def scene(name):
    result = execute(SCENES, "--json", "--", name)
    return result.returncode, json.loads(result.stdout)


def line_of(mark):
    lines = SCENES.read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith(f"// {mark}"))


def test_each_form_of_launch_runs_and_only_the_programs_output_is_on_stdout():
    result = execute(SCENES, "--", "forms", "--json", "a b")
    assert (result.returncode, result.stdout) == (0, "add<<<1, 0, stream>>>(x) --json|a b\n")
    assert "10 launches, no findings" in result.stderr


def test_each_way_to_order_two_tasks_is_understood():
    status, said = scene("ordered")
    assert (status, said["findings"], said["notes"]) == (0, [], [])


def test_copying_back_what_nothing_stored_is_only_a_note():
    status, said = scene("half stored")
    [note] = said["notes"]
    assert (status, note["line"]) == (0, line_of("copy back"))
    assert "nothing has stored" in note["message"]


def test_queries_answer_for_the_chip_and_a_refused_call_gets_its_code_and_a_note():
    result = execute(SCENES, "--", "queries")
    assert (result.returncode, result.stdout) == (0, "Ascend910B1 48 24 196352\n")
    assert "aclrtMalloc returns 100000: the size is 0" in result.stderr


@pytest.mark.parametrize(
    ("name", "check", "mark", "words", "noted"),
    [
        ("undefined", "uninitialised", "copy back", "256 bytes", ["load", "store"]),
        ("undefined, passed on", "uninitialised", "copy back", "256 bytes", ["store", "launch"]),
        ("overrun", "bounds", "store", "32 past its end", ["make y"]),
        ("long copy", "bounds", "copy back", "bytes 4 to 259", ["make y"]),
        ("host overrun", "bounds", "look", "bytes 256 to 259 of host allocation 1", []),
        ("kernel uses freed", "bounds", "load", "freed", ["make x", "launch"]),
        ("copy uses freed", "bounds", "copy back", "freed", ["make y"]),
        ("host uses freed", "bounds", "look", "freed", []),
        ("freed twice", "bounds", "second free", "a second time", ["make y"]),
        ("freed as host", "bounds", "wrong free", "aclrtMallocHost did not return", ["make y"]),
        ("freed early", "race", "early free", "add may still be reading", ["launch"]),
        ("copied early", "race", "copy back", "aclrtSynchronizeStream", ["launch"]),
        ("wrong stream", "race", "copy back", "add may still be writing", ["launch"]),
        ("default stream", "race", "fetch", "aclrtStreamWaitEvent", ["launch"]),
        ("old event", "race", "copy back", "add may still be writing", ["launch"]),
        ("read early", "race", "look", "the host reads byte 0", ["fetch"]),
        ("saved early", "race", "save", "the host reads byte 0", ["fetch"]),
        ("changed early", "race", "change", "the host writes byte 12", []),
        ("two streams", "race", "launch", "aclrtStreamWaitEvent", ["launch"]),
        ("no device", "state", "launch", "aclrtSetDevice", []),
        ("dead stream", "state", "launch", "destroyed", []),
        ("reset", "state", "launch", "destroyed or reset", []),
        ("only asked", "race", "copy back", "add may still be writing", []),
        ("long read", "bounds", "long read", "writes bytes 0 to 259", []),
        ("plain call", "crash", "meeting", "launch the kernel with <<<", []),
        ("no blocks", "state", "no blocks", "on 0 blocks", []),
        ("host array", "bounds", "load", "no buffer of global memory", ["launch"]),
        ("host heap", "bounds", "load", "no buffer of global memory", ["launch"]),
        ("device pointer", "crash", "look", "the host reads device memory", ["make y"]),
        ("vector only", "sync", "rendezvous", "__vector__", []),
        ("kernel crash", "crash", "division", "division by zero", []),
        ("host crash", "crash", "look", "Segmentation fault", []),
        ("host assertion", "crash", "assertion", "argc == 7", []),
        ("throws", "crash", "throw", "aborts", []),
    ],
)
def test_a_fault_is_one_finding_at_its_line(name, check, mark, words, noted):
    status, said = scene(name)
    [finding] = said["findings"]
    assert (status, finding["check"], finding["line"]) == (1, check, line_of(mark))
    assert words in finding["message"]
    assert {each["step"]["line"] for each in finding["related"]} >= set(map(line_of, noted))


@pytest.mark.parametrize(
    ("name", "status", "output", "words"),
    [
        ("finding, then exit", 1, "last words", "1 finding; the program exited with 0"),
        # The launch that explains the fault starts from the same memory as the first.
        ("in place", 1, "9 17", "1 finding; the program exited with 0"),
        ("exit", 1, "", "no findings; the program exited with 7"),
        ("killed", 1, "", "the program got a signal: Killed"),
        ("kernel crash", 1, "last words", "the program could not go on"),
        ("nothing", 3, "", "launched no kernel, so nothing was checked"),
        ("cube by pointer", 2, "", "mixed uses what is not emulated"),
        ("cube", 2, "", "mixed uses what is not emulated: KERNEL_TYPE_MIX_AIC_1_2"),
    ],
)
def test_how_a_program_ends(name, status, output, words):
    result = execute(SCENES, "--", name)
    assert (result.returncode, result.stdout) == (status, output)
    assert words in result.stderr
    assert "Traceback" not in result.stderr


def test_padding_gives_each_allocation_room_after_its_end():
    assert execute(SCENES, "--padding", 32, "--", "overrun").returncode == 0


def test_several_files_with_options_and_what_the_build_files_say(tmp_path):
    (tmp_path / "my headers").mkdir()
    (tmp_path / "my headers/run.h").write_text("void run(int* y);")
    (tmp_path / "device").mkdir()
    (tmp_path / "device/CMakeLists.txt").write_text(
        'set(ARCH "dav-3510" CACHE STRING "")\nadd_compile_options(--npu-arch=${ARCH})'
    )
    (tmp_path / "device/kernel.cpp").write_bytes(
        b'\xef\xbb\xbf#include "kernel_operator.h"\r\n'
        b"__global__ __vector__ void k(__gm__ int* y) { *y = __NPU_ARCH__ + MORE + FLAG; }\r\n"
        b"void run(int* y) { k<<<1, 0, nullptr>>>(y); }\r\n"
    )
    (tmp_path / "main.cpp").write_text(
        """#include <pthread.h>
        #include <stdio.h>
        #include "acl/acl.h"
        #include "run.h"
        int half, *y;
        struct Device {
            Device() { aclrtSetDevice(0); aclrtMalloc((void**)&y, 4, ACL_MEM_MALLOC_HUGE_FIRST); }
            ~Device() {
                aclrtSynchronizeDevice();
                aclrtMemcpy(&half, 4, y, 4, ACL_MEMCPY_DEVICE_TO_HOST);
                printf("%d", half);
            }
        } device;
        int main() {
            pthread_t thread;
            pthread_create(&thread, nullptr, [](void*) -> void* { run(y); return y; }, nullptr);
            pthread_join(thread, nullptr);
        }"""
    )
    options = "-I", "my headers", "-DMORE=20", "-D", "FLAG"
    result = execute("main.cpp", "device/kernel.cpp", *options, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (0, "3531"), result.stderr


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("int main() { aclrtMallocPhysical(0); }", [], "not emulated: aclrtMallocPhysical"),
        ('extern "C" int aclnnAdd(); int main() { aclnnAdd(); }', [], "not emulated: aclnnAdd"),
        ("void f() {}", [], "has no main function"),
        ("int main() { oops(); }", [], "does not compile"),
        ("int main() {}", ["missing.cpp"], "cannot read"),
        ("int main() {}", ["-I", "missing"], "is not a folder"),
        ("int main() {}", ["-D", "1=2"], "-D takes NAME"),
        ("int main() {}", ["--chip", "310p"], "unknown chip"),
    ],
)
def test_bad_input_is_status_2_with_its_cause(tmp_path, text, options, words):
    (tmp_path / "p.cpp").write_text(f'#include "acl/acl.h"\n{text}')
    result = execute("p.cpp", *options, cwd=tmp_path)
    assert result.returncode == 2
    assert words in result.stderr
    assert "Traceback" not in result.stderr
