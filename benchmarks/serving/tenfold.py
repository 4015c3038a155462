"""Latency at ten times the papers, commits and threads."""

from pathlib import Path

from benchmarks.serving import databases
from benchmarks.serving.addresses import Subjects
from benchmarks.serving.servers import Load, uptake_on
from benchmarks.serving.targets import judge
from tests.support.postgres import PostgresCluster

REQUESTS = 80
WARMING = 3
SIZES = ("papers", "methods", "commits", "threads")


def measure(file: Path, postgres: PostgresCluster, one_in: int) -> None:
    small_file = file.with_name("small.db")
    small = databases.copy_file(file, small_file)
    databases.thin(small, one_in)
    large = databases.copy_file(small_file, file.with_name("large.db"))
    databases.multiply(large, 10)
    subjects = Subjects.of(small)
    _compare("SQLite", [small, large], subjects, file.parent)

    first = postgres.create_database()
    databases.copy_rows(small, postgres.url(first))
    urls = [postgres.url(first), postgres.url(postgres.create_database(first))]
    databases.multiply(urls[1], 10)
    for url in urls:
        databases.settle(url)
    _compare("PostgreSQL", urls, subjects, file.parent)


def _compare(title: str, urls: list[str], subjects: Subjects, home: Path) -> None:
    print(f"Tenfold on {title}: p95 at most twice as long, and for search five times")
    for url in urls:
        counts = (databases.column(url, f"SELECT count(*) FROM {name}")[0] for name in SIZES)
        print(" ", ", ".join(f"{n:,} {name}" for n, name in zip(counts, SIZES, strict=True)))
    with uptake_on(urls[0], home) as small, uptake_on(urls[1], home) as large:
        for kind, paths in subjects.pages(REQUESTS + WARMING).items():
            first = [server.visit(paths[-WARMING:]).elapsed for server in (small, large)]
            before, after = Load(), Load()
            # Request by request, so that whatever else the machine does falls on both.
            for path in paths[:REQUESTS]:
                small.visit([path], load=before)
                large.visit([path], load=after)
            growth = after.p95_ms / before.p95_ms
            figures = (
                f"p95 {after.p95_ms:5.1f} / {before.p95_ms:5.1f} ms = {growth:4.2f};"
                f" CPU {after.cpu / before.cpu:4.2f}; warming {first[1]:4.2f} / {first[0]:4.2f} s"
            )
            judge(f"{title}, {kind}", figures, growth <= (5 if kind == "search" else 2))
