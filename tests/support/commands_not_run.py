"""The manual's commands that tests/test_docs.py does not run, by reason."""

BY_REASON = {
    "It installs or tests this project, as .ci/run and ci/wheel.sh do.": [
        "python3 -m venv .venv",
        ".venv/bin/pip install -q .",
        ".venv/bin/pip install -q tox",
        ".venv/bin/tox -e emulated",
    ],
    "It needs a card or CANN. tests/harness/backends/npu uses a stand-in for them.": [
        "ascdiff doctor --backend npu",
        "ascdiff build examples/add/spec.py",
        """ascdiff run examples/add/spec.py --case '{"n": 1000, "cores": 4}' --backend npu""",
        """ascdiff run examples/add/spec.py --case '{"n": 100, "cores": 1}' --backend sim""",
        "ascdiff fuzz examples/add/spec.py --backend npu",
        "ascdiff fuzz --backend npu --max-examples 50 --recordings recorded/",
        "ascdiff recheck recorded/",
        "ascdiff probe",
    ],
    "It fetches or needs the vendor's checkouts.": [
        "git clone https://gitcode.com/cann/asc-devkit DIR/asc-devkit",
        "git clone https://gitcode.com/cann/opbase DIR/opbase",
        "ascdiff fuzz ops-nn/activation/relu --sources DIR",
        "ascdiff fuzz ops-nn/activation/gelu --sources DIR --chip 950",
        "ascdiff exec softmax.asc --sources DIR",
    ],
    "It needs other machines. tests/harness/campaign/test_processes.py starts its own servers.": [
        "ascdiff fuzz --time 3600 -j 8 --tx '8*ssh=builder//python=/opt/venv/bin/python'",
        "python -m execnet.script.socketserver 127.0.0.1:8801",
        "ascdiff fuzz --time 60 --tx socket=127.0.0.1:8801",
    ],
    "It is a night's run. tests/ci/test_nightly.py runs the script briefly.": [
        "ASCDIFF_SOURCES=DIR tox -e nightly",
        "ASCDIFF_BACKENDS=source ASCDIFF_SECONDS=600 ci/nightly.sh ops/",
    ],
    "It is a benchmark of many minutes, on the vendor's originals.": [
        "tox -e mutation -- --sources DIR",
        'python -m benchmarks.mutation --sources DIR concat --only "83:19 0 to 1"',
        "ASCDIFF_SOURCES=DIR ASCDIFF_BENCH_GROUP=peers tox -e bench",
        "python -m benchmarks.speed --sources DIR --only cast",
    ],
    "It is interactive. tests/harness/cli/test_values.py gives gdb such a breakpoint.": [
        "gdb --args python -m ascdiff run examples/add/spec.py"
        """ --case '{"n": 9001, "cores": 2}' --backend source""",
    ],
}
NOT_RUN = {command for commands in BY_REASON.values() for command in commands}
