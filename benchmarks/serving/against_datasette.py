"""Uptake and Datasette, one process each, on the same SQLite file."""

import json
import sys
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import urlopen

from datasette.utils import tilde_encode

from benchmarks.serving import addresses
from benchmarks.serving.databases import forget_pages
from benchmarks.serving.servers import Load, Server, environment, serving, uptake_on
from benchmarks.serving.targets import judge, report

CLIENTS = 4
ROUNDS = 5
PER_ROUND = 120
AT_ONCE = "implemented, as an analysis ends"
COHORTS = """
SELECT strftime('%Y', submitted) || 'Q' || ((strftime('%m', submitted) + 2) / 3) AS quarter,
  count(*) AS papers,
  sum(EXISTS (
    SELECT 1 FROM methods m
    JOIN implementations i ON i.method = m.slug JOIN frameworks f ON f.name = i.framework
    WHERE m.arxiv_id = p.arxiv_id AND m.subject = 'rl'
      AND instr(',' || :frameworks || ',', ',' || f.short_name || ',')
      AND julianday(i.date) - julianday(p.submitted) <= 0 + :window_days
  )) AS included
FROM audit_papers p WHERE is_general GROUP BY quarter ORDER BY quarter
"""


def measure(file: Path) -> None:
    url, name = f"sqlite:///{file}", file.stem
    subjects = addresses.Subjects.of(url)

    def methods(slugs: list[str]) -> tuple[list[str], list[str]]:
        rows = [f"/{name}/methods/{tilde_encode(slug)}" for slug in slugs]
        return addresses.under("/methods", slugs), rows

    def at_releases(pinned: list[tuple[str, str]]) -> tuple[list[str], list[str]]:
        return addresses.at_releases(pinned), methods([slug for slug, _ in pinned])[1]

    def searches(queries: list[str]) -> tuple[list[str], list[str]]:
        theirs = [f"/{name}/papers?{urlencode({'_search': each})}" for each in queries]
        return addresses.searches(queries), theirs

    def cohorts(questions: list[dict[str, object]]) -> tuple[list[str], list[str]]:
        asked = [{"sql": " ".join(COHORTS.split()), "_shape": "array"} | each for each in questions]
        return addresses.cohorts(questions), [f"/{name}.json?{urlencode(each)}" for each in asked]

    questions = subjects.cohort_questions(ROUNDS * PER_ROUND)
    loads: dict[str, tuple[Load, Load]] = {}
    with (
        uptake_on(url, file.parent) as uptake,
        serving([sys.executable, "-m", "datasette", str(file)], environment(file.parent)) as other,
    ):
        servers = (uptake, other)
        _require_same_cohorts(servers, cohorts(questions[::100]))
        for server, paths in zip(servers, searches(["training"]), strict=True):
            server.visit(paths)

        def contest(title: str, turn: int, paths: tuple[list[str], list[str]]) -> None:
            pair = loads.setdefault(title, (Load(), Load()))
            for side in (0, 1) if turn % 2 else (1, 0):
                servers[side].visit(paths[side], CLIENTS, pair[side])

        for turn in range(ROUNDS):
            part = slice(turn * PER_ROUND, (turn + 1) * PER_ROUND)
            # Uptake goes first, with nothing kept and nothing prepared.
            forget_pages(url)
            contest(AT_ONCE, 1, methods(subjects.implemented))
            uptake.settle()
            forget_pages(url)
            uptake.settle()
            contest("implemented method", turn, methods(subjects.implemented))
            contest("method at a release", turn, at_releases(subjects.pinned))
            contest("any method", turn, methods(subjects.methods[part]))
            contest("search", turn, searches(subjects.queries[part][: PER_ROUND // 10]))
            contest("cohorts", turn, cohorts(questions[part]))
    print("Against Datasette: at least twice its requests a second")
    for title, (ours, theirs) in loads.items():
        figures = (
            f"{ours.rate:5.0f} / {theirs.rate:4.0f} a second = {ours.rate / theirs.rate:5.2f};"
            f" CPU {theirs.cpu_ms:5.1f} / {ours.cpu_ms:4.1f} ms = {theirs.cpu / ours.cpu:5.2f}"
        )
        if title == AT_ONCE:
            report(title, f"{figures}  for {ours.elapsed / ROUNDS:.1f} s")
        else:
            judge(title, figures, ours.rate >= 2 * theirs.rate)


def _require_same_cohorts(servers: tuple[Server, ...], paths: tuple[list[str], ...]) -> None:
    def answer(server: Server, path: str):
        with urlopen(f"http://127.0.0.1:{server.port}{path}") as response:
            return json.load(response)

    for pair in zip(*paths, strict=True):
        ours, theirs = map(answer, servers, pair)
        if [{key: row[key] for key in theirs[0]} for row in ours["cohorts"]] != theirs:
            raise SystemExit(f"The cohorts of {pair[0]} differ: {ours['cohorts']} and {theirs}")
