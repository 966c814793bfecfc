"""The harness's end of one worker process, and what its failures mean."""

import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from multiprocessing import Pipe
from pathlib import Path
from typing import Any

from ascdiff.backends.npu import acl
from ascdiff.backends.npu.messages import DeviceSettings, Identity, Request
from ascdiff.backends.npu.toolkit import VISIBLE
from ascdiff.common.errors import Unavailable
from kernels_py.core.faults import Check

START_SECONDS = 300
"""Opening a card takes seconds, and the simulator half a minute."""
TIMEOUT_FACTOR = 3
"""How many launch time limits to wait for the worker, in case an ACL call never returns."""
LAUNCH_ERROR = re.compile(r"^.*(\[ERROR\]|failure).*$", re.MULTILINE)


class DeviceFault(Exception):
    """The kernel trapped or hung on the device. All other trouble is `Unavailable`."""

    def __init__(self, check: Check, message: str) -> None:
        super().__init__(message)
        self.check = check


class WorkerDied(Unavailable):
    pass


def check_visible_devices(environment: Mapping[str, str]) -> None:
    """ACL gives no error for a malformed list: it uses only part of it, or sees no device."""
    if (listed := environment.get(VISIBLE)) is None:
        return
    ids = listed.split(",")
    if not all(map(str.isdecimal, ids)) or list(map(int, ids)) != sorted(set(map(int, ids))):
        raise Unavailable(f"{VISIBLE} is {listed!r}; it takes ascending ids and no spaces, as 2,3")


def interpret(error: Exception) -> Exception:
    if not isinstance(error, acl.AclError):
        if acl.DRIVER_LIBRARY in str(error):
            return Unavailable(f"no Ascend driver: {error}")
        return Unavailable(f"CANN's libraries do not load: {error}")
    waiting = error.call == "aclrtSynchronizeStreamWithTimeout"
    if waiting and error.code in acl.DEVICE_EXCEPTIONS:
        return DeviceFault("crash", f"device exception: {error}")
    if waiting and error.code in acl.TIMEOUTS:
        return DeviceFault("hang", f"the kernel did not finish: {error}")
    if error.code == acl.STUB_LIBRARY:
        return Unavailable(f"this ACL is CANN's link-time stub, not its runtime: {error}")
    if error.code in acl.NO_DEVICE:
        return Unavailable(f"no usable card (see `npu-smi info`): {error}")
    if error.code in acl.OUT_OF_MEMORY:
        return Unavailable(f"the card is out of memory: {error}")
    return Unavailable(f"the card or its driver failed: {error}")


class Worker:
    def __init__(
        self, library: Path, environment: Mapping[str, str], settings: DeviceSettings
    ) -> None:
        check_visible_devices(environment)
        self.seconds = settings.seconds
        # The simulator fills its working folder with dumps.
        self.folder = tempfile.TemporaryDirectory(prefix="ascdiff-worker-")
        log = Path(self.folder.name, "log")
        self.pipe, theirs = Pipe()
        own_path = os.pathsep.join(map(os.path.abspath, sys.path))
        with theirs, log.open("ab") as output:
            # Start a new interpreter, since ACL is not safe in a forked child.
            self.process = subprocess.Popen(
                [
                    sys.executable,
                    "-m",
                    "ascdiff.backends.npu.worker",
                    library,
                    str(theirs.fileno()),
                ],
                cwd=self.folder.name,
                env={**environment, "PYTHONPATH": own_path, "ASCEND_LOG_DEVICE_FLUSH_TIMEOUT": "0"},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C is for the harness, which then ends the worker.
            )
        self.log = log.open(encoding="utf-8", errors="replace")
        try:
            self.identity = self._open(settings)
        except BaseException:
            self.kill()
            raise

    def _open(self, settings: DeviceSettings) -> Identity:
        self.cards: int = self._receive(START_SECONDS)
        if not self.cards:
            raise Unavailable("no usable card (see `npu-smi info`): ACL sees none")
        if settings.device_index >= self.cards:
            raise Unavailable(f"each card takes one worker, and ACL sees {self.cards}")
        self.pipe.send(settings)
        identity: Identity = self._receive(START_SECONDS)
        return identity

    def launch(self, request: Request) -> bytes:
        """The image after the launch. Discard the worker if this raises."""
        self.log.read()
        try:
            self.pipe.send(request)
        except ConnectionError:
            raise self._exit_error() from None
        image: bytes = self._receive(TIMEOUT_FACTOR * self.seconds)
        if image == request.image and (error := LAUNCH_ERROR.search(self.log.read())):
            raise Unavailable(f"the launch failed: {error[0].strip()}")
        return image

    def _receive(self, seconds: float) -> Any:
        if not self.pipe.poll(seconds):
            raise Unavailable(f"ACL did not answer within {seconds:g} s")
        try:
            answer = self.pipe.recv()
        except (EOFError, ConnectionError):
            raise self._exit_error() from None
        if isinstance(answer, Exception):
            raise interpret(answer)
        return answer

    def _exit_error(self) -> WorkerDied:
        status = self.process.wait()
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        last_line = "".join(f": {line}" for line in self.log.read().strip().splitlines()[-1:])
        return WorkerDied(f"the process that held the device died ({cause}){last_line}")

    def close(self) -> None:
        """Asks the worker to release the device and exit. Only an idle worker can do that."""
        try:
            self.pipe.send(None)
            self.process.wait(10)
        except (ConnectionError, subprocess.TimeoutExpired):
            pass
        finally:
            self.kill()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
        self.pipe.close()
        self.log.close()
        self.folder.cleanup()
