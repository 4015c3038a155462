"""Requests to GitHub, one at a time and within both of its rate limits."""

import datetime as dt
import json
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urljoin, urlsplit

from github import Auth, Github

from uptake.domain.errors import SourceError, UnusableProxyError
from uptake.domain.progress import SILENT, Progress
from uptake.sources.pauses import LONGEST_WAIT_SECONDS, Pause, Paused, retry_after_seconds, until

# For each read from the socket: PyGithub has no deadline for a whole reply.
SILENCE_SECONDS = 30
_ATTEMPTS = 4
_FIRST_RETRY_SECONDS = 0.5
# The secondary limit allows 900 requests a minute.
_SECONDS_BETWEEN_REQUESTS = 60 / 900
# What a page that is too heavy gives.
TOO_HEAVY = frozenset({500, 502, 504})
# PyGithub follows only a 301.
_REDIRECTS = frozenset({302, 303, 307, 308})
_MOST_REDIRECTS = 5
_STRAY_REDIRECT = "GitHub redirected to another host, or in a circle."
_NEXT_LINK = re.compile(r'<([^>]+)>;\s*rel="next"')


class RefusedError(SourceError):
    """GitHub answered with an error status."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True, slots=True)
class Reply:
    """`is_unchanged` says that the ETag still holds. `sent_at` is by GitHub's clock."""

    content: Any
    is_unchanged: bool
    etag: str | None
    next_url: str | None
    sent_at: dt.datetime


class GitHubClient:
    """PyGithub's requester, used directly: its lazy objects hide a request per item."""

    def __init__(
        self,
        base_url: str,
        token: str | None = None,
        progress: Progress = SILENT,
        sleep: Callable[[float], None] = time.sleep,
        *,
        pause: Pause,
    ) -> None:
        self._token = (token or "").strip()
        if not re.fullmatch(r"[!-~]*", self._token):
            raise SourceError("GITHUB_TOKEN has spaces or other characters that no token has.")
        if not re.match(r"https?://[^/]", base_url):
            raise SourceError("UPTAKE_GITHUB_URL must begin with http:// or https:// and a host.")
        self._base_url = base_url
        self._progress = progress
        self._sleep = sleep
        self._pause = pause
        self._github = Github(
            auth=Auth.Token(self._token) if self._token else None,
            base_url=base_url.rstrip("/"),
            user_agent="uptake",
            api_version="2022-11-28",
            timeout=SILENCE_SECONDS,
            retry=None,
            seconds_between_requests=_SECONDS_BETWEEN_REQUESTS,
        )

    @property
    def has_token(self) -> bool:
        return bool(self._token)

    def close(self) -> None:
        self._github.close()

    def get(self, url: str, etag: str | None = None, *, can_ask_for_less: bool = False) -> Reply:
        """Wait out short limits and passing faults, unless the caller can ask for less."""
        if end := self._pause.ends_at():
            raise Paused(self._limit_message(end))
        attempt, may_reconnect = 0, True
        while True:
            attempt += 1
            is_last = attempt == _ATTEMPTS
            status, headers, body = self._send(url, etag, may_reconnect and not is_last)
            may_reconnect = may_reconnect and status != 0
            if status == 200 or (status == 304 and etag):
                self._pause_if_spent(headers)
                return _reply(status, headers, body)
            wait = _rate_limit_wait(status, headers, body, attempt)
            may_pass = status == 0 or status >= 500
            may_pass = may_pass and not (status in TOO_HEAVY and can_ask_for_less)
            if wait is not None:
                # A short one too: this process may be stopped while it waits.
                end = self._pause.begin(wait)
                if wait > LONGEST_WAIT_SECONDS or is_last:
                    raise Paused(self._limit_message(end))
                self._progress.note(f"GitHub's rate limit: waiting {wait:.0f} s.")
                self._sleep(wait)
            elif may_pass and not is_last:
                self._sleep(_FIRST_RETRY_SECONDS * 2 ** (attempt - 1))
            else:
                raise self._refusal(status, body)

    def _send(
        self, url: str, etag: str | None, may_reconnect: bool
    ) -> tuple[int, dict[str, Any], str]:
        """Status 0 stands for a connection that failed and is worth one more try."""
        headers = {"Accept": "application/vnd.github+json"}
        if etag:
            headers["If-None-Match"] = etag
        try:
            for _hop in range(_MOST_REDIRECTS):
                reply = self._github.requester.requestJson("GET", url, None, dict(headers))
                status, received, _ = reply
                if status not in _REDIRECTS or "location" not in received:
                    return reply
                url = urljoin(self._base_url, received["location"])
                if urlsplit(url)[:2] != urlsplit(self._base_url)[:2]:
                    break
        except OSError as error:
            if may_reconnect:
                return 0, {}, ""
            # The exception's text and chain can hold the request, and so the token.
            raise SourceError(f"GitHub could not be reached ({type(error).__name__}).") from None
        except ValueError:
            raise UnusableProxyError from None
        except RuntimeError:
            raise SourceError(_STRAY_REDIRECT) from None
        raise SourceError(_STRAY_REDIRECT)

    def _pause_if_spent(self, headers: Mapping[str, str]) -> None:
        """GitHub asks for no request that is bound to be refused."""
        if (wait := _until_reset(headers) or 0) > LONGEST_WAIT_SECONDS:
            self._pause.begin(wait)

    def _limit_message(self, end: dt.datetime) -> str:
        advice = "" if self._token else " Set GITHUB_TOKEN for 5,000 requests an hour, not 60."
        return f"GitHub's rate limit is used up {until(end)}.{advice}"

    def _refusal(self, status: int, body: str) -> RefusedError:
        if status == 401:
            return RefusedError(status, "GitHub rejected GITHUB_TOKEN. Renew it, or unset it.")
        if status == 404:
            return RefusedError(status, "GitHub has no such repository, or it is private.")
        if self._token:
            body = body.replace(self._token, "")
        said = re.search(r'"message":\s*"([ !#-~]{1,200})', body)
        detail = f" ({said[1]})" if said else ""
        return RefusedError(status, f"GitHub answered with status {status}{detail}.")


