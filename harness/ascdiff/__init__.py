"""Differential fuzzing for AscendC kernels. These names are all that a spec needs."""

from importlib import import_module

# pytest imports this package in every run on the machine, so each name loads on first use.
_MODULES = {
    "Data": "data",
    "InvalidCase": "errors",
    "Kernel": "spec",
    "Known": "spec",
    "Launch": "launch",
    "Original": "spec",
    "Output": "launch",
    "Platform": "spec",
    "TilingSearch": "tiling_search",
    "Tolerance": "launch",
    "Ulps": "launch",
    "kernel": "spec",
    "sizes": "strategies",
}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ascdiff.data import Data as Data
    from ascdiff.errors import InvalidCase as InvalidCase
    from ascdiff.launch import Launch as Launch
    from ascdiff.launch import Output as Output
    from ascdiff.launch import Tolerance as Tolerance
    from ascdiff.launch import Ulps as Ulps
    from ascdiff.spec import Kernel as Kernel
    from ascdiff.spec import Known as Known
    from ascdiff.spec import Original as Original
    from ascdiff.spec import Platform as Platform
    from ascdiff.spec import kernel as kernel
    from ascdiff.strategies import sizes as sizes
    from ascdiff.tiling_search import TilingSearch as TilingSearch
else:
    __all__ = list(_MODULES)

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'ascdiff' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"ascdiff.{_MODULES[name]}"), name)
        return value
