import importlib
import pkgutil

from kernels_py import ascendc as ac
from kernels_py.ascendc import reg
from kernels_py.ascendc.registry import CALLS, STRUCTS


def test_a_port_reaches_every_call_and_struct():
    for family in pkgutil.walk_packages(ac.__path__, f"{ac.__name__}."):
        importlib.import_module(family.name)
    for name, each in (CALLS | STRUCTS).items():
        home = reg if name.startswith("Reg::") or name == "CastTrait" else ac
        spelling = name.removeprefix("Reg::").replace("<", "_").removesuffix(">")
        assert spelling.isidentifier() and getattr(home, spelling) is each
