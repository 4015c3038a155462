"""Refuse a filter that a route of the API would ignore, as its answer would pass for filtered."""

from fastapi import Request
from fastapi.dependencies.utils import get_flat_params

from uptake.domain.errors import InputError
from uptake.web.protocol.parameters import API

# Other parameters are let through, since clients add their own to defeat caches.
_FILTERS = frozenset(
    {"framework", "frameworks", "version", "release", "method", "failure", "status", "since"}
)
_taken_by_route: dict[str, list[str]] = {}


async def refuse_ignored_filters(request: Request) -> None:
    if not request.scope["path"].startswith(API):
        return
    if given := _FILTERS.intersection(request.query_params):
        route = request.scope["route"]
        if route.name not in _taken_by_route:
            names = (field.alias for field in get_flat_params(route.dependant))
            _taken_by_route[route.name] = [n for n in names if n not in request.path_params]
        taken = _taken_by_route[route.name]
        if ignored := sorted(given.difference(taken)):
            raise InputError(
                f"This route has no filter `{ignored[0]}`. "
                f"It takes {', '.join(taken) or 'no parameter'}."
            )
