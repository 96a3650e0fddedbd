"""A fresh kernel in a scratch folder, watched for time and memory, that leaves nothing behind."""

import asyncio
import contextlib
import os
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbformat import from_dict

import mlevalkit

WATCH_INTERVAL = 0.2
INTERRUPT_GRACE = 2.0
INTERRUPT_TRIES = 3  # Python drops an interrupt that lands in a finalizer or a callback
LONGEST_SOCKET_FOLDER = 80  # a Unix socket's whole path must fit in about 100 bytes


@dataclass(frozen=True)
class Limits:
    cell_seconds: float = 20
    megabytes: int = 2048

    @property
    def notebook_seconds(self) -> float:
        return max(10 * self.cell_seconds, 60)


class KernelLostError(Exception):
    """The kernel died, or had to be killed. The message says why."""


class _ThisPython(KernelSpecManager):
    """Run the grader's own Python, whatever kernels are installed or the notebook names."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        return KernelSpec(argv=[*command, "--HistoryManager.enabled=False"], language="python")


class _DeafClient(NotebookClient):
    def process_message(self, msg: dict[str, Any], cell: Any, cell_index: int) -> Any:
        """Drop all output, so that a flood of it costs the grader no memory."""
        if msg["msg_type"] == "status":
            return super().process_message(msg, cell, cell_index)
        return None


class Kernel:
    def __init__(self, scratch: Path, limits: Limits) -> None:
        self._scratch, self._limits = scratch, limits
        self._processes: set[psutil.Process] = set()
        self._manager = AsyncKernelManager(
            kernel_spec_manager=_ThisPython(), connection_file=str(scratch / "kernel.json")
        )
        if os.name == "posix" and len(os.fsencode(scratch)) < LONGEST_SOCKET_FOLDER:
            # Kernels that start together can race for a TCP port, but not for a socket file.
            self._manager.transport, self._manager.ip = "ipc", str(scratch / "socket")
        notebook = from_dict({"cells": [None], "metadata": {}})  # type: ignore[no-untyped-call]
        self._client = _DeafClient(
            notebook, km=self._manager, allow_errors=True, record_timing=False
        )

    async def start(self, records: Path, variant: int) -> None:
        folder = self._scratch / "work"
        folder.mkdir(exist_ok=True)
        settings = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(folder)) | {
            "IPYTHONDIR": str(self._scratch / "ipython"),
            "MPLBACKEND": "agg",
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
        }
        await self._manager.start_kernel(
            cwd=str(folder),
            env=os.environ | settings,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self._process = psutil.Process(getattr(self._manager.provisioner, "pid"))  # noqa: B009
        self._processes.add(self._process)
        await self._client.async_start_new_kernel_client()
        await self._execute(
            f"__import__('sys').path.append({str(Path(mlevalkit.__file__).parents[1])!r})\n"
            "__import__('importlib').import_module('mlevalkit.classroom.grading.recorder').install("
            f"get_ipython(), {str(records)!r}, {variant}, {self._limits.megabytes * 2**20})"
        )

    async def run(self, source: str) -> str | None:
        """Run a cell. If it had to be interrupted, say why."""
        seconds = self._limits.cell_seconds
        too_slow = f"it ran for more than {seconds:g} seconds, perhaps in an endless loop"
        execution = asyncio.ensure_future(self._execute(source))
        try:
            if await self._finishes(execution, seconds):
                return None
            for _ in range(INTERRUPT_TRIES):
                await self._manager.interrupt_kernel()
                if await self._finishes(execution, INTERRUPT_GRACE):
                    return too_slow
            raise KernelLostError(too_slow)
        finally:
            await self._abandon(execution)

    async def _execute(self, source: str) -> None:
        cell = {"cell_type": "code", "source": source, "metadata": {}}
        await self._client.async_execute_cell(from_dict(cell), 0)  # type: ignore[no-untyped-call]

    async def _finishes(self, execution: "asyncio.Future[None]", seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            await asyncio.wait([execution], timeout=WATCH_INTERVAL)
            if not await self._manager.is_alive():
                raise KernelLostError("it crashed Python")
            if execution.done():
                execution.result()
                return True
            if self._memory_in_use() > self._limits.megabytes * 2**20:
                raise KernelLostError(f"it used more than {self._limits.megabytes} MB of memory")
        return False

    async def _abandon(self, execution: "asyncio.Future[None]") -> None:
        if not execution.done():
            execution.cancel()
            with contextlib.suppress(asyncio.CancelledError, DeadKernelError):
                await execution

    def _memory_in_use(self) -> int:
        """Add up the kernel and its descendants, and remember them for `stop`."""
        total = 0
        for process in list(self._processes):
            with contextlib.suppress(psutil.Error):
                if process is self._process:
                    self._processes.update(process.children(recursive=True))
                total += process.memory_info().rss
        return total

    async def stop(self) -> None:
        self._memory_in_use()
        if self._processes and sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        for process in self._processes:
            with contextlib.suppress(psutil.Error):
                process.kill()
        if self._client.kc is not None:
            self._client.kc.stop_channels()
        if self._manager.has_kernel:
            await self._manager.shutdown_kernel(now=True)
