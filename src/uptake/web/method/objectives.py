"""What a method computes in each framework, side by side."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from uptake.domain.errors import InputError
from uptake.queries.framework.targets import Target, find_target
from uptake.queries.objective.side_by_side import SideBySide, comparable_methods, side_by_side
from uptake.queries.snapshot import Snapshot
from uptake.web.pages.pickers import picker
from uptake.web.pages.rendering import reading, render
from uptake.web.protocol.lanes import costly
from uptake.web.protocol.parameters import API, example

PLAIN = "grpo"
router = APIRouter()
MethodParameter = Annotated[str, Query(description="The slug of a method or recipe.")]
WithinParameter = Annotated[
    str | None, Query(description="Compare this framework's releases. Default: all frameworks.")
]


@router.get("/objectives", include_in_schema=False)
@costly
def objectives_page(
    request: Request, method: str = "", framework: WithinParameter = None
) -> Response:
    with reading(request) as snapshot:
        within, names = _within(snapshot, framework), comparable_methods(snapshot)
        slug = method.casefold() or (PLAIN if PLAIN in names else next(iter(names), ""))
        table = side_by_side(snapshot, slug, within) if slug else None
        return render(
            request,
            "objectives.html",
            snapshot,
            methods=(names | ({table.method: table.name} if table else {})).items(),
            picker=picker(snapshot, within),
            table=table,
        )


@router.get(f"{API}/objectives", openapi_extra=example("/objectives?method=gspo"))
@costly
def compare_objectives(
    request: Request, method: MethodParameter = PLAIN, framework: WithinParameter = None
) -> SideBySide:
    """What a method computes in each framework's latest release, or in each release of one."""
    with reading(request) as snapshot:
        return side_by_side(snapshot, method.casefold(), _within(snapshot, framework))


def _within(snapshot: Snapshot, framework: str | None) -> Target | None:
    target = find_target(snapshot, framework) if framework else None
    if target and target.release:
        raise InputError("This compares all releases of a framework, so name it without one.")
    return target
