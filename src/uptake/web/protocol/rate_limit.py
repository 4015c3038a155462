"""Refuse a client that asks too often, before its request costs anything."""

import math
import time
from collections import Counter
from collections.abc import Callable
from ipaddress import IPv6Address, ip_address

from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from uptake.web.protocol.problems import problem_response

_MINUTE = 60
# One IPv6 subscriber has a whole network of this size.
_SUBSCRIBER_BYTES = 8


class Allowance:
    """Counts by the minute, and forgets every client at its end."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self.per_minute, self._clock = per_minute, clock
        self._used: Counter[bytes] = Counter()
        self._ends = -math.inf

    def seconds_to_wait(self, host: str) -> int:
        """Counts a request, and is 0 if it may go on."""
        if (client := _client_of(host)) is None:
            return 0
        if (now := self._clock()) >= self._ends:
            self._used.clear()
            self._ends = now + _MINUTE
        self._used[client] += 1
        return math.ceil(self._ends - now) if self._used[client] > self.per_minute else 0


def _client_of(host: str) -> bytes | None:
    """None for this machine itself: its own user, or a proxy that does not say for whom it asks."""
    try:
        address = ip_address(host)
    except ValueError:
        return None
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or address
    return None if address.is_loopback else address.packed[:_SUBSCRIBER_BYTES]


class RateLimit:
    def __init__(self, app: ASGIApp, per_minute: int) -> None:
        self.app, self.allowance = app, Allowance(per_minute)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The page that refuses needs its styles, and a health check must not fail for others' sake.
        path = scope.get("path", "")
        is_counted = (
            scope["type"] == "http" and path != "/healthz" and not path.startswith("/static/")
        )
        host, _ = scope.get("client") or ("", 0)
        if not (is_counted and (seconds := self.allowance.seconds_to_wait(host))):
            await self.app(scope, receive, send)
            return
        limit = f"One address can make {self.allowance.per_minute:,} requests a minute."
        response = problem_response(Request(scope), 429, f"{limit} Try again in {seconds} s.")
        response.headers["Retry-After"] = str(seconds)
        await response(scope, receive, send)
