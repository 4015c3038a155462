"""Ask arXiv politely, and never take a throttled or broken reply for an answer."""

import ipaddress
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.metadata import version
from typing import Protocol, TypeVar
from urllib.parse import urlsplit

import httpx
from socksio import SOCKSError

from uptake.domain.errors import SourceError, UnusableProxyError
from uptake.domain.progress import SILENT, Progress
from uptake.sources.pauses import LONGEST_WAIT_SECONDS, Pause, Paused, retry_after_seconds, until

T = TypeVar("T")
MAX_REPLY_BYTES = 64_000_000
# arXiv's rule for a 403 is to stop. It does not say for how long.
PAUSE_WHEN_FORBIDDEN_SECONDS = 6 * 3600.0
_THROTTLED = {406, 408, 429}
_RETRIES_WHEN_UNREACHABLE = 1


@dataclass(frozen=True, slots=True)
class RequestPolicy:
    """Seconds between requests, before each retry, and that one reply may take."""

    delay: float = 3.0
    retry_waits: tuple[float, ...] = (5.0, 15.0, 45.0, 120.0)
    timeout: float = 90.0


def request_policy_for(base_url: str | None) -> RequestPolicy:
    """arXiv's terms, unless `base_url` is a server on this machine."""
    host = urlsplit(base_url or "").hostname or ""
    try:
        is_local = host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        is_local = False
    return RequestPolicy(0.0, (0.01, 0.02, 0.04, 0.08), 20.0) if is_local else RequestPolicy()


class RequestLock(Protocol):
    """Lets one request out at a time, whichever process makes it."""

    def take(self, at_most: float) -> None:
        """Wait for the turn, and hold it for `at_most` seconds."""

    def give_back(self, pause: float) -> None:
        """Let the next request go out after `pause` seconds."""


class BadReply(Exception):
    """A reply that asking again may mend."""

    def __init__(self, reason: str, retry_after: float = 0.0) -> None:
        super().__init__(reason)
        self.retry_after = retry_after


class Unreachable(BadReply):
    """No connection: more often our own network than a passing fault of arXiv's."""


class Refused(SourceError):
    """A reply that asking again now will not mend."""

    def __init__(self, status: int, consequence: str = "") -> None:
        super().__init__(f"arXiv refused the request with HTTP {status}{consequence}")
        self.status = status


class ArxivClient:
    """One connection. `base_url` replaces all of arXiv's hosts."""

    def __init__(
        self,
        base_url: str | None,
        turns: RequestLock,
        pause: Pause,
        policy: RequestPolicy,
        progress: Progress = SILENT,
    ) -> None:
        base = (base_url or "").rstrip("/")
        self.oai_url = f"{base or 'https://oaipmh.arxiv.org'}/oai"
        self.api_url = f"{base or 'https://export.arxiv.org'}/api/query"
        self.html_url = f"{base or 'https://export.arxiv.org'}/html"
        self._turns, self._pause = turns, pause
        self._policy, self._progress = policy, progress
        try:
            self._http = httpx.Client(
                headers={"User-Agent": f"Uptake/{version('uptake')} (tracker of RL methods)"},
                timeout=policy.timeout,
                follow_redirects=True,
            )
        except (ValueError, httpx.InvalidURL):
            raise UnusableProxyError from None

    def close(self) -> None:
        self._http.close()

    def get(self, url: str, query: Mapping[str, str], parse: Callable[[bytes], T]) -> T:
        """The parsed reply. `parse` raises BadReply to have it asked for again."""
        waits, delay = self._policy.retry_waits, self._policy.delay
        attempt = 0
        while True:
            wait = delay
            self._check_pause()
            # The deadline is checked between reads, each of which may take a whole timeout.
            self._turns.take(at_most=2 * self._policy.timeout)
            try:
                # The process that had the turn may have been sent away meanwhile.
                self._check_pause()
                return parse(self._download(url, query))
            except BadReply as fault:
                retries = (
                    _RETRIES_WHEN_UNREACHABLE if isinstance(fault, Unreachable) else len(waits)
                )
                wait = max(delay, fault.retry_after, *waits[attempt:retries][:1])
                if attempt >= retries:
                    raise SourceError(f"arXiv failed {attempt + 1} times: {fault}") from fault
                self._progress.note(f"arXiv: {fault}. Asking again in {wait:.0f} s.")
            finally:
                self._turns.give_back(wait)
            attempt += 1

    def _check_pause(self) -> None:
        if end := self._pause.ends_at():
            raise Paused(f"arXiv refused an earlier request, and is not asked again {until(end)}")

    def _download(self, url: str, query: Mapping[str, str]) -> bytes:
        deadline = time.monotonic() + self._policy.timeout
        body = bytearray()
        try:
            with self._http.stream("GET", url, params=query or None) as response:
                retry_after = retry_after_seconds(response.headers.get("Retry-After", ""))
                self._check_status(response.status_code, retry_after)
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > MAX_REPLY_BYTES:
                        raise SourceError(f"arXiv sent over {MAX_REPLY_BYTES // 1_000_000} MB")
                    if time.monotonic() > deadline:
                        raise httpx.ReadTimeout("too slow")
        except (httpx.UnsupportedProtocol, httpx.InvalidURL) as error:
            raise SourceError(f"UPTAKE_ARXIV_URL is not a usable address: {error}") from error
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, SOCKSError) as error:
            raise Unreachable(f"cannot connect to {urlsplit(url).hostname} ({error})") from error
        except httpx.TimeoutException as error:
            raise BadReply(f"no whole reply within {self._policy.timeout:g} s") from error
        except httpx.HTTPError as error:
            raise BadReply(f"the connection broke ({error})") from error
        if body[:100].strip().startswith(b"Rate exceeded"):
            raise BadReply('throttled ("Rate exceeded.")', retry_after)
        return bytes(body)

    def _check_status(self, status: int, retry_after: float) -> None:
        if status == httpx.codes.FORBIDDEN:
            retry_after = max(retry_after, PAUSE_WHEN_FORBIDDEN_SECONDS)
        if retry_after > LONGEST_WAIT_SECONDS:
            end = self._pause.begin(retry_after)
            raise Refused(status, f", and is not asked again {until(end)}")
        if status in _THROTTLED or httpx.codes.is_server_error(status):
            raise BadReply(f"HTTP {status}", retry_after)
        if status != httpx.codes.OK:
            raise Refused(status)
