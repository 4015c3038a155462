import re
import subprocess
import sys

import pytest
from alembic import command
from alembic.script import ScriptDirectory
from sqlalchemy import create_engine, insert, inspect, select

from tests.support.later_release import add_migration
from uptake.domain.errors import UptakeError
from uptake.domain.findings import SkippedFile, missing_sources
from uptake.sources.git_objects import MISSING
from uptake.store.database import open_database
from uptake.store.migrate import alembic_config, upgrade
from uptake.store.revisions import MIGRATIONS, known_revisions, latest_revision, stored_revision
from uptake.store.tables.findings import FrameworkRow

OPEN_ON_CUE = """
import sys
import uptake.store.migrate
from uptake.store.database import open_database
print("ready", flush=True)
open_database(input())
"""


def test_migrations_match_the_models(engine):
    with engine.begin() as connection:
        command.check(alembic_config(connection))


def test_file_names_give_the_order_that_alembic_follows():
    chain = [script.revision for script in ScriptDirectory(MIGRATIONS).walk_revisions()]
    assert chain[::-1] == known_revisions()


def test_opening_applies_a_new_migration(engine, database_url, monkeypatch, tmp_path):
    revision = add_migration(monkeypatch, tmp_path, "CREATE TABLE later (id integer)")
    open_database(database_url).dispose()
    with engine.connect() as connection:
        assert stored_revision(connection) == revision
        assert inspect(connection).has_table("later")


def test_a_failed_migration_changes_nothing(engine, database_url, monkeypatch, tmp_path):
    before = latest_revision()
    add_migration(monkeypatch, tmp_path, "CREATE TABLE later (id integer)")
    add_migration(monkeypatch, tmp_path, "DROP TABLE slugs", "DROP TABLE never_there")
    with pytest.raises(UptakeError, match=r"Cannot migrate .*never_there"):
        open_database(database_url)
    with engine.connect() as connection:
        assert stored_revision(connection) == before
        assert inspect(connection).has_table("slugs")
        assert not inspect(connection).has_table("later")


def test_a_database_newer_than_the_program_is_refused(engine, database_url, tmp_path):
    with pytest.MonkeyPatch.context() as patch:
        revision = add_migration(patch, tmp_path)
        upgrade(engine)
    with pytest.raises(UptakeError, match=f"newer than this program.*{revision}"):
        open_database(database_url)
    with pytest.raises(UptakeError, match="newer than this program"):
        upgrade(engine)


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_programs_that_start_together_on_an_empty_database_all_succeed(kind, request, tmp_path):
    url = f"sqlite:///{tmp_path}/uptake.db"
    if kind == "postgresql":
        url = request.getfixturevalue("new_postgres_url")(migrated=False)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    programs = [
        subprocess.Popen([sys.executable, "-c", OPEN_ON_CUE], text=True, **pipes) for _ in range(3)
    ]
    for program in programs:
        program.stdout.readline()
    for program in programs:
        print(url, file=program.stdin, flush=True)
    assert [(program.communicate()[0], program.returncode) for program in programs] == [("", 0)] * 3


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_the_tags_of_a_missing_file_leave_its_sentence(kind, request, tmp_path):
    url = f"sqlite:///{tmp_path}/uptake.db"
    if kind == "postgresql":
        url = request.getfixturevalue("new_postgres_url")(migrated=False)
    engine = create_engine(re.sub(r"^postgres\w*:", "postgresql+psycopg:", url))
    upgrade(engine, "0003")
    reasons = {"a.py": MISSING, "b.py": f"{MISSING}, in v1, v2", "c.py": "it is too large"}
    files = [{"repository": "a/b", "path": path, "reason": why} for path, why in reasons.items()]
    row = {"name": "a/b", "position": 0, "short_name": "b", "title": "B", "in_audit": False}
    row |= {"recipe_repositories": [], "former_names": [], "unread_files": files}
    with engine.begin() as connection:
        connection.execute(insert(FrameworkRow), row)
    upgrade(engine)
    with engine.connect() as connection:
        stored = connection.scalar(select(FrameworkRow.unread_files))
    engine.dispose()
    missing = missing_sources(SkippedFile(**file) for file in stored)
    assert missing == {None: "a.py", "v1": "b.py", "v2": "b.py"}
