"""Refuse a filter that a route would ignore, as its answer would pass for filtered.

Pages are exempt: their pickers show what was applied.
"""

from difflib import get_close_matches

from fastapi import Request
from fastapi.dependencies.utils import get_flat_params

from uptake.domain.errors import InputError
from uptake.web.protocol.parameters import API

# Other parameters are let through, since clients add their own to defeat caches.
_FILTERS = (
    *("framework", "version", "release", "tag", "commit", "entry", "method", "failure", "q"),
    *("status", "tier", "kind", "component", "subject", "effect", "basis", "doubt", "in_pool"),
    *("since", "date_from", "submitted_from", "submitted_to", "window_days", "with_starter"),
)
_ONE_VALUE = ("framework", "version", "method", "failure", "status", "tier", "kind")
_taken_by_route: dict[str, list[str]] = {}


def answers_programs(path: str) -> bool:
    return path.startswith(API) or path.endswith((".atom", ".svg"))


async def refuse_ignored_filters(request: Request) -> None:
    given = request.query_params
    if not (given and answers_programs(request.scope["path"])):
        return
    route = request.scope["route"]
    if route.name not in _taken_by_route:
        names = (field.alias for field in get_flat_params(route.dependant))
        _taken_by_route[route.name] = [n for n in names if n not in request.path_params]
    taken = _taken_by_route[route.name]
    for name in given:
        values = set(filter(None, given.getlist(name)))
        if name in _ONE_VALUE and len(values) > 1:
            raise InputError(f"The filter `{name}` takes one value, and was given {len(values)}.")
        if values and name not in taken and get_close_matches(name.lower(), _FILTERS, 1, 0.85):
            raise InputError(
                f"This route has no filter `{name}`. It takes {', '.join(taken) or 'no parameter'}."
            )
