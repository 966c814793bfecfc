"""The back ends, each imported only when it is wanted."""

CLASSES = {
    "emulator": "ascdiff.backends.emulator:EmulatorBackend",
    "source": "ascdiff.backends.source:SourceBackend",
    "npu": "ascdiff.backends.npu:NpuBackend",
    "sim": "ascdiff.backends.npu:SimBackend",
}
"""In the order in which they get a case."""

EMULATED = ("source", "emulator")
"""Those that run on the emulated AI Core, the most telling first."""

BY_NAME_ONLY = {"sim": "the simulator is slow, so it runs only with --backend sim"}
