"""A throwaway PostgreSQL cluster on loopback."""

import itertools
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psycopg

SERVER_SETTINGS = {
    "listen_addresses": "127.0.0.1",
    "unix_socket_directories": "",
    "fsync": "off",
    "full_page_writes": "off",
    "synchronous_commit": "off",
    "autovacuum": "off",
    "jit": "off",
    "shared_buffers": "64MB",
}

# Mounts 32 MB at "$0" for the command alone, and runs it as other than root.
_MOUNT = 'mount -t tmpfs -o size=32m,mode=700 none "$0" && exec unshare --map-user=1 "$@"'
_ON_A_SMALL_DISK = ["unshare", "--map-root-user", "--mount", "sh", "-c", _MOUNT]


def find_programs():
    """The folder that holds the server's programs, or None. Debian keeps it off the PATH."""
    if initdb := shutil.which("initdb"):
        return Path(initdb).resolve().parent
    installed = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    newest = max(installed, key=lambda path: float(path.parts[-3]), default=None)
    return newest and newest.parent


def _reserve_port():
    """While the server is stopped, the system would hand its port to whoever asks for any."""
    reservation = socket.socket()
    # With this, and no listening here, the server can still bind it. BSD needs the wildcard.
    reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reservation.bind(("127.0.0.1" if sys.platform == "linux" else "", 0))
    return reservation


class PostgresCluster:
    """Use it in a `with` block, which leaves no process and no file behind."""

    def __init__(self, programs):
        self._programs = programs
        self._password = secrets.token_hex(12)
        self._numbers = itertools.count(1)
        self._server = None
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        self._reservation = _reserve_port()
        self.port = self._reservation.getsockname()[1]

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="uptake-postgres-"))
        try:
            self._initialise()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        self._reservation.close()
        shutil.rmtree(self._folder)

    def url(self, database):
        return f"postgresql://uptake:{self._password}@127.0.0.1:{self.port}/{database}"

    def create_database(self, template="template0"):
        """The name of a new database, a copy of `template`."""
        name = f"uptake_{next(self._numbers)}"
        self._execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return name

    def drop_database(self, name):
        self._execute(f"DROP DATABASE {name} WITH (FORCE)")

    def start(self):
        """Start the server unless it runs, and wait until it answers."""
        if self._server:
            return
        options = [f"--{name}={value}" for name, value in SERVER_SETTINGS.items()]
        self._server = self._spawn(*self._server_command(), "-p", str(self.port), *options)
        deadline = time.monotonic() + 60
        while self._server.poll() is None and time.monotonic() < deadline:
            try:
                self._execute("SELECT 1")
                return
            except psycopg.OperationalError:
                time.sleep(0.05)
        raise RuntimeError(f"PostgreSQL did not start:\n{self._log()}")

    def stop(self):
        """Shut down at once, cutting off every client."""
        if self._server:
            self._server.send_signal(signal.SIGINT)
            self._server.wait()
            self._server = None

    def restart(self):
        """Come back on the same port with the same data."""
        self.stop()
        self.start()

    def _initialise(self):
        (self._folder / "password").write_text(self._password)
        if self._user:
            for path in (self._folder, self._folder / "password"):
                shutil.chown(path, self._user)
        locale = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
        initdb = self._spawn(
            self._programs / "initdb",
            "--pgdata=data",
            "--username=uptake",
            "--pwfile=password",
            "--auth=md5",
            "--encoding=UTF8",
            f"--locale={locale}",
            "--no-sync",
        )
        if initdb.wait():
            raise RuntimeError(f"initdb failed:\n{self._log()}")

    def _server_command(self):
        return [self._programs / "postgres", "-D", "data"]

    def _spawn(self, *command):
        with (self._folder / "log").open("a") as log:
            return subprocess.Popen(
                command,
                cwd=self._folder,
                user=self._user,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def _execute(self, statement):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def _log(self):
        return (self._folder / "log").read_text()


class NoSmallDiskError(Exception):
    """The machine does not let a test mount a disk of its own."""


class SmallDiskCluster(PostgresCluster):
    """Its databases are on a tmpfs that only the server sees, and that a restart would lose.

    The write-ahead log is not: without room for that, the server stops.
    """

    def create_database(self, template="template0"):
        return super().create_database(f"{template} TABLESPACE small")

    def fill_disk(self):
        with suppress(psycopg.errors.DiskFull):
            self._write_filler("SELECT repeat('x', 1000) FROM generate_series(1, 40000)")
            raise AssertionError("The disk did not fill up.")

    def free_disk(self):
        self._write_filler("SELECT")

    def start(self):
        super().start()
        self._execute(f"CREATE TABLESPACE small LOCATION '{self._disk}'")

    def _initialise(self):
        self._disk = self._folder / "disk"
        self._disk.mkdir()
        super()._initialise()
        if not shutil.which("unshare") or self._spawn(*_ON_A_SMALL_DISK, self._disk, "true").wait():
            raise NoSmallDiskError

    def _server_command(self):
        return [*_ON_A_SMALL_DISK, self._disk, *super()._server_command()]

    def _write_filler(self, query):
        self._execute(f"COPY ({query}) TO '{self._disk}/filler'")
