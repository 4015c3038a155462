"""Requests to GitHub, one at a time and within both of its rate limits."""

import datetime as dt
import json
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

from github import Auth, Github

from uptake.domain.errors import SourceError
from uptake.domain.progress import SILENT, Progress

# A limit that lifts later than this ends the sync, which the next one resumes.
LONGEST_WAIT_SECONDS = 300
_ATTEMPTS = 4
# The secondary limit allows 900 requests a minute.
_SECONDS_BETWEEN_REQUESTS = 60 / 900
_NEXT_LINK = re.compile(r'<([^>]+)>;\s*rel="next"')


class RefusedError(SourceError):
    """GitHub answered with an error status."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True, slots=True)
class Reply:
    """`content` is None where the ETag still holds. `sent_at` is by GitHub's clock."""

    content: Any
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
    ) -> None:
        self._token = (token or "").strip()
        if not re.fullmatch(r"[!-~]*", self._token):
            raise SourceError("GITHUB_TOKEN has spaces or other characters that no token has.")
        if not re.match(r"https?://[^/]", base_url):
            raise SourceError("UPTAKE_GITHUB_URL must begin with http:// or https:// and a host.")
        self._progress = progress
        self._sleep = sleep
        self._github = Github(
            auth=Auth.Token(self._token) if self._token else None,
            base_url=base_url.rstrip("/"),
            user_agent="uptake",
            api_version="2022-11-28",
            timeout=30,
            retry=None,
            seconds_between_requests=_SECONDS_BETWEEN_REQUESTS,
        )

    @property
    def has_token(self) -> bool:
        return bool(self._token)

    def close(self) -> None:
        self._github.close()

    def get(
        self, url: str, query: Mapping[str, Any] | None = None, etag: str | None = None
    ) -> Reply:
        """Wait out short limits and passing faults. A 502 is left to the caller to ask for less."""
        attempt = 0
        while True:
            attempt += 1
            status, headers, body = self._send(url, query, etag, attempt)
            if status in {200, 304}:
                return _reply(status, headers, body)
            wait = _rate_limit_wait(status, headers, body, attempt)
            if wait is not None:
                if wait > LONGEST_WAIT_SECONDS or attempt == _ATTEMPTS:
                    raise self._limit_error(wait)
                self._progress.note(f"GitHub's rate limit: waiting {wait:.0f} s.")
                self._sleep(wait)
            elif status in {0, 500, 503, 504} and attempt < _ATTEMPTS:
                self._sleep(0.25 * 2**attempt)
            else:
                raise self._refusal(status, body)

    def _send(
        self, url: str, query: Mapping[str, Any] | None, etag: str | None, attempt: int
    ) -> tuple[int, dict[str, Any], str]:
        """Status 0 stands for a connection that failed and is worth one more try."""
        headers = {"Accept": "application/vnd.github+json"}
        if etag:
            headers["If-None-Match"] = etag
        try:
            return self._github.requester.requestJson("GET", url, dict(query or {}), headers)
        except OSError as error:
            if attempt == 1:
                return 0, {}, ""
            # The exception's text and chain can hold the request, and so the token.
            raise SourceError(f"GitHub could not be reached ({type(error).__name__}).") from None
        except RuntimeError:
            raise SourceError("GitHub redirected to another host, or in a circle.") from None

    def _limit_error(self, wait: float) -> SourceError:
        lifts = dt.datetime.now(dt.UTC) + dt.timedelta(seconds=wait)
        advice = "" if self._token else " Set GITHUB_TOKEN for 5,000 requests an hour, not 60."
        return SourceError(f"GitHub's rate limit is used up until {lifts:%H:%M} UTC.{advice}")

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
    if status not in {403, 429}:
        return None
    if headers.get("retry-after", "").isdecimal():
        return float(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0":
        reset = headers.get("x-ratelimit-reset", "")
        if not reset.isdecimal():
            return 3600
        return max(int(reset) - _sent_at(headers).timestamp(), 0) + 1
    if status == 429 or re.search("rate limit|abuse detection", body, re.IGNORECASE):
        return 30 * 2.0**attempt
    return None


def _reply(status: int, headers: Mapping[str, str], body: str) -> Reply:
    try:
        content = None if status == 304 else json.loads(body)
    except ValueError:
        raise SourceError("GitHub's reply is not JSON. Check UPTAKE_GITHUB_URL.") from None
    link = _NEXT_LINK.search(headers.get("link", ""))
    return Reply(content, headers.get("etag"), link[1] if link else None, _sent_at(headers))


def _sent_at(headers: Mapping[str, str]) -> dt.datetime:
    try:
        return parsedate_to_datetime(headers.get("date", "")).astimezone(dt.UTC)
    except ValueError:
        return dt.datetime.now(dt.UTC)
