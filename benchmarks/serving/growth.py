"""How a first sync grows with its sources."""

import pstats
import sys
from pathlib import Path

from benchmarks.serving import databases, sources
from benchmarks.serving.servers import UPTAKE, Cost, environment, run
from benchmarks.serving.targets import judge, report
from tests.support.fake_github import FakeGitHub
from tests.support.postgres import PostgresCluster

SMALL, LARGE = 500, 5000
RELEASES = 10


def measure(folder: Path, postgres: PostgresCluster) -> None:
    print(f"First sync of {SMALL:,} papers, commits and threads, and of ten times as many")
    for title in ("SQLite", "PostgreSQL"):
        costs = []
        for size in (SMALL, LARGE):
            url = "" if title == "SQLite" else postgres.url(postgres.create_database())
            costs.append(_first_sync(folder / f"{title}-{size}", size, url=url))
        for unit, name in (("s", "elapsed"), ("s CPU", "cpu"), ("MB", "megabytes")):
            small, large = (getattr(each, name) for each in costs)
            figures = f"{large:6.1f} / {small:5.1f} {unit:<5} = {large / small:4.2f}"
            judge(f"{title}, {name}", figures, large <= 10 * small)
    _count_work(folder)


def _count_work(folder: Path) -> None:
    """Start-up would hide work that grows too fast, and times are too noisy to take it away."""
    fixed = _calls(folder, 1, sources.COMMITS_PER_RELEASE)

    def growth(small_cadence: int, large_cadence: int) -> tuple[float, str]:
        small = _calls(folder, SMALL, small_cadence) - fixed
        large = _calls(folder, LARGE, large_cadence) - fixed
        return large / small, f"{large:,} / {small:,} = {large / small:.2f}"

    print(f"Function calls on SQLite, less the {fixed:,} of a sync with one of each")
    ratio, figures = growth(SMALL // RELEASES, LARGE // RELEASES)
    judge(f"{RELEASES} releases in both", figures, ratio <= 10)
    # Each release has a state for each method, so the findings themselves grow a hundredfold.
    report("releases grow too", growth(sources.COMMITS_PER_RELEASE, sources.COMMITS_PER_RELEASE)[1])


def _calls(folder: Path, size: int, commits_per_release: int) -> int:
    home = folder / f"counted-{size}-{commits_per_release}"
    _first_sync(home, size, commits_per_release, profiled=True)
    return pstats.Stats(*map(str, home.glob("*.profile"))).total_calls


def _first_sync(
    home: Path,
    size: int,
    commits_per_release: int = sources.COMMITS_PER_RELEASE,
    url: str = "",
    profiled: bool = False,
) -> Cost:
    def command(step: list[str]) -> list[str]:
        profiler = [sys.executable, "-m", "cProfile", "-o", str(home / f"{step[1]}.profile")]
        return [*profiler, "-m", "uptake", *step] if profiled else [*UPTAKE, *step]

    sources.repository(home, size, commits_per_release)
    papers = sources.snapshot(home / "papers.jsonl", size)
    with FakeGitHub() as github:
        sources.add_threads(github, size)
        variables = environment(home, database_url=url, github_url=github.url)
        variables["GITHUB_TOKEN"] = github.token
        run([*UPTAKE, "framework", "add", sources.NAME], variables)
        steps = [["import", "papers", str(papers)]]
        steps += [["sync", source, "--framework", sources.NAME] for source in ("code", "threads")]
        costs = [run(command(step), variables) for step in steps]
    for name in ("papers", "commits", "threads"):
        query = f"SELECT count(*) FROM {name}"
        if databases.column(url or f"sqlite:///{home / 'uptake.db'}", query) != [size]:
            raise SystemExit(f"The sync did not store {size} {name}.")
    return Cost(
        sum(each.elapsed for each in costs),
        sum(each.cpu for each in costs),
        max(each.megabytes for each in costs),
    )
