"""Run the git program on a repository that strangers wrote."""

import os
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from uptake.domain.errors import SourceError

TIMEOUT_SECONDS = 3600
# A few trees that name each other many times list as billions of paths.
MAX_OUTPUT_BYTES = 256_000_000
_PASSED_ON = ("PATH", "TMPDIR", "SYSTEMROOT", "SSL_CERT_FILE", "GIT_SSL_CAINFO")
_PROXIES = ("https_proxy", "http_proxy", "no_proxy", "HTTPS_PROXY", "NO_PROXY")
# Of git's own variables, the others would point it at another repository, or trace a password.
_USERS_OWN = ("GIT_CONFIG_", "GIT_SSH", "GIT_SSL_", "GIT_ASKPASS", "GIT_PROXY", "GIT_EXEC_PATH")
_ISOLATED = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    # No transport unless a fetch allows one, so reading a partial clone never writes to it.
    "GIT_ALLOW_PROTOCOL": "",
}
_ENVIRONMENT = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "LC_ALL": "C",
}
_CONFIG = (
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=false",
    "core.quotePath=false",
    "log.showSignature=false",
    "gc.autoDetach=false",
    "maintenance.auto=false",
    "http.lowSpeedLimit=1000",
    "http.lowSpeedTime=120",
)
# Git begins at the first line of input, which is sent once its guard stands.
_AWAITING_GUARD = ("/bin/sh", "-c", 'read _ && exec "$@"', "git")


@dataclass(frozen=True)
class Git:
    """A git directory. Every failure raises `SourceError`.

    A command that writes to it `ends_with_us`. One that reads ends when its output is closed.
    One that needs more than `max_memory` bytes fails, where the system enforces that.
    One that runs `as_user` has the user's configuration and environment, and so their credentials.
    """

    directory: Path
    environment: Mapping[str, str] = field(default_factory=dict)
    timeout: float = TIMEOUT_SECONDS
    ends_with_us: bool = False
    max_memory: int | None = None
    as_user: bool = False

    def run(self, *arguments: str, stdin: bytes = b"", ok: Sequence[int] = (0,)) -> str:
        with self.stream(*arguments, stdin=stdin, ok=ok) as output:
            answer = bytearray()
            while part := output.read(1 << 20):
                answer += part
                if len(answer) > MAX_OUTPUT_BYTES:
                    raise SourceError(f"git {arguments[0]} gave over {MAX_OUTPUT_BYTES:,} bytes")
            return answer.decode(errors="replace")

    @contextmanager
    def stream(
        self, *arguments: str, stdin: bytes = b"", ok: Sequence[int] = (0,)
    ) -> Iterator[IO[bytes]]:
        """The output as it comes. The exit status is checked on leaving the block."""
        with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as errors:
            source.write(stdin)
            source.seek(0)
            process = self._start(arguments, source, errors)
            deadline = time.monotonic() + self.timeout
            watchdog = threading.Timer(self.timeout, _kill, [process])
            watchdog.daemon = True
            watchdog.start()
            assert process.stdout is not None
            try:
                with _guard(process, stdin) if self.ends_with_us else nullcontext():
                    yield process.stdout
                    status = process.wait()
            finally:
                watchdog.cancel()
                _kill(process)
                process.stdout.close()
                process.wait()
            if status not in ok:
                errors.seek(0)
                # A server can say anything here.
                said = errors.read(2000).decode(errors="replace").replace("\0", "")
                cause = " ".join(said.split()) or f"it ended with status {status}"
                if time.monotonic() >= deadline:
                    cause = f"it was stopped after {self.timeout:g} seconds"
                raise SourceError(f"git {arguments[0]} failed: {cause}")

    @contextmanager
    def converse(self, *arguments: str) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        """The input and output of a command that answers each line. Its failure ends the output."""
        process = self._start(arguments, subprocess.PIPE, subprocess.DEVNULL)
        watchdog = threading.Timer(self.timeout, _kill, [process])
        watchdog.daemon = True
        watchdog.start()
        assert process.stdin is not None and process.stdout is not None
        try:
            yield process.stdin, process.stdout
        finally:
            watchdog.cancel()
            _kill(process)
            process.communicate()

    def _start(
        self, arguments: Sequence[str], stdin: IO[bytes] | int, stderr: IO[bytes] | int
    ) -> subprocess.Popen[bytes]:
        config = [part for setting in _CONFIG for part in ("-c", setting)]
        git = ["git", "--no-replace-objects", f"--git-dir={self.directory}", *config, *arguments]
        if self.max_memory is not None:
            git = _within_memory(git, self.max_memory)
        try:
            return subprocess.Popen(
                [*_AWAITING_GUARD, *git] if self.ends_with_us else git,
                stdin=subprocess.PIPE if self.ends_with_us else stdin,
                stdout=subprocess.PIPE,
                stderr=stderr,
                bufsize=1 << 20,
                env={**_inherited(self.as_user), **_ENVIRONMENT, **self.environment},
                start_new_session=True,
            )
        except OSError as error:
            raise SourceError(f"git could not be started: {error}") from error


def _inherited(as_user: bool) -> dict[str, str]:
    if as_user:
        names = [n for n in os.environ if not n.startswith("GIT_") or n.startswith(_USERS_OWN)]
        return {name: os.environ[name] for name in names}
    return {n: os.environ[n] for n in _PASSED_ON + _PROXIES if n in os.environ} | _ISOLATED


def _within_memory(command: Sequence[str], limit: int) -> list[str]:
    # The limit on data, unlike that on addresses, leaves out the packs that git maps.
    return ["/bin/sh", "-c", 'ulimit -d "$0" 2>/dev/null; exec "$@"', str(limit // 1024), *command]


@contextmanager
def _guard(process: subprocess.Popen[bytes], stdin: bytes) -> Iterator[None]:
    """Even `kill -9` of this process closes the pipe, and the shell then kills git's group."""
    command = ["/bin/sh", "-c", 'read _; kill -s KILL -- "-$0"', str(process.pid)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
    ) as guard:
        try:
            assert process.stdin is not None
            with suppress(BrokenPipeError), process.stdin:
                process.stdin.write(b"\n" + stdin)
            yield
        finally:
            guard.kill()


def _kill(process: subprocess.Popen[bytes]) -> None:
    # The whole group: git's HTTP child outlives it and holds the pipes.
    if process.poll() is None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
