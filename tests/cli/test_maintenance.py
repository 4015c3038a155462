import signal
import subprocess
import sys

import pytest
from sqlalchemy import insert, select

from tests.support.programs import environment_of
from uptake.cli import main
from uptake.store.database import open_database
from uptake.store.revisions import latest_revision
from uptake.store.tables.ledger import SlugRow

# Signals itself at its first report of progress, when the partial file exists.
DUMP_UNTIL_SIGNALLED = """
import signal, sys
from uptake.cli import main, progress
signal.signal(number := int(sys.argv[1]), signal.SIG_DFL)
progress.warn = lambda _line: signal.raise_signal(number)
main(["dump", sys.argv[2]])
"""


@pytest.fixture
def uptake(monkeypatch, capsys, tmp_path):
    """Runs a command against a database, and gives its exit status and output."""
    monkeypatch.chdir(tmp_path)

    def run(url, *arguments):
        monkeypatch.setenv("UPTAKE_DATABASE_URL", url)
        with pytest.raises(SystemExit) as stopped:
            main(list(arguments))
        return stopped.value.code, "".join(capsys.readouterr())

    return run


def test_an_instance_moves_to_a_newly_migrated_database(uptake, database_url, tmp_path):
    old_url = f"sqlite:///{tmp_path}/old.db"
    old = open_database(old_url)
    with old.begin() as connection:
        connection.execute(insert(SlugRow).values(slug="gspo", source="2507.18071"))
    old.dispose()

    assert uptake(old_url, "dump", "saved")[0] == 0
    status, output = uptake(database_url, "migrate")
    assert (status, output.split()[:2]) == (0, ["Schema", latest_revision()])

    # The empty database must not overwrite the dump.
    status, output = uptake(database_url, "dump", "saved")
    assert status == 2 and "Nothing to dump" in output

    assert uptake(database_url, "restore", "saved")[0] == 0
    status, output = uptake(database_url, "restore", "saved")
    assert status == 2 and "--replace" in output
    status, output = uptake(database_url, "restore", "saved", "--replace")
    assert status == 0 and "Rows restored from saved: 1." in output

    new = open_database(database_url)
    with new.connect() as connection:
        assert connection.scalars(select(SlugRow.slug)).all() == ["gspo"]
    new.dispose()


def test_migrate_fails_in_one_line_when_the_database_is_down(uptake, postgres, new_postgres_url):
    url = new_postgres_url()
    postgres.stop()
    status, output = uptake(url, "migrate")
    assert (status, output.count("\n")) == (1, 1)
    assert output.startswith("Error: Cannot open the PostgreSQL database")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_dump_that_is_told_to_stop_leaves_nothing_behind(instance, tmp_path, number):
    with instance.engine.begin() as connection:
        connection.execute(insert(SlugRow).values(slug="gspo", source="2507.18071"))
    (folder := tmp_path / "backups").mkdir()
    command = [sys.executable, "-c", DUMP_UNTIL_SIGNALLED, str(number.value), folder / "saved"]

    done = subprocess.run(command, env=environment_of(instance), capture_output=True, timeout=60)

    assert (list(folder.iterdir()), done.returncode, done.stderr) == ([], 128 + number, b"")
