import socket
import subprocess
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import func, insert, select, text, update

from uptake.domain.errors import InputError, UptakeError
from uptake.store import database
from uptake.store.database import open_database
from uptake.store.operating.source_states import load_cursor, save_cursor
from uptake.store.tables.ledger import SlugRow

COUNT = select(func.count()).select_from(SlugRow)


def add_slug(connection, slug):
    connection.execute(insert(SlugRow).values(slug=slug, source=""))


def refusal(url):
    """Everything that would be printed if nothing caught the error."""
    with pytest.raises(UptakeError) as caught:
        open_database(url)
    return "".join(traceback.format_exception(caught.type, caught.value, None))


def test_a_reader_keeps_its_snapshot_until_its_transaction_ends(engine):
    with engine.begin() as writer:  # The reader will get this connection from the pool.
        add_slug(writer, "grpo")
    with engine.connect() as reader:
        assert reader.scalar(COUNT) == 1
        with engine.begin() as writer:
            add_slug(writer, "gspo")
        assert reader.scalar(COUNT) == 1
        reader.rollback()
        assert reader.scalar(COUNT) == 2


def test_a_reader_does_not_wait_for_a_writer(engine):
    with engine.begin() as writer:
        add_slug(writer, "grpo")
        with engine.connect() as reader:
            assert reader.scalar(COUNT) == 0


def test_writers_that_read_first_all_succeed(engine):
    with engine.begin() as connection:
        add_slug(connection, "grpo")

    def read_then_write(_):
        with engine.begin() as connection:
            connection.scalar(COUNT)
            connection.execute(update(SlugRow).values(source=SlugRow.source + "x"))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(read_then_write, range(60)))
    with engine.connect() as connection:
        assert connection.scalar(select(SlugRow.source)) == "x" * 60


def test_a_failed_transaction_leaves_nothing(engine):
    with pytest.raises(KeyError), engine.begin() as connection:
        add_slug(connection, "grpo")
        raise KeyError
    with engine.connect() as connection:
        assert connection.scalar(COUNT) == 0


def test_a_writer_that_waits_too_long_is_told_why(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "WRITE_LOCK_SECONDS", 0.05)
    engine = open_database(f"sqlite:///{tmp_path}/uptake.db")
    with engine.begin(), pytest.raises(UptakeError, match="is locked"), engine.begin():
        pass
    engine.dispose()


def test_autocommit_runs_statements_that_refuse_a_transaction(engine):
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.execute(text("VACUUM"))
        add_slug(connection, "grpo")
    with engine.connect() as connection:
        assert connection.scalar(COUNT) == 1


def test_opening_a_current_database_does_not_import_alembic(engine, database_url):
    program = (
        "import sys; from uptake.store.database import open_database;"
        "open_database(sys.argv[1]); print('alembic' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program, database_url]) == b"False\n"


def test_an_engine_outlives_a_restart_of_postgresql(postgres, new_postgres_url):
    engine = open_database(new_postgres_url())
    with engine.begin() as connection:
        add_slug(connection, "grpo")
    postgres.restart()
    with engine.connect() as connection:
        assert connection.scalar(COUNT) == 1
    engine.dispose()


@pytest.mark.parametrize("scheme", ["postgres", "postgresql+psycopg2", " PostgreSQL"])
def test_urls_are_taken_as_hosts_print_them(new_postgres_url, scheme):
    engine = open_database(new_postgres_url().replace("postgresql", scheme) + "?sslmode=prefer\n")
    assert engine.dialect.driver == "psycopg"
    engine.dispose()


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgresql://me:hunter2@127.0.0.1:{port}/uptake", "Connection refused"),
        ("postgresql://127.0.0.1:{port}/uptake?user=me&password=hunter2", "Connection refused"),
        ("postgresql://me:a@hunter2@127.0.0.1:{port}/uptake", "%40"),
        ("postgresql://me:hunter2/uptake", "must look like"),
        ("host=127.0.0.1 password=hunter2", "must look like"),
        ("mysql://me:hunter2@127.0.0.1:{port}/uptake", "another kind"),
    ],
)
def test_a_bad_url_is_explained_without_its_password(url, cause):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        printed = refusal(url.format(port=deaf.getsockname()[1]))
    assert cause in printed
    assert "hunter2" not in printed


def test_a_wrong_password_is_explained_and_not_shown(postgres):
    printed = refusal(f"postgresql://uptake:hunter2@127.0.0.1:{postgres.port}/postgres")
    assert "password authentication failed" in printed
    assert "hunter2" not in printed


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_a_database_that_cannot_hold_all_text_is_refused(postgres, encoding):
    name = postgres.create_database(f"template0 ENCODING '{encoding}' LOCALE 'C'")
    with pytest.raises(InputError, match=f"encoding {encoding}, and Uptake needs UTF8"):
        open_database(postgres.url(name))
    postgres.drop_database(name)


def test_the_clients_own_encoding_does_not_matter(new_postgres_url, monkeypatch):
    monkeypatch.setenv("PGCLIENTENCODING", "LATIN1")
    engine = open_database(new_postgres_url())
    with engine.begin() as connection:
        add_slug(connection, "λ-grpo")
        assert connection.scalar(select(SlugRow.slug)) == "λ-grpo"
    engine.dispose()


def test_a_connection_probes_a_silent_server(new_postgres_url):
    engine = open_database(new_postgres_url() + "?keepalives_count=3")
    with engine.connect() as connection:
        descriptor = connection.connection.driver_connection.fileno()
        with socket.fromfd(descriptor, socket.AF_INET, socket.SOCK_STREAM) as link:
            assert link.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPINTVL) == 10
            assert link.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPCNT) == 3
    engine.dispose()


def test_a_path_that_holds_no_database_is_explained_and_kept(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("my notes\n" * 100)
    assert "not a database" in refusal(f"sqlite:///{notes}")
    assert "Cannot create" in refusal(f"sqlite:///{notes}/uptake.db")
    assert notes.read_text() == "my notes\n" * 100


def test_json_with_half_a_surrogate_pair_is_read_back(engine):
    cursor = {"key": "\ud800", "number": 10**30}
    with engine.begin() as connection:
        save_cursor(connection, "code", cursor)
        assert load_cursor(connection, "code") == cursor
