"""Ask a running instance, so that a CI job needs no database."""

from typing import TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from uptake.domain.errors import InputError, SourceError

T = TypeVar("T", bound=BaseModel)
TIMEOUT_SECONDS = 30


def ask(server: str, route: str, answer: type[T], parameters: dict[str, str | None]) -> T:
    if not server.lower().startswith(("http://", "https://")):
        raise InputError("--server takes an address that starts with http:// or https://.")
    given = {name: value for name, value in parameters.items() if value}
    try:
        url = httpx.URL(f"{server.rstrip('/').removesuffix('/api/v1')}/api/v1/{route}")
        response = httpx.get(url, params=given, timeout=TIMEOUT_SECONDS, follow_redirects=True)
    except (httpx.InvalidURL, UnicodeError) as error:
        raise InputError(f"That cannot be asked of a server: {error}") from None
    except httpx.HTTPError as error:
        raise SourceError(f"The server did not answer: {error}") from None
    try:
        if response.is_success:
            return answer.model_validate_json(response.content)
        if response.headers.get("content-type") == "application/problem+json":
            raise InputError(_ErrorBody.model_validate_json(response.content).detail)
    except ValidationError:
        pass
    raise SourceError(f"{url.host} gave no answer of Uptake's (HTTP {response.status_code}).")


class _ErrorBody(BaseModel):
    detail: str
