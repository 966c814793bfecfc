"""The ctypes binding against the vendor's ABI, and the order in which it is called."""

import ctypes
import json

import pytest

from ascdiff.backends.npu import acl
from ascdiff.backends.npu.device import DeviceFault, interpret
from ascdiff.backends.npu.soc import chip_of
from ascdiff.common.errors import Unavailable
from support.standin.toolkit import run_subject

WAIT = "aclrtSynchronizeStreamWithTimeout"


@pytest.fixture(scope="module")
def abi(shared):
    return json.loads((shared / "data/acl_abi.json").read_text())


def ctype(name):
    return ctypes.c_void_p if name == "pointer" else getattr(ctypes, name)


def codes(abi, kind):
    return {each["value"] for each in abi["error_codes"].values() if each["class"] == kind}


@pytest.mark.parametrize("name", acl.PROTOTYPES)
def test_prototype_is_the_vendors(abi, name):
    function = abi["functions"][name]
    parameters = [ctype(parameter["ctypes"]) for parameter in function["params"]]
    assert acl.PROTOTYPES[name] == (ctype(function["returns_ctypes"]), parameters)
    assert function["since"] in ("8.1.RC1", "8.5.0")


def test_constants_are_the_vendors(abi):
    values = {k: v["value"] for enum in abi["enums"].values() for k, v in enum["values"].items()}
    assert values["ACL_MEMCPY_HOST_TO_DEVICE"] == acl.HOST_TO_DEVICE
    assert values["ACL_MEMCPY_DEVICE_TO_HOST"] == acl.DEVICE_TO_HOST
    assert values["ACL_MEM_MALLOC_HUGE_FIRST"] == acl.HUGE_PAGES_FIRST
    assert values["ACL_DEVICE_INFO_VECTOR_CORE_NUM"] == acl.VECTOR_CORE_COUNT
    assert codes(abi, "out_of_memory") == acl.OUT_OF_MEMORY
    assert codes(abi, "no_device") == acl.NO_DEVICE | {acl.STUB_LIBRARY}


def test_only_a_fault_or_timeout_while_waiting_is_the_kernels(abi):
    for error in abi["error_codes"].values():
        meaning = interpret(acl.AclError(WAIT, error["value"], ""))
        check = meaning.check if isinstance(meaning, DeviceFault) else None
        assert check == {"kernel_fault": "crash", "timeout": "hang"}.get(error["class"])
        assert isinstance(interpret(acl.AclError("aclrtMemcpy", error["value"], "")), Unavailable)


def test_a_worker_opens_launches_and_closes_in_the_documented_order(machine):
    assert run_subject()[0] == 0
    launch = ["aclrtMalloc", "aclrtMemcpy", "launch", WAIT, "aclrtMemcpy", "aclrtFree"]
    assert [call for _, call, _ in machine.log() if call != "bisheng"] == [
        *("aclInit", "aclrtGetDeviceCount", "aclrtSetDevice", "aclrtCreateStream"),
        *("aclrtSetOpExecuteTimeOut", "aclGetDeviceCapability"),
        *launch * 2,
        *("aclrtDestroyStream", "aclrtResetDevice", "aclFinalize"),
    ]
    assert machine.arguments("aclrtSetOpExecuteTimeOut") == [20]
    assert machine.arguments(WAIT) == [30_000, 30_000]


@pytest.mark.parametrize(
    ("soc", "chip"),
    [
        ("Ascend910B1", "910b"),
        ("Ascend910B2C", "910b"),
        ("Ascend910B4-1", "910b"),
        ("Ascend910_9382", "910b"),
        ("Ascend950PR_9599", "950"),
        ("Ascend950DT_950y", "950"),
    ],
)
def test_soc_names_its_chip(soc, chip):
    assert chip_of(soc).name == chip


@pytest.mark.parametrize("soc", ["Ascend910B", "Ascend910A", "Ascend910ProB", "Ascend310P3", ""])
def test_other_architectures_are_refused(soc):
    with pytest.raises(Unavailable, match="only A2"):
        chip_of(soc)