def _rate_limit_wait(
    status: int, headers: Mapping[str, str], body: str, attempt: int
) -> float | None:
    """Seconds to wait, or None where the reply is no rate limit."""
    if retry_after := retry_after_seconds(headers.get("retry-after", "")):
        return retry_after
    if status not in {403, 429}:
        return None
    if headers.get("retry-after") == "0":
        return 0
    if wait := _until_reset(headers):
        return wait
    if status == 429 or re.search("rate limit|abuse detection", body, re.IGNORECASE):
        return 30 * 2.0**attempt
    return None


def _until_reset(headers: Mapping[str, str]) -> float | None:
    """None while some of the quota is left."""
    if headers.get("x-ratelimit-remaining") != "0":
        return None
    reset = headers.get("x-ratelimit-reset", "")
    return max(int(reset) - _sent_at(headers).timestamp(), 0) + 1 if reset.isdecimal() else 3600


def _reply(status: int, headers: Mapping[str, str], body: str) -> Reply:
    try:
        content = None if status == 304 else json.loads(body)
    except ValueError:
        raise SourceError("GitHub's reply is not JSON. Check UPTAKE_GITHUB_URL.") from None
    link = _NEXT_LINK.search(headers.get("link", ""))
    next_url = link[1] if link else None
    return Reply(content, status == 304, headers.get("etag"), next_url, _sent_at(headers))


def _sent_at(headers: Mapping[str, str]) -> dt.datetime:
    try:
        return parsedate_to_datetime(headers.get("date", "")).astimezone(dt.UTC)
    except ValueError:
        return dt.datetime.now(dt.UTC)
