"""What a sync, or many downloads, do to readers."""

import random
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import count, cycle
from pathlib import Path

import psutil

from benchmarks.serving import addresses, databases, sources
from benchmarks.serving.servers import UPTAKE, Cost, Load, Server, environment, run, uptake_on
from benchmarks.serving.targets import judge
from tests.support.postgres import PostgresCluster
from tests.support.pull_requests import loss

COMMITS = 500
CLIENTS = 64
DOWNLOADS = 50
EXPORT = "/api/v1/export/papers.jsonl"


def measure(file: Path, postgres: PostgresCluster, seconds: float) -> None:
    on_sqlite = databases.copy_file(file, file.with_name("crowd.db"))
    on_postgresql = postgres.url(postgres.create_database())
    databases.copy_rows(on_sqlite, on_postgresql)
    databases.settle(on_postgresql)
    for title, url in (("SQLite", on_sqlite), ("PostgreSQL", on_postgresql)):
        _crowd(title, url, file.with_name(f"crowd-{title}"), seconds)


def measure_downloads(file: Path) -> None:
    """One visitor reads pages, alone and then while each of many clients downloads an export."""
    url = databases.copy_file(file, file.with_name("downloads.db"))
    pages = addresses.under("/methods", addresses.Subjects.of(url).implemented[:50])
    with uptake_on(url, file.with_name("downloads")) as server, ProcessPoolExecutor(1) as others:
        server.visit(pages)
        idle = server.visit(pages * 4)
        # In a process of their own, so that their reading does not slow the visitor's.
        downloading = others.submit(_download, server.port, server.process.pid)
        endless = cycle(pages)
        busy = server.endure(iter(lambda: None if downloading.done() else next(endless), None), 1)
        downloads = downloading.result()
        server.visit(pages * 4, load=idle)
    errors = busy.errors + downloads.errors
    figures = f"{len(errors)} in {downloads.elapsed:.1f} s {errors[:3]}"
    judge(f"{DOWNLOADS} downloads, errors", figures, not errors)
    figures = f"{busy.p95_ms:.1f} / {idle.p95_ms:.1f} ms = {busy.p95_ms / idle.p95_ms:.2f}"
    judge("Pages' p95, 3 times idle", figures, busy.p95_ms <= 3 * idle.p95_ms)


def _download(port: int, server_id: int) -> Load:
    return Server(port, psutil.Process(server_id)).endure([EXPORT] * DOWNLOADS, DOWNLOADS)


def _crowd(title: str, url: str, home: Path, seconds: float) -> None:
    remote = sources.repository(home, COMMITS)
    variables = environment(home, database_url=url)
    run([*UPTAKE, "framework", "add", sources.NAME], variables)
    subjects = addresses.Subjects.of(url)
    paths = [
        *addresses.under("/methods", subjects.methods[:600] + subjects.implemented * 4),
        *addresses.under("/papers", subjects.papers[:300]),
        *addresses.under("/frameworks", subjects.frameworks * 5),
        *addresses.searches(subjects.queries[:300]),
        *addresses.cohorts(subjects.cohort_questions(200)),
        *["/"] * 100,
    ]
    random.Random(0).shuffle(paths)
    endless, stop = cycle(paths), threading.Event()
    finished: list[Cost] = []

    def for_seconds(duration: float):
        deadline = time.monotonic() + duration
        return iter(lambda: next(endless) if time.monotonic() < deadline else None, None)

    def keep_syncing() -> None:
        """Each has a new commit to read, and so ends in an analysis of the whole database."""
        for number in count():
            remote.commit({f"trainer/new_{number}.py": loss(f"new_{number}")}, date="2026-02-01")
            finished.append(run([*UPTAKE, "sync", "code", "--framework", sources.NAME], variables))
            if stop.is_set():
                return

    with uptake_on(url, home) as server:
        server.visit(paths[:200])
        idle = server.endure(for_seconds(seconds / 6), CLIENTS, Load())
        syncs = threading.Thread(target=keep_syncing)
        syncs.start()
        busy = server.endure(for_seconds(seconds), CLIENTS)
        # The hardest moment is the end of a sync, when the server must drop all that it has kept.
        while not finished and syncs.is_alive() and busy.elapsed < 4 * seconds:
            server.endure(for_seconds(seconds / 6), CLIENTS, busy)
        synced_throughout, meanwhile = syncs.is_alive(), len(finished)
        stop.set()
        syncs.join()
        server.settle()
        server.visit(paths[:200])
        server.endure(for_seconds(seconds / 6), CLIENTS, idle)
    if not synced_throughout:
        raise SystemExit("A sync failed under load.")
    print(f"{CLIENTS} clients for {busy.elapsed:.0f} s of syncing; syncs that ended: {meanwhile}")
    errors = busy.errors + idle.errors
    figures = f"{len(errors)} in {len(busy.latencies):,} requests {errors[:3]}"
    judge(f"{title}, errors", figures, not errors)
    figures = (
        f"{busy.rate:.0f} / {idle.rate:.0f} a second = {busy.rate / idle.rate:.2f};"
        f" CPU {busy.cpu_ms:.1f} and {idle.cpu_ms:.1f} ms; slowest {max(busy.latencies):.1f} s"
    )
    judge(f"{title}, a third of the rate", figures, 3 * busy.rate >= idle.rate)
