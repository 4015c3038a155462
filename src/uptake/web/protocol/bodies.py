"""Read the text that a request carries, and stop as soon as there is too much."""

from typing import Annotated, Any
from urllib.parse import parse_qsl

from fastapi import Depends, Request
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from uptake.queries.pasted import MAX_BYTES, TooLargeError, decoded
from uptake.web.protocol.parameters import API

# A form's other fields, and what its encoding makes of a line break: `%0D%0A`.
_OTHER_FIELDS = 2000
_LONGEST_ENCODING = 6


async def _read(request: Request, is_form: bool) -> bytes:
    limit = MAX_BYTES + _OTHER_FIELDS if is_form else MAX_BYTES
    most_sent = limit * _LONGEST_ENCODING if is_form else limit
    declared = request.headers.get("content-length", "")
    too_large = HTTPException(413, str(TooLargeError()))
    if declared.isdecimal() and int(declared) > most_sent:
        raise too_large
    body, size = bytearray(), 0
    try:
        async for chunk in request.stream():
            body += chunk
            size += len(chunk) - (2 * chunk.count(b"%") + chunk.count(b"%0D") if is_form else 0)
            if size > limit or len(body) > most_sent:
                raise too_large
    except ClientDisconnect:
        raise HTTPException(400, "The request ended before its body did.") from None
    return bytes(body)


async def _text(request: Request) -> str:
    return decoded(await _read(request, is_form=False))


async def _form(request: Request) -> dict[str, str]:
    body = (await _read(request, is_form=True)).decode(errors="replace")
    fields = dict(parse_qsl("&".join(body.split("&", 20)[:20])))
    text = fields.get("text", "").replace("\r\n", "\n")
    if len(text.encode()) > MAX_BYTES:
        raise HTTPException(413, str(TooLargeError()))
    return fields | {"text": text}


BodyText = Annotated[str, Depends(_text)]
FormFields = Annotated[dict[str, str], Depends(_form)]


def text_body(description: str, example_path: str, example: str) -> dict[str, Any]:
    """For `openapi_extra`."""
    content = {"text/plain": {"schema": {"type": "string"}, "example": example}}
    body = {"required": True, "description": description, "content": content}
    return {"requestBody": body, "x-post-example": API + example_path}
