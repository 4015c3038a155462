"""How a sync grows with its sources, and what it does to readers."""

import random
import threading
import time
from itertools import count, cycle, product
from operator import attrgetter
from pathlib import Path
from statistics import median

from benchmarks.serving import addresses, databases, sources
from benchmarks.serving.servers import UPTAKE, Cost, Load, environment, run, uptake_on
from benchmarks.serving.targets import judge
from tests.support.fake_github import FakeGitHub
from tests.support.postgres import PostgresCluster
from tests.support.pull_requests import loss

BASE_SIZE = 500
# The growth is a ratio of differences, which one slow run would swing.
ROUNDS = 5
CLIENTS = 64


def measure_growth(folder: Path, postgres: PostgresCluster) -> None:
    print(f"First sync of {BASE_SIZE:,} papers, commits and threads, and of ten times as many")
    for title in ("SQLite", "PostgreSQL"):
        costs: dict[int, list[Cost]] = {1: [], BASE_SIZE: [], 10 * BASE_SIZE: []}
        for turn, size in product(range(ROUNDS), costs):
            home = folder / f"{title}-{size}-{turn}"
            url = "" if title == "SQLite" else postgres.url(postgres.create_database())
            costs[size].append(_first_sync(home, url, size))
        for unit, name in (("s", "elapsed"), ("s CPU", "cpu"), ("MB", "megabytes")):
            fixed, small, large = (median(map(attrgetter(name), each)) for each in costs.values())
            # Start-up would hide a time that grows too fast. Peaks of memory do not add up.
            spent = 0 if name == "megabytes" else fixed
            growth = (large - spent) / (small - spent)
            figures = f"{large:6.1f} / {small:5.1f} {unit:<5} = {large / small:4.2f}"
            if spent:
                figures += f"; less the fixed {fixed:.1f}: {growth:5.2f}"
            judge(f"{title}, {name}", figures, growth <= 10)


def _first_sync(home: Path, url: str, size: int) -> Cost:
    sources.repository(home, size)
    papers = sources.snapshot(home / "papers.jsonl", size)
    with FakeGitHub() as github:
        sources.add_threads(github, size)
        variables = environment(home, database_url=url, github_url=github.url)
        variables["GITHUB_TOKEN"] = github.token
        run([*UPTAKE, "framework", "add", sources.NAME], variables)
        steps = [["import", "papers", str(papers)]]
        steps += [["sync", source, "--framework", sources.NAME] for source in ("code", "threads")]
        costs = [run([*UPTAKE, *step], variables) for step in steps]
    for name in ("papers", "commits", "threads"):
        query = f"SELECT count(*) FROM {name}"
        if databases.column(url or f"sqlite:///{home / 'uptake.db'}", query) != [size]:
            raise SystemExit(f"The sync did not store {size} {name}.")
    return Cost(
        sum(each.elapsed for each in costs),
        sum(each.cpu for each in costs),
        max(each.megabytes for each in costs),
    )


def measure_crowd(file: Path, postgres: PostgresCluster, seconds: float) -> None:
    on_sqlite = databases.copy_file(file, file.with_name("crowd.db"))
    on_postgresql = postgres.url(postgres.create_database())
    databases.copy_rows(on_sqlite, on_postgresql)
    databases.settle(on_postgresql)
    for title, url in (("SQLite", on_sqlite), ("PostgreSQL", on_postgresql)):
        _crowd(title, url, file.with_name(f"crowd-{title}"), seconds)


def _crowd(title: str, url: str, home: Path, seconds: float) -> None:
    remote = sources.repository(home, BASE_SIZE)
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
