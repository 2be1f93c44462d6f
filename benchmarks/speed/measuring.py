"""The time and memory of one command, and a row of results."""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event

import click
import psutil

_SAMPLE_SECONDS = 0.2
# The cases use servers of their own, and no language model.
_OWN_SETTINGS = ("NEO4J_", "GRAPHSVC_WORKSPACE", "GRAPHSVC_MODEL")


@dataclass(frozen=True)
class Usage:
    seconds: float
    client_mb: int = 0  # Peak resident memory of the process and its workers, summed.
    server_mb: int = 0
    cpu_seconds: float = 0  # Of the whole process, its workers and the server. Windows does not count children.
    output: str = ""


@dataclass(frozen=True)
class Row:
    work: str
    ours: Usage
    against: str = ""
    theirs: Usage | None = None
    result: str = ""


def speedup(work: str, ours: Usage, against: str, theirs: Usage) -> Row:
    return Row(work, ours, against, theirs, f"{theirs.seconds / ours.seconds:.2f}x")


def forget_user_settings() -> None:
    for name in [name for name in os.environ if name.startswith(_OWN_SETTINGS)]:
        del os.environ[name]


def graphsvc(*arguments: object, server: int | None = None) -> Usage:
    return measured("graphsvc", *arguments, server=server)


def measured(module: str, *arguments: object, server: int | None = None) -> Usage:
    return measured_command([sys.executable, "-m", module, *map(str, arguments)], server)


def measured_command(command: list[str], server: int | None = None, folder: Path | None = None) -> Usage:
    """Of a whole process, and of the server with this process id meanwhile."""
    servers = [psutil.Process(server)] if server else []
    ended = Event()
    with tempfile.TemporaryFile() as output, ThreadPoolExecutor(1) as sampler:
        started, cpu_before = time.perf_counter(), _cpu_seconds(servers)
        process = psutil.Popen(command, stdout=output, stderr=subprocess.PIPE, cwd=folder)
        peaks = sampler.submit(_peaks, process, servers, ended)
        try:
            messages = process.communicate()[1]
        finally:
            ended.set()
        seconds = time.perf_counter() - started
        if process.returncode:
            raise click.ClickException(f"{' '.join(command)} failed:\n{messages.decode()}")
        output.seek(0)
        return Usage(seconds, *peaks.result(), _cpu_seconds(servers) - cpu_before, output.read().decode())


def _cpu_seconds(servers: list[psutil.Process]) -> float:
    ended = os.times()
    return ended.children_user + ended.children_system + sum(sum(server.cpu_times()[:2]) for server in servers)


def _peaks(client: psutil.Process, server: list[psutil.Process], ended: Event) -> tuple[int, int]:
    client_mb = server_mb = 0
    pause = 0.01
    while not ended.wait(pause):
        with suppress(psutil.NoSuchProcess):
            client_mb = max(client_mb, _resident_mb([client, *client.children(recursive=True)]))
        server_mb = max(server_mb, _resident_mb(server))
        pause = min(pause * 1.5, _SAMPLE_SECONDS)
    return client_mb, server_mb


def _resident_mb(processes: list[psutil.Process]) -> int:
    return sum(process.memory_info().rss for process in processes) // 1024**2
