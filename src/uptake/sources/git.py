"""Run the git program on a repository that strangers wrote."""

import os
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from uptake.domain.errors import SourceError

TIMEOUT_SECONDS = 3600
_PASSED_ON = ("PATH", "TMPDIR", "SYSTEMROOT", "SSL_CERT_FILE", "GIT_SSL_CAINFO")
_PROXIES = ("https_proxy", "http_proxy", "no_proxy", "HTTPS_PROXY", "NO_PROXY")
_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    # No transport unless a fetch allows one, so reading a partial clone never writes to it.
    "GIT_ALLOW_PROTOCOL": "",
    "LC_ALL": "C",
}
_CONFIG = (
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=false",
    "core.quotePath=false",
    "log.showSignature=false",
    "gc.auto=0",
    "maintenance.auto=false",
    "http.lowSpeedLimit=1000",
    "http.lowSpeedTime=120",
)


@dataclass(frozen=True)
class Git:
    """A git directory. Every failure raises `SourceError`."""

    directory: Path
    environment: Mapping[str, str] = field(default_factory=dict)
    timeout: float = TIMEOUT_SECONDS

    def run(self, *arguments: str, stdin: bytes = b"", ok: Sequence[int] = (0,)) -> str:
        with self.stream(*arguments, stdin=stdin, ok=ok) as output:
            return output.read().decode(errors="replace")

    @contextmanager
    def stream(
        self, *arguments: str, stdin: bytes = b"", ok: Sequence[int] = (0,)
    ) -> Iterator[IO[bytes]]:
        """The output as it comes. The exit status is checked on leaving the block."""
        with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as errors:
            source.write(stdin)
            source.seek(0)
            process = self._start(arguments, source, errors)
            watchdog = threading.Timer(self.timeout, _kill, [process])
            watchdog.daemon = True
            watchdog.start()
            assert process.stdout is not None
            try:
                yield process.stdout
                status = process.wait()
            finally:
                watchdog.cancel()
                _kill(process)
                process.stdout.close()
                process.wait()
            if status not in ok:
                errors.seek(0)
                said = errors.read(2000).decode(errors="replace").strip()
                cause = "it was stopped for taking too long" if status < 0 else said
                raise SourceError(f"git {arguments[0]} failed: {cause}")

    def _start(
        self, arguments: Sequence[str], stdin: IO[bytes], stderr: IO[bytes]
    ) -> subprocess.Popen[bytes]:
        inherited = {name: os.environ[name] for name in _PASSED_ON + _PROXIES if name in os.environ}
        config = [part for setting in _CONFIG for part in ("-c", setting)]
        try:
            return subprocess.Popen(
                ["git", "--no-replace-objects", f"--git-dir={self.directory}", *config, *arguments],
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=stderr,
                bufsize=1 << 20,
                env={**inherited, **_ENVIRONMENT, **self.environment},
                start_new_session=True,
            )
        except OSError as error:
            raise SourceError(f"git could not be started: {error}") from error


def _kill(process: subprocess.Popen[bytes]) -> None:
    # The whole group: git's HTTP child outlives it and holds the pipes.
    if process.poll() is None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
