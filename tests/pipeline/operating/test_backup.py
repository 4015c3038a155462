import datetime as dt
import gzip
import io
import json
import re
from contextlib import ExitStack
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import JSON, insert, select, update

from tests.support.later_release import add_migration
from uptake.domain.errors import InputError, UptakeError
from uptake.domain.progress import Progress
from uptake.pipeline.instance import Instance
from uptake.pipeline.operating.backup import dump, restore
from uptake.settings import Settings
from uptake.store.backup.format import RowBatch, read_dump, write_dump
from uptake.store.database import open_database
from uptake.store.migrate import upgrade
from uptake.store.revisions import latest_revision
from uptake.store.search import paper_ids
from uptake.store.tables import full_metadata
from uptake.store.tables.base import UtcDateTime
from uptake.store.tables.findings import AnalysisRow
from uptake.store.tables.ledger import SlugRow
from uptake.store.tables.papers import PaperRow

NOON = dt.datetime(2025, 7, 27, 12, tzinfo=dt.UTC)
AWKWARD_TEXT = 'π-"GRPO"\t\'; -- 100% :x \\N\r\n\u2028😀'


def sample(column, n):
    if column.nullable and n == 2:
        return None
    if isinstance(column.type, JSON):
        return {"base64": [AWKWARD_TEXT, n, None]}
    if isinstance(column.type, UtcDateTime):
        return NOON + dt.timedelta(microseconds=n - 1)
    values = [f"{AWKWARD_TEXT}{n}", n * 7, n == 1, n / 3, b"\0\xff" * n, dt.date(2025, 1, n)]
    return next(value for value in values if type(value) is column.type.python_type)


def fill(instance):
    """Two rows in every table, so that a new table or type is tested from its first day."""
    with instance.engine.begin() as connection:
        for table in full_metadata().sorted_tables:
            rows = [{column.name: sample(column, n) for column in table.columns} for n in (1, 2)]
            connection.execute(insert(table), rows)
    return contents(instance)


def contents(instance):
    with instance.engine.connect() as connection:
        return {
            table.name: sorted(map(repr, connection.execute(select(table))))
            for table in full_metadata().sorted_tables
        }


def rename_sources(instance):
    with instance.engine.begin() as connection:
        connection.execute(update(SlugRow).values(source="changed since the dump"))
    return contents(instance)


@pytest.fixture
def instance_at():
    with ExitStack() as stack:

        def create(url):
            engine = open_database(url)
            stack.callback(engine.dispose)
            return Instance(Settings(), engine)

        yield create


@pytest.fixture
def file(tmp_path):
    return tmp_path / "uptake.dump"


def test_every_table_goes_from_sqlite_to_the_database_and_back(instance, instance_at, file):
    first, last = (instance_at(f"sqlite:///{file}.{name}.db") for name in ("first", "last"))
    expected = fill(first)
    for source, target in [(first, instance), (instance, last)]:
        assert dump(source, file) == restore(target, file) == 2 * len(expected)
        assert contents(target) == expected
        with target.engine.connect() as connection:
            assert connection.scalar(select(AnalysisRow.finished_at).filter_by(finished_at=NOON))


def test_new_rows_get_keys_after_the_restored_ones(instance, file):
    fill(instance)
    dump(instance, file)
    restore(instance, file, replace=True)
    paper = {c.name: sample(c, 3) for c in PaperRow.__table__.columns if c.name != "id"}
    with instance.engine.begin() as connection:
        assert connection.scalar(insert(PaperRow).values(paper).returning(PaperRow.id)) == 15


def test_search_finds_the_restored_rows_and_no_others(instance, file):
    fill(instance)
    dump(instance, file)
    with instance.engine.begin() as connection:
        connection.execute(update(PaperRow).values(title="Zebras"))
    restore(instance, file, replace=True)
    with instance.engine.connect() as connection:
        assert paper_ids(connection, "GRPO", title_only=True) == [14, 7]
        assert paper_ids(connection, "Zebras", title_only=True) == []


def test_data_is_replaced_only_when_asked(instance, file):
    dumped = fill(instance)
    dump(instance, file)
    changed = rename_sources(instance)
    with pytest.raises(InputError, match="--replace"):
        restore(instance, file)
    assert contents(instance) == changed
    restore(instance, file, replace=True)
    assert contents(instance) == dumped


def test_a_dump_is_one_snapshot_while_others_write(instance, file):
    class Writer(Progress):
        def update(self, task, done, total=None):
            if done == 2:
                rename_sources(instance)

    before = fill(instance)
    dump(replace(instance, progress=Writer()), file)
    assert contents(instance) != before
    restore(instance, file, replace=True)
    assert contents(instance) == before


