"""Kernels in this Python, alone or side by side. None outlives its work, even after Ctrl-C."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self, TypeVar

from joblib import cpu_count
from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import ensure_event_loop, run_sync

Item = TypeVar("Item")
Result = TypeVar("Result")

_open_kernels: set["Kernel"] = set()


class Kernel(AsyncKernelManager):
    """This Python, with none of the user's kernelspecs, start-up files or plotting backends.

    Hand it to papermill or nbclient as `km`, inside a `with` block, whose end kills it.
    """

    def __init__(self, environment: Mapping[str, str] | None = None) -> None:
        self._scratch = TemporaryDirectory(ignore_cleanup_errors=True)
        super().__init__(connection_file=str(Path(self._scratch.name, "kernel.json")))
        launch = ["-m", "ipykernel_launcher", "-f", "{connection_file}"]
        settings = {
            "IPYTHONDIR": self._scratch.name,
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",
            "PYTHONUTF8": "1",
            # So that !python and !hatlib are this environment's, activated or not.
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]),
            **(environment or {}),
        }
        self._spec = KernelSpec(
            argv=[sys.executable, *launch, "--IPKernelApp.log_level=ERROR"],
            env={name: text.replace("$", "$$") for name, text in settings.items()},  # a template
            language="python",
        )
        self._clients: list[AsyncKernelClient] = []
        self._abandoned = False

    @property
    def kernel_spec(self) -> KernelSpec:
        return self._spec

    def client(self, **options: Any) -> AsyncKernelClient:  # type: ignore[override]
        self._clients.append(super().client(**options))
        return self._clients[-1]

    def abandon(self) -> None:
        """Kill it from another thread. Its own thread then leaves the block as on Ctrl-C."""
        self._abandoned = True
        if process := getattr(self.provisioner, "process", None):
            process.kill()

    def __enter__(self) -> Self:
        _open_kernels.add(self)
        return self

    def __exit__(self, *_: object) -> None:
        _open_kernels.remove(self)
        if self.has_kernel:
            run_sync(self.shutdown_kernel)(now=True)
        for client in self._clients:
            client.stop_channels()
        self._scratch.cleanup()
        if self._abandoned:
            raise KeyboardInterrupt


def side_by_side(
    work: Callable[[Item], Result], items: Iterable[Item], most: int = sys.maxsize
) -> list[Result]:
    """`work` on each item, in a thread for each core, up to `most`.

    Items start in order, and the results are in that order.
    Ctrl-C, or an error in any item, ends every kernel and starts no further item.
    """

    def in_thread(item: Item) -> Result:
        with closing(ensure_event_loop()):  # Jupyter would leave each thread's loop open
            return work(item)

    pool, futures = ThreadPoolExecutor(min(cpu_count(), most)), []
    try:
        for item in items:
            futures.append(pool.submit(in_thread, item))
        for future in as_completed(futures):
            future.result()  # an error is raised as soon as it happens
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        while any(future.running() for future in futures):  # one may yet start its kernel
            for kernel in _open_kernels.copy():
                kernel.abandon()
            time.sleep(0.05)
        pool.shutdown()
    return [future.result() for future in futures]
