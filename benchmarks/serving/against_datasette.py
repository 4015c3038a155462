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
from benchmarks.serving.targets import judge

CLIENTS = 4
ROUNDS = 5
PER_ROUND = 120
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
    # These load what the server keeps of a whole analysis, and are not among the timed ones.
    openers = [subjects.implemented[0], subjects.methods[-1]]
    implemented = subjects.implemented[1:]

    def methods(slugs: list[str]) -> tuple[list[str], list[str]]:
        rows = [f"/{name}/methods/{tilde_encode(slug)}" for slug in slugs]
        return addresses.under("/methods", slugs), rows

    def searches(queries: list[str]) -> tuple[list[str], list[str]]:
        theirs = [f"/{name}/papers?{urlencode({'_search': each})}" for each in queries]
        return addresses.searches(queries), theirs

    def cohorts(questions: list[dict[str, object]]) -> tuple[list[str], list[str]]:
        asked = [{"sql": " ".join(COHORTS.split()), "_shape": "array"} | each for each in questions]
        return addresses.cohorts(questions), [f"/{name}.json?{urlencode(each)}" for each in asked]

    questions = subjects.cohort_questions(ROUNDS * PER_ROUND)
    warming = [methods(openers), searches(["training"]), cohorts(questions[-1:])]
    loads: dict[str, tuple[Load, Load]] = {}
    with (
        uptake_on(url, file.parent) as uptake,
        serving([sys.executable, "-m", "datasette", str(file)], environment(file.parent)) as other,
    ):
        servers = (uptake, other)
        _require_same_cohorts(servers, cohorts(questions[::100]))
        for turn in range(ROUNDS):
            part = slice(turn * PER_ROUND, (turn + 1) * PER_ROUND)
            forget_pages(url)
            for paths in warming:
                for server, own in zip(servers, paths, strict=True):
                    server.visit(own)
            contests = {
                "implemented method, first visit": methods(implemented),
                "implemented method, again": methods(implemented),
                "any method, first visit": methods(subjects.methods[part]),
                "search": searches(subjects.queries[part][: PER_ROUND // 10]),
                "cohorts": cohorts(questions[part]),
            }
            for title, paths in contests.items():
                pair = loads.setdefault(title, (Load(), Load()))
                for side in (0, 1) if turn % 2 else (1, 0):
                    servers[side].visit(paths[side], CLIENTS, pair[side])
    print("Against Datasette: at least twice its requests a second")
    for title, (ours, theirs) in loads.items():
        figures = (
            f"{ours.rate:5.0f} / {theirs.rate:4.0f} a second = {ours.rate / theirs.rate:5.2f};"
            f" CPU {theirs.cpu_ms:5.1f} / {ours.cpu_ms:4.1f} ms = {theirs.cpu / ours.cpu:5.2f}"
        )
        judge(title, figures, ours.rate >= 2 * theirs.rate)


def _require_same_cohorts(servers: tuple[Server, ...], paths: tuple[list[str], ...]) -> None:
    def answer(server: Server, path: str):
        with urlopen(f"http://127.0.0.1:{server.port}{path}") as response:
            return json.load(response)

    for pair in zip(*paths, strict=True):
        ours, theirs = map(answer, servers, pair)
        if [{key: row[key] for key in theirs[0]} for row in ours["cohorts"]] != theirs:
            raise SystemExit(f"The cohorts of {pair[0]} differ: {ours['cohorts']} and {theirs}")
