"""The read commands over a running instance, so that a CI job needs no database."""

from collections.abc import Mapping
from typing import TypeVar
from urllib.parse import quote

import httpx
from pydantic import BaseModel, ValidationError

from uptake.client.interface import Client
from uptake.domain.errors import InputError, SourceError, UnusableProxyError
from uptake.queries.advisory.listing import AdvisoryFilter, ListedAdvisory
from uptake.queries.explain.records import Explanation
from uptake.queries.framework.compare import Comparison
from uptake.queries.lookup.scan import Scan
from uptake.queries.method.check import Check
from uptake.queries.option.listing import KeyListing
from uptake.queries.paging import Page

Answer = TypeVar("Answer", bound=BaseModel)
TIMEOUT_SECONDS = 30


class RemoteClient(Client):
    def __init__(self, server: str) -> None:
        if not server.lower().startswith(("http://", "https://")):
            raise InputError("A server's address starts with http:// or https://.")
        self._base = f"{server.rstrip('/').removesuffix('/api/v1')}/api/v1"
        try:
            self._http = httpx.Client(timeout=TIMEOUT_SECONDS, follow_redirects=True)
        except (ValueError, httpx.InvalidURL):
            raise UnusableProxyError from None

    def check(self, query: str, framework: str | None = None) -> Check:
        return self._ask("check", Check, {"q": query, "framework": framework})

    def explain(
        self, text: str, framework: str, to: str | None = None, syntax: str | None = None
    ) -> Explanation:
        parameters = {"framework": framework, "to": to, "syntax": syntax}
        return self._ask("explain", Explanation, parameters, text)

    def options(self, framework: str, query: str = "", entry: str | None = None) -> KeyListing:
        route = f"frameworks/{quote(framework, safe='')}/options"
        return self._ask(route, KeyListing, {"q": query, "entry": entry})

    def compare(self, before: str, after: str, entry: str | None = None) -> Comparison:
        return self._ask("compare", Comparison, {"from": before, "to": after, "entry": entry})

    def scan(self, text: str, framework: str | None = None) -> Scan:
        return self._ask("scan", Scan, {"framework": framework}, text)

    def close(self) -> None:
        self._http.close()

    def _advisories(self, wanted: AdvisoryFilter) -> Page[ListedAdvisory]:
        return self._ask("advisories", Page[ListedAdvisory], wanted.model_dump())

    def _ask(
        self,
        route: str,
        answer: type[Answer],
        parameters: Mapping[str, str | None],
        body: str | None = None,
    ) -> Answer:
        given = {name: value for name, value in parameters.items() if value}
        try:
            url, verb = httpx.URL(f"{self._base}/{route}"), "GET" if body is None else "POST"
            response = self._http.request(verb, url, params=given, content=body)
        except (httpx.InvalidURL, UnicodeError) as error:
            raise InputError(f"That cannot be asked of a server: {error}") from None
        except httpx.HTTPError as error:
            raise SourceError(f"The server did not answer: {error}") from None
        try:
            if response.is_success:
                return answer.model_validate_json(response.content)
            if response.headers.get("content-type") == "application/problem+json":
                is_busy = response.is_server_error or response.status_code == 429
                detail = _ErrorBody.model_validate_json(response.content).detail
                raise SourceError(detail) if is_busy else InputError(detail)
        except ValidationError:
            pass
        raise SourceError(f"{url.host} gave no answer of Uptake's (HTTP {response.status_code}).")


class _ErrorBody(BaseModel):
    detail: str
