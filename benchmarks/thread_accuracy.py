"""Serve labelled threads from the fake GitHub, sync and judge them, and write the export.

    python -m benchmarks.thread_accuracy LABELS.jsonl EXPORT.jsonl [--database URL]

The database, by default that of the environment, is only read: it gives the methods, papers and
implementations of an analysed instance. The threads go into a temporary one.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from tests.support.fake_github import FakeGitHub
from uptake.catalog.loading import load_catalog
from uptake.domain.findings import Implementation, Method
from uptake.domain.frameworks import Framework
from uptake.pipeline.analysing.threads import judge_threads
from uptake.pipeline.instance import Instance
from uptake.pipeline.threads.sync import sync_threads
from uptake.settings import Settings
from uptake.store.database import connect, open_database
from uptake.store.facts.papers import load_profiles
from uptake.store.records import load_table
from uptake.store.rows import as_row
from uptake.store.tables.findings import ImplementationRow, MethodRow
from uptake.threads.judge import ThreadJudge

UNDATED = "2026-01-01"


def serve(github, row):
    """The labels do not say who closed a thread or who is a member, so neither does the fake."""
    repository, number = github.repository(row["repo"]), row["number"]
    dates = [row["created"], *(comment["created"] for comment in row["comments"])]
    day = next(filter(None, dates), UNDATED)
    opening = {"at": day, "pull": row["is_pull"], "labels": row["labels"]}
    repository.thread(number, row["title"], row["body"], **opening)
    for comment in row["comments"]:
        day = comment["created"] or day
        author = "opener" if comment["by_opener"] else comment["author"]
        author += "[bot]" if comment["is_bot"] else ""
        repository.comment(number, comment["body"], at=day, author=author)
    if row["state"] != "open":
        repository.close(number, at=day, merged=row["state"] == "merged")


def judge_inputs(url, names):
    """What an analysed instance knows. Each of `names` is a framework of its own."""
    with connect(url or Settings().database).connect() as connection:
        methods = load_table(connection, Method, MethodRow)
        implementations = load_table(connection, Implementation, ImplementationRow)
        profiles = load_profiles(connection, {m.arxiv_id for m in methods if m.arxiv_id})
    frameworks = [Framework(name, name, name) for name in names]
    spellings = {slug: entry.options for slug, entry in load_catalog().methods.items()}
    return methods, profiles, implementations, frameworks, spellings


def export(rows, url):
    names = sorted({row["repo"] for row in rows})
    with FakeGitHub() as github, tempfile.TemporaryDirectory() as home:
        for row in rows:
            serve(github, row)
        settings = Settings(
            home=home, database_url=None, github_url=github.url, github_token=github.token
        )
        instance = Instance(settings, open_database(settings.database))
        if failures := sync_threads(instance, names):
            sys.exit(str(failures[0]))
        print(f"{len(rows)} threads in {len(github.requests)} requests", file=sys.stderr)
        with instance.engine.begin() as connection:
            judged = judge_threads(connection, ThreadJudge(*judge_inputs(url, names)), {})
        return [as_row(found) for part in judged for found in part.findings]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("labels", type=Path)
    parser.add_argument("export", type=Path)
    parser.add_argument("--database")
    arguments = parser.parse_args()
    rows = [json.loads(line) for line in arguments.labels.read_bytes().splitlines() if line.strip()]
    records = export(rows, arguments.database)
    arguments.export.write_text(
        "".join(json.dumps(record, default=str) + "\n" for record in records)
    )


if __name__ == "__main__":
    main()
