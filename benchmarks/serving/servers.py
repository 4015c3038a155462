"""Servers on loopback, and clients that time them."""

import http.client
import os
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from tests.support.loopback import dead_end
from uptake.web.pages.preparing import POLL_SECONDS

UPTAKE = [sys.executable, "-m", "uptake"]
PATIENCE_SECONDS = 60
IDLE_CPU_SECONDS = 0.05


def environment(home: Path, **settings: str) -> dict[str, str]:
    """None of the user's settings, and no address beyond this machine."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("UPTAKE_", "GITHUB_"))}
    settings = {
        "home": str(home),
        "starter": "off",
        "git_url": str(home / "remotes" / "{owner}+{name}"),
        "arxiv_url": dead_end(),
        "github_url": dead_end(),
        **settings,
    }
    return kept | {f"UPTAKE_{name.upper()}": value for name, value in settings.items()}


@dataclass
class Load:
    """What one or more runs of requests came to. `cpu` is the server's, in seconds."""

    latencies: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    elapsed: float = 0
    cpu: float = 0

    @property
    def rate(self) -> float:
        return len(self.latencies) / self.elapsed

    @property
    def cpu_ms(self) -> float:
        return 1000 * self.cpu / len(self.latencies)

    @property
    def p95_ms(self) -> float:
        return 1000 * statistics.quantiles(self.latencies, n=20)[-1]


@dataclass
class Server:
    port: int
    process: psutil.Process

    def visit(self, paths: Iterable[str], clients: int = 1, load: Load | None = None) -> Load:
        """Asks for each path once, and adds the outcome to `load`. Any error ends the benchmark."""
        load = self.endure(paths, clients, load)
        if load.errors:
            raise SystemExit(f"Requests failed: {load.errors[:3]}")
        return load

    def endure(self, paths: Iterable[str], clients: int, load: Load | None = None) -> Load:
        """Threads share the iterator of `paths`, so it cannot be a generator."""
        load, waiting = load or Load(), iter(paths)
        cpu, start = self._cpu(), time.perf_counter()
        with ThreadPoolExecutor(clients) as pool:
            list(pool.map(self._client, [waiting] * clients, [load] * clients))
        load.elapsed += time.perf_counter() - start
        load.cpu += self._cpu() - cpu
        return load

    def settle(self) -> None:
        """Waits until it has seen the last analysis, and prepared what it prepares."""
        before = -1.0
        while (now := self._cpu()) - before > IDLE_CPU_SECONDS:
            before = now
            time.sleep(1.5 * POLL_SECONDS)

    def _client(self, paths: Iterator[str], load: Load) -> None:
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, PATIENCE_SECONDS)) as link:
            for path in paths:
                start = time.perf_counter()
                try:
                    link.request("GET", path)
                    response = link.getresponse()
                    response.read()
                except (OSError, http.client.HTTPException) as error:
                    load.errors.append(f"{path}: {error!r}")
                    link.close()
                    continue
                if response.status == 200:
                    load.latencies.append(time.perf_counter() - start)
                else:
                    load.errors.append(f"{path}: {response.status}")

    def _cpu(self) -> float:
        return sum(self.process.cpu_times()[:2])


@contextmanager
def serving(command: list[str], variables: dict[str, str]) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [*command, "--host", "127.0.0.1", "--port", str(port)]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, env=variables, stdout=quiet, stderr=quiet) as process:
        try:
            server = Server(port, psutil.Process(process.pid))
            deadline = time.monotonic() + PATIENCE_SECONDS
            while server.endure(["/"], 1).errors:
                if process.poll() is not None or time.monotonic() > deadline:
                    raise SystemExit(f"{' '.join(command)} did not start.")
                time.sleep(0.2)
            yield server
        finally:
            process.kill()


@contextmanager
def uptake_on(url: str, home: Path) -> Iterator[Server]:
    with serving([*UPTAKE, "serve", "--no-sync"], environment(home, database_url=url)) as server:
        server.settle()
        yield server


@dataclass(frozen=True)
class Cost:
    """`cpu` counts child processes. `megabytes` is the peak of the largest, and on Linux is never
    less than the size of the benchmark, from which they are forked."""

    elapsed: float
    cpu: float
    megabytes: float


def run(command: list[str], variables: dict[str, str]) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(
        command, env=variables, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        said = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)} failed:\n{said[-2000:]}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)