def test_a_damaged_dump_changes_nothing(instance, file):
    fill(instance)
    dump(instance, file)
    expected = rename_sources(instance)
    whole = file.read_bytes()
    lines = gzip.decompress(whole).splitlines(keepends=True)
    for damaged, cause in [
        (b"", "not a dump"),
        (b"arxiv_id,kind\n", "not a dump"),
        (gzip.compress(b'{"id": "2507.18071"}\n'), "not a dump"),
        (whole[:-200], "damaged"),
        (whole[:-8] + bytes(4) + whole[-4:], "CRC"),
        (whole + whole, "damaged"),
        (gzip.compress(b"".join(lines[:-1])), "ends early"),
        (gzip.compress(b"".join([*lines[:-1], b"[]\n", lines[-1]])), "damaged at line"),
        (gzip.compress(b"".join(lines[:-1] + lines[-2:])), "(?i)unique"),
        (gzip.compress(b"".join(lines).replace(b'"slugs"', b'"snails"')), "snails"),
    ]:
        file.write_bytes(damaged)
        with pytest.raises(UptakeError, match=cause):
            restore(instance, file, replace=True)
    assert contents(instance) == expected


def test_a_dump_with_a_date_that_is_none_changes_nothing(instance, file):
    fill(instance)
    dump(instance, file)
    expected = contents(instance)
    edited, dates = re.subn(rb'"\d{4}-\d\d-\d\d"', b'"May"', gzip.decompress(file.read_bytes()))
    file.write_bytes(gzip.compress(edited))

    with pytest.raises(UptakeError, match="May"):
        restore(instance, file, replace=True)

    assert dates and contents(instance) == expected


@pytest.mark.parametrize("later", [{"uptake_dump": 2}, {"revision": "9999"}])
def test_a_dump_from_a_later_release_is_refused(instance, file, later):
    header = {"uptake_dump": 1, "revision": latest_revision(), **later}
    file.write_bytes(gzip.compress(json.dumps(header).encode()))
    with pytest.raises(InputError, match="later release"):
        restore(instance, file)


def test_a_later_release_migrates_an_older_dump(instance, file, monkeypatch, tmp_path):
    # Times are kept without a zone, and PostgreSQL would convert any other to its own.
    monkeypatch.setenv("PGTZ", "Asia/Tokyo")
    instance.engine.dispose()
    fill(instance)
    dump(instance, file)
    add_migration(monkeypatch, tmp_path, "UPDATE slugs SET source = 'migrated'")
    upgrade(instance.engine)
    migrated = contents(instance)
    rename_sources(instance)
    restore(instance, file, replace=True)
    assert contents(instance) == migrated
    with instance.engine.connect() as connection:
        assert connection.scalar(select(AnalysisRow.finished_at).filter_by(finished_at=NOON))


def test_an_interrupted_dump_keeps_the_earlier_one(instance, tmp_path):
    class Interrupt(Progress):
        def update(self, task, done, total=None):
            raise KeyboardInterrupt

    (tmp_path / "backups").mkdir()
    file = tmp_path / "backups" / "uptake.dump"
    fill(instance)
    dump(instance, file)
    earlier = file.read_bytes()
    rename_sources(instance)
    with pytest.raises(KeyboardInterrupt):
        dump(replace(instance, progress=Interrupt()), file)
    assert [path.read_bytes() for path in file.parent.iterdir()] == [earlier]


def test_paths_that_will_not_do_are_explained(instance, file):
    with pytest.raises(InputError, match="No such file"):
        restore(instance, file)
    with pytest.raises(InputError, match="No such file"):
        dump(instance, file / "in-no-folder")
    with pytest.raises(InputError, match="not a plain file"):
        dump(instance, file.parent)
    file.write_text("my notes")
    with pytest.raises(InputError, match="was kept"):
        dump(instance, file)
    assert file.read_text() == "my notes"


VALUES = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False)
ROWS = st.lists(st.lists(VALUES | st.text() | st.binary(), min_size=2, max_size=2), min_size=1)


@given(ROWS, st.integers(0), st.integers(0, 255))
def test_a_changed_byte_gives_the_same_rows_or_a_refusal(rows, position, mask):
    file = io.BytesIO()
    written = [RowBatch("slugs", ["slug", "source"], rows)]
    write_dump(file, latest_revision(), written)
    assert list(read_dump(io.BytesIO(file.getvalue()))[1]) == written
    damaged = bytearray(file.getvalue())
    damaged[position % len(damaged)] ^= mask
    try:
        read = list(read_dump(io.BytesIO(damaged))[1])
    except InputError:
        return
    assert read == written
