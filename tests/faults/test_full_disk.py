import subprocess
import sys
from contextlib import ExitStack
from secrets import token_hex

import pytest
from sqlalchemy import Engine, event

from tests.support.postgres import NoSmallDiskError, SmallDiskCluster, find_programs
from tests.support.programs import environment_of
from tests.support.pull_requests import NAME
from tests.support.requirements import missing
from tests.support.world import METHODS, errors, findings, losses, present, status, with_settings
from uptake.pipeline.sync import sync

on_postgresql = pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)

DISK_FULL = """
CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    RAISE disk_full USING MESSAGE = 'could not extend file: No space left on device';
END $$;
CREATE TRIGGER full_disk BEFORE INSERT ON release_states EXECUTE FUNCTION refuse()
"""
# Frees the disk in steps, so that each run fails at a later point.
ON_A_SMALL_DISK = """
import os, sys
from contextlib import suppress
from pathlib import Path
from uptake.cli import main

def uptake(*arguments):
    try:
        main(list(arguments))
    except SystemExit as ended:
        return ended.code

assert uptake("framework", "add", sys.argv[1]) == 0
filler = Path(os.environ["UPTAKE_HOME"], "filler")
with suppress(OSError):
    filler.write_bytes(bytes(os.statvfs(filler.parent).f_bavail * 4096 + 1))
step = 16_000
while uptake("sync", "code", "--framework", sys.argv[1]):
    os.truncate(filler, max(0, filler.stat().st_size - step))
    step *= 2
sys.exit(uptake("check", "GSPO", "--framework", sys.argv[1]))
"""


def error_lines(text):
    return [line for line in text.splitlines() if line.startswith(("Error:", "Failed:"))]


@on_sqlite
def test_a_real_full_disk_is_one_line_and_loses_nothing(world, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    mount = 'mount -t tmpfs -o size=64m none "$0" && exec "$@"'
    on_the_disk = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, str(disk)]
    if sys.platform != "linux" or subprocess.run([*on_the_disk, "true"]).returncode:
        pytest.skip("This machine does not let a test mount a small disk of its own")
    environment = environment_of(with_settings(world.instance, home=disk, database_url=None))
    command = [*on_the_disk, sys.executable, "-c", ON_A_SMALL_DISK, NAME]

    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)

    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr
    said = error_lines(done.stderr)
    assert len(said) > 2
    assert [line for line in said if "disk is full" not in line and "No space" not in line] == []


@on_sqlite
def test_a_dump_that_does_not_fit_is_one_line(world, tmp_path):
    for number in range(40):
        world.repository.commit({}, token_hex(2000 - number))
    assert sync(world.instance, "code") == []
    limited = ["sh", "-c", 'ulimit -f 64; exec "$@"', "sh", sys.executable, "-m", "uptake"]
    done = subprocess.run(
        [*limited, "dump", str(tmp_path / "dump")],
        env=environment_of(world.instance),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    assert error_lines(done.stderr) == [f"Error: Cannot write {tmp_path / 'dump'}: File too large"]


@on_sqlite
def test_a_full_sqlite_database_keeps_its_findings(world, uptake, tmp_path):
    def forbid_growth(driver, _record):
        driver.execute("PRAGMA max_page_count=1")

    assert uptake("sync", "code").status == 0
    before = findings(world.instance)
    for number in range(30):
        world.repository.commit(losses(*METHODS, "sapo"), f"{number} " * 1000)
    with world.instance.engine.connect() as connection:
        connection.execution_options(isolation_level="AUTOCOMMIT").exec_driver_sql("VACUUM")
    event.listen(Engine, "connect", forbid_growth)
    try:
        full = uptake("sync", "code")
    finally:
        event.remove(Engine, "connect", forbid_growth)

    [said] = error_lines(full.err)
    assert (full.status, said.endswith("uptake.db: database or disk is full")) == (1, True)
    assert findings(world.instance) == before
    assert uptake("sync", "code").status == 0
    assert present(world.instance) == {*METHODS, "sapo"}


@on_postgresql
def test_postgresql_out_of_space_in_an_analysis_keeps_the_findings_and_shows_why(world, uptake):
    instance = world.instance
    sync(instance, "code")
    before = findings(instance)
    world.repository.commit(losses(*METHODS, "sapo"))
    with instance.engine.begin() as connection:
        connection.exec_driver_sql(DISK_FULL)

    full = uptake("sync", "code")

    [said] = error_lines(full.err)
    assert (full.status, said.endswith("No space left on device")) == (1, True)
    assert findings(instance) == before
    assert "No space left" in status(instance).analysis_failure.error
    with instance.engine.begin() as connection:
        connection.exec_driver_sql("DROP TRIGGER full_disk ON release_states")
    assert sync(instance, "code") == []
    assert (present(instance), status(instance).analysis_failure) == ({*METHODS, "sapo"}, None)


@on_postgresql
def test_a_database_lost_in_a_sync_is_one_line(world, uptake, postgres, monkeypatch):
    monkeypatch.setenv("UPTAKE_GITHUB_URL", world.github.url)
    world.github.before[1] = postgres.stop

    lost = uptake("sync", "threads")

    [said] = error_lines(lost.err)
    assert (lost.status, said.startswith("Error: Cannot use the PostgreSQL database")) == (1, True)
    assert world.instance.engine.url.password not in lost.err
    postgres.start()
    assert (sync(world.instance, "threads"), errors(world.instance)) == ([], {})


class TestPostgresqlOnASmallDisk:
    @pytest.fixture
    def cluster(self):
        programs = find_programs() or missing("PostgreSQL")
        with ExitStack() as stack:
            try:
                cluster = stack.enter_context(SmallDiskCluster(programs))
            except NoSmallDiskError:
                pytest.skip("This machine does not let a test mount a small disk of its own")
            yield cluster

    @pytest.fixture
    def database_url(self, cluster):
        return cluster.url(cluster.create_database())

    def test_a_real_full_disk_is_one_line_and_loses_nothing(self, world, cluster, uptake, tmp_path):
        instance = world.instance
        sync(instance, "code")
        before = findings(instance)
        world.move_on(0)
        for number in range(20):
            world.repository.commit(losses(*METHODS, "sapo"), f"{number} {token_hex(500)}")
        cluster.fill_disk()

        full = uptake("sync", "code")

        [said] = error_lines(full.err)
        assert (full.status, said.endswith("No space left on device")) == (1, True)
        assert findings(instance) == before
        assert uptake("check", "GSPO", "--framework", NAME).status == 0
        cluster.free_disk()
        assert (sync(instance), errors(instance)) == ([], {})
        assert findings(instance) == world.clean_findings(tmp_path / "clean")
