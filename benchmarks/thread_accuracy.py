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

from sqlalchemy import select

from tests.support.fake_github import FakeGitHub
from uptake.domain.findings import Implementation, Method
from uptake.domain.frameworks import Framework
from uptake.domain.vocabulary import Origin, Status, Subject, Tier
from uptake.pipeline.analysing.threads import judge_threads
from uptake.pipeline.instance import Instance
from uptake.pipeline.threads.sync import sync_threads
from uptake.settings import Settings
from uptake.store.database import connect, open_database
from uptake.store.facts import threads
from uptake.store.facts.papers import load_profiles
from uptake.store.tables.findings import ImplementationRow, MethodRow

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


def load_findings(url):
    with connect(url).connect() as connection:
        methods = [
            Method(
                row.slug,
                row.name,
                Origin(row.origin),
                Subject(row.subject),
                published=row.published,
                arxiv_id=row.arxiv_id,
                expansion=row.expansion,
                aliases=tuple(row.aliases),
                part_of=row.part_of,
            )
            for row in connection.execute(select(MethodRow))
        ]
        implementations = [
            Implementation(
                row.method,
                row.framework,
                Status(row.status),
                Tier(row.tier),
                Origin(row.origin),
                row.repository,
                row.commit,
                row.date,
                row.date_is_upper_bound,
                row.pull_request,
            )
            for row in connection.execute(select(ImplementationRow))
        ]
        sources = {method.arxiv_id for method in methods if method.arxiv_id}
        return methods, load_profiles(connection, sources), implementations


def export(rows, methods, profiles, implementations):
    names = sorted({row["repo"] for row in rows})
    with FakeGitHub() as github, tempfile.TemporaryDirectory() as home:
        for row in rows:
            serve(github, row)
        settings = Settings(
            home=home, database_url=None, github_url=github.url, github_token=github.token
        )
        instance = Instance(settings, open_database(settings.database))
        for name in names:
            sync_threads(instance, name)
        print(f"{len(rows)} threads in {len(github.requests)} requests", file=sys.stderr)
        frameworks = [Framework(name, name, name) for name in names]
        with instance.engine.begin() as connection:
            found = judge_threads(connection, frameworks, methods, profiles, implementations, {})
            threads.replace_findings(connection, found)
            return list(threads.export(connection))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("labels", type=Path)
    parser.add_argument("export", type=Path)
    parser.add_argument("--database", default=Settings().database)
    arguments = parser.parse_args()
    rows = [json.loads(line) for line in arguments.labels.read_bytes().splitlines() if line.strip()]
    records = export(rows, *load_findings(arguments.database))
    arguments.export.write_text("".join(json.dumps(record) + "\n" for record in records))


if __name__ == "__main__":
    main()
