"""Copies of a synced database: as it is, thinned, multiplied, and on PostgreSQL."""

import datetime as dt
import random
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, delete, insert, select, text, update

from uptake.domain.failures import ClaimBasis
from uptake.domain.progress import SILENT
from uptake.domain.threads import Thread, ThreadFinding
from uptake.domain.vocabulary import Outcome, ThreadKind
from uptake.store.backup.dump import dump_tables, restore_tables
from uptake.store.database import open_database
from uptake.store.facts import threads
from uptake.store.findings import audit
from uptake.store.findings.threads import insert_findings, save_judged
from uptake.store.tables import full_metadata

TABLES = full_metadata().tables
FIRST_GENERATED_THREAD = 100_000
# A copy's keys are moved by its number times this, or end in that number.
STRIDE = 1_000_000
PAPERS = ("papers", "paper_findings", "paper_names", "paper_failures", "paper_traits")
KEYS_OF_A_COPY = {
    **dict.fromkeys((*PAPERS, "audit_papers"), ("id", "arxiv_id", "key")),
    "methods": ("slug", "name", "arxiv_id", "part_of"),
    "method_keys": ("key", "method"),
    "method_failures": ("method",),
    "commits": ("position",),
    "thread_comments": ("id", "number"),
    # They name the same methods and failures, whose pages so get ten times the threads.
    **dict.fromkeys(
        ("threads", "thread_findings", "thread_methods", "thread_failures"), ("number",)
    ),
}
NEVER_SERVED = ("option_spans", "config_spans", "pull_heads", "patches", "set_aside_blocks")


@contextmanager
def writing(url: str) -> Iterator[Connection]:
    engine = open_database(url)
    with engine.begin() as connection:
        yield connection
    engine.dispose()


def column(url: str, query: str) -> list[str]:
    with writing(url) as connection:
        return sorted(connection.scalars(text(query)))


def copy_file(source: Path, target: Path) -> str:
    with (
        closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)) as original,
        closing(sqlite3.connect(target)) as copy,
    ):
        original.backup(copy)
    return f"sqlite:///{target}"


def copy_rows(source: str, target: str) -> None:
    with tempfile.TemporaryFile() as file, writing(source) as old, writing(target) as new:
        dump_tables(old, file, SILENT)
        file.seek(0)
        restore_tables(new, file, SILENT, replace=True)


def forget_pages(url: str) -> None:
    """As after an analysis, the server drops all that it has kept."""
    with writing(url) as connection:
        connection.execute(update(TABLES["analysis"]).values(finished_at=dt.datetime.now(dt.UTC)))


def thin(url: str, one_in: int) -> None:
    """Keeps one paper in so many, and those of curated or implemented methods."""
    needed = (
        "SELECT arxiv_id FROM methods WHERE arxiv_id IS NOT NULL AND (origin != 'discovery' OR slug"
        " IN (SELECT method FROM implementations UNION SELECT method FROM pull_findings))"
    )
    statements = [f"DELETE FROM papers WHERE id % {one_in} != 0 AND arxiv_id NOT IN ({needed})"]
    statements += [
        f"DELETE FROM {name} WHERE arxiv_id NOT IN (SELECT arxiv_id FROM papers UNION {needed})"
        for name in (*PAPERS, "audit_papers", "methods")
    ]
    statements += [
        f"DELETE FROM {name} WHERE method NOT IN (SELECT slug FROM methods)"
        for name in ("method_keys", "method_failures", "thread_methods")
    ]
    with writing(url) as connection:
        for statement in statements:
            connection.execute(text(statement))
        for name in NEVER_SERVED:
            connection.execute(delete(TABLES[name]))


def generate_threads(url: str, count: int) -> None:
    """Of each 100, 2 propose a method, 3 report a failure and 15 name an implemented method."""
    chance = random.Random(0)
    frameworks, methods, implemented, failures = (
        column(url, query)
        for query in (
            "SELECT name FROM frameworks",
            "SELECT slug FROM methods",
            "SELECT method FROM implementations",
            "SELECT slug FROM failures",
        )
    )
    facts, findings = [], []
    for number in range(FIRST_GENERATED_THREAD, FIRST_GENERATED_THREAD + count):
        name, roll = chance.choice(frameworks), number % 100
        opened = dt.datetime(2025, 1, 1, tzinfo=dt.UTC) + dt.timedelta(chance.randrange(500))
        method = chance.choice(methods if roll == 0 else implemented)
        title, is_pull = f"A question about {method}", chance.random() < 0.5
        facts.append(Thread(name, number, is_pull, title, title, opened, opened))
        if roll >= 20:
            continue
        is_report = 2 <= roll < 5
        kind = ThreadKind.FAILURE_REPORT if is_report else ThreadKind.OTHER
        findings.append(
            ThreadFinding(
                repository=name,
                number=number,
                framework=name,
                is_pull=is_pull,
                title=title,
                kind=ThreadKind.PROPOSAL if roll < 2 else kind,
                outcome=Outcome.OPEN_UNANSWERED,
                created_at=opened,
                updated_at=opened,
                closed_at=None,
                decided_at=None,
                deciding_url=None,
                maintainer_answered=False,
                methods=(method,),
                mentions=(),
                arxiv_ids=(),
                failures=(chance.choice(failures),) if is_report else (),
            )
        )
    with writing(url) as connection:
        for name in frameworks:
            threads.save(connection, name, [each for each in facts if each.repository == name])
        save_judged(connection, [])
        insert_findings(connection, findings)
        # Until they count as read to the end, the audit leaves threads out.
        today = dt.datetime.now(dt.UTC).date()
        read = {("threads", name): today for name in frameworks}
        audit.replace_coverage(connection, audit.load_coverage(connection) | read)


def multiply(url: str, times: int) -> None:
    """Papers with their methods, commits and threads, each with its findings."""
    with writing(url) as connection:
        for name, keys in KEYS_OF_A_COPY.items():
            table = TABLES[name]
            copies = text(" UNION ALL ".join(f"SELECT {n} AS n" for n in range(1, times)))
            copy = copies.columns(n=TABLES["papers"].c.id.type).subquery().c.n
            values = [_moved(each, copy) if each.name in keys else each for each in table.c]
            rows = select(*values).join_from(table, copy.table, copy > 0)
            if name == "method_failures":
                # More papers bring no more entries in the catalog.
                rows = rows.where(table.c.basis != ClaimBasis.CATALOG.value)
            connection.execute(insert(table).from_select(table.c.keys(), rows))


def settle(url: str) -> None:
    """What PostgreSQL's autovacuum would do within minutes."""
    engine = open_database(url)
    with engine.connect() as connection:
        connection.execution_options(isolation_level="AUTOCOMMIT").execute(text("VACUUM ANALYZE"))
    engine.dispose()


def _moved(key, copy):
    if key.type.python_type is int:
        return key + copy * STRIDE
    return key + "x" + copy.cast(key.type)
