"""The back ends, each imported only when it is wanted."""

CLASSES = {
    "emulator": "ascdiff.backends.port:PortBackend",
    "source": "ascdiff.backends.source.backend:SourceBackend",
    "npu": "ascdiff.backends.npu.backend:NpuBackend",
    "sim": "ascdiff.backends.npu.backend:SimBackend",
}
"""In the order in which they get a case."""

BY_NAME_ONLY = {"sim": "the simulator is slow, so it runs only with --backend sim"}
