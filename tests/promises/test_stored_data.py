"""A database and a dump that commit 1fa9387 wrote open whole.

All three files in `released/` hold the same rows, and are never edited. That commit synced small
repositories and the fakes of `tests/support` into SQLite, dumped it, and restored the dump into
PostgreSQL, whose file is from `pg_dump --inserts`.
"""

import csv
import gzip
import io
import json
import lzma
from collections import Counter, defaultdict
from pathlib import Path

import psycopg
import pytest

from tests.cli.conftest import uptake  # noqa: F401
from tests.promises.surface import RELEASED
from uptake.pipeline.operating.backup import dump, restore
from uptake.store.backup.format import read_dump

FOLDER = Path(__file__).parent / "released"
DUMP = gzip.compress((FOLDER / "dump.jsonl").read_bytes(), compresslevel=1)


def unpacked(name):
    return lzma.decompress((FOLDER / name).read_bytes())


def tables(content):
    rows = defaultdict(list)
    for batch in read_dump(io.BytesIO(content))[1]:
        rows[batch.table] += [dict(zip(batch.columns, row, strict=True)) for row in batch.rows]
    return rows


def lost_rows(instance, file):
    """Later migrations may add tables, columns and rows."""
    dump(instance, file)
    kept, lost = tables(file.read_bytes()), {}
    for table, released in tables(DUMP).items():
        columns = list(released[0])
        before, now = (
            Counter(tuple(row.get(column, "gone") for column in columns) for row in rows)
            for rows in (released, kept[table])
        )
        if before - now:
            lost[table] = list(before - now)
    return lost


def test_the_dump_is_restored_with_every_row(instance, tmp_path):
    (tmp_path / "released.dump").write_bytes(DUMP)
    restore(instance, tmp_path / "released.dump")
    assert lost_rows(instance, tmp_path / "now.dump") == {}


class TestTheDatabase:
    @pytest.fixture(params=["sqlite", "postgresql"])
    def database_url(self, request, tmp_path):
        if request.param == "sqlite":
            (tmp_path / "uptake.db").write_bytes(unpacked("sqlite.db.xz"))
            return f"sqlite:///{tmp_path / 'uptake.db'}"
        url = request.getfixturevalue("new_postgres_url")(migrated=False)
        with psycopg.connect(url) as connection:
            connection.execute(unpacked("postgresql.sql.xz"))
        return url

    def test_it_is_migrated_with_every_row(self, instance, tmp_path):
        assert lost_rows(instance, tmp_path / "now.dump") == {}
        with instance.engine.begin() as connection:
            connection.exec_driver_sql("UPDATE threads SET title = 'Lost' WHERE number = 8")
        assert list(lost_rows(instance, tmp_path / "now.dump")) == ["threads"]

    def test_it_answers_before_and_after_an_analysis(self, uptake):  # noqa: F811
        def statuses():
            asked = (uptake("check", name, "--framework", "trl", "--json") for name in expected)
            matches = (json.loads(answer.out)["matches"][0] for answer in asked)
            return {match["name"]: match["frameworks"][0]["status"] for match in matches}

        expected = {"ZARPO": "available", "ZBRPO": "proposed", "ZCRPO": "declined"}
        assert statuses() == expected
        for table in ("implementations", "papers", "threads"):
            header = next(csv.reader(io.StringIO(uptake("export", table, "--format", "csv").out)))
            row = json.loads(uptake("export", table, "--format", "jsonl").out.splitlines()[0])
            assert set(RELEASED[f"export {table}"]) <= set(header) & set(row)
        assert uptake("analyze").status == 0
        assert statuses() == expected

    def test_a_question_renews_the_findings_once_and_an_export_does_not(self, uptake):  # noqa: F811
        commands = [("export", "implementations"), ("check", "ZARPO"), ("check", "ZARPO")]
        assert ["Analysing" in uptake(*command).err for command in commands] == [False, True, False]

    def test_it_answers_as_before_where_an_analysis_fails(self, uptake, instance, caplog):  # noqa: F811
        instance.settings.home.mkdir(exist_ok=True)
        (instance.settings.home / "catalog.toml").write_text("[[")
        answer = uptake("check", "ZARPO", "--framework", "trl")
        assert answer.status == 0
        assert "from before the upgrade" in caplog.text + answer.err
