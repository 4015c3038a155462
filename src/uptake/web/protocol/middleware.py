"""What holds for every request: limits, security headers, HEAD and ETags."""

from hashlib import sha256
from urllib.parse import parse_qsl, urlencode

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from uptake.web.protocol.parameters import API
from uptake.web.protocol.problems import problem_response

MAX_URL_LENGTH = 16_000
# Each of its values has a result, so an empty one must keep its place.
_BY_POSITION = (f"{API}/lookup", "q")
SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "strict-origin-when-cross-origin",
}
# A chart carries its own styles, and may run and fetch nothing.
SVG_POLICY = "default-src 'none'; style-src 'unsafe-inline'; sandbox"


class Conventions:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        # The server still knows of a HEAD, and drops the body.
        scope = {**scope, "method": "GET" if scope["method"] == "HEAD" else scope["method"]}
        sender = _Sender(scope, send)
        if refusal := _refusal(scope):
            await problem_response(Request(scope), *refusal)(scope, receive, sender)
            return
        # A form sends its empty fields too, which mean "any".
        pairs = parse_qsl(scope["query_string"].decode(errors="replace"), keep_blank_values=True)
        kept = [pair for pair in pairs if pair[1] or (scope["path"], pair[0]) == _BY_POSITION]
        scope["query_string"] = urlencode(kept).encode()
        await self.app(scope, receive, sender)


def _refusal(scope: Scope) -> tuple[int, str] | None:
    if len(scope["path"]) + len(scope["query_string"]) > MAX_URL_LENGTH:
        return 414, f"An address can have at most {MAX_URL_LENGTH:,} characters."
    if "\0" in scope["path"] or b"%00" in scope["query_string"]:
        return 400, "An address cannot hold a NUL character."
    return None


class _Sender:
    """Holds back the headers until the body shows what its ETag is."""

    def __init__(self, scope: Scope, send: Send) -> None:
        self.scope, self.send = scope, send
        self.start: Message | None = None
        self.unchanged = False

    async def __call__(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self.start = message
            return
        if self.start is not None:
            start, self.start = self.start, None
            await self.send(self._finish(start, message))
            if self.unchanged:
                await self.send({"type": "http.response.body"})
        if not self.unchanged:
            await self.send(message)

    def _finish(self, start: Message, body: Message) -> Message:
        headers = MutableHeaders(scope=start)
        headers.update(SECURITY_HEADERS)
        if headers.get("content-type", "").startswith("image/svg"):
            headers["Content-Security-Policy"] = SVG_POLICY
        if start["status"] != 200 or self.scope["method"] != "GET":
            return start
        headers.setdefault("Cache-Control", "no-cache")
        if "etag" not in headers and not body.get("more_body"):
            headers["ETag"] = weak_etag(sha256(body.get("body", b"")).hexdigest())
        if "etag" in headers and is_held(self.scope, headers["etag"]):
            self.unchanged = True
            del headers["content-length"], headers["content-type"]
            return {**start, "status": 304}
        return start


def is_held(scope: Scope, etag: str) -> bool:
    """Whether the client says that it has this version."""
    held = Headers(scope=scope).get("if-none-match", "").split(",")
    return bool({_opaque(etag), "*"} & set(map(_opaque, held)))


def weak_etag(digest: str) -> str:
    """Weak, because the same content is also sent compressed."""
    return f'W/"{digest[:32]}"'


def _opaque(etag: str) -> str:
    return etag.strip().removeprefix("W/")
