"""Feeds and badges, which a reader rejects whole over one forbidden character."""

import re
from typing import Any

from fastapi import Request, Response

from uptake.queries.plain_text import without_controls

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def xml_response(request: Request, template: str, media_type: str, /, **context: Any) -> Response:
    text = request.app.state.templates.get_template(template).render(**context)
    return Response(
        without_controls(_NOT_XML.sub("\ufffd", text)), media_type=f"{media_type}; charset=utf-8"
    )
