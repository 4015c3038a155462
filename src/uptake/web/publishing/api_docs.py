"""The API's documentation, drawn from its OpenAPI description with no script and no CDN."""

from typing import Any

from fastapi import APIRouter, Request, Response

from uptake.web.pages.rendering import render
from uptake.web.protocol.parameters import API
from uptake.web.protocol.problems import CODES

router = APIRouter()


@router.get("/docs", include_in_schema=False)
def docs_page(request: Request) -> Response:
    description = request.app.openapi()
    schemas = description["components"]["schemas"]

    def spell(schema: dict[str, Any]) -> str:
        return _type_of(schema, schemas)

    routes = [
        (verb.upper(), path, operation)
        for path, verbs in description["paths"].items()
        for verb, operation in verbs.items()
        if path != API
    ]
    return render(request, "docs.html", routes=routes, schemas=schemas, spell=spell, codes=CODES)


@router.get(API, openapi_extra={"x-example": API})
def list_routes(request: Request) -> dict[str, str]:
    """The path of each operation."""
    return {
        operation["operationId"]: path
        for path, verbs in request.app.openapi()["paths"].items()
        for operation in verbs.values()
    }


def _type_of(schema: dict[str, Any], schemas: dict[str, Any]) -> str:
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return _type_of(schemas[name], schemas) if "enum" in schemas[name] else str(name)
    if "anyOf" in schema:
        return " | ".join(_type_of(option, schemas) for option in schema["anyOf"])
    if "enum" in schema:
        return " | ".join(map(str, schema["enum"]))
    if "items" in schema:
        return f"list of {_type_of(schema['items'], schemas)}"
    return str(schema.get("format") or schema.get("type", "any"))
