"""What a launch script or config turns on: a form, and the same over the API."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from uptake.domain.errors import InputError
from uptake.domain.vocabulary import Syntax
from uptake.queries.explain.answer import explain
from uptake.queries.explain.records import Explanation
from uptake.queries.framework.real_versions import find_real_target
from uptake.queries.snapshot import Snapshot
from uptake.web.pages.pickers import picker
from uptake.web.pages.rendering import reading, render
from uptake.web.protocol.bodies import BodyText, FormFields, text_body
from uptake.web.protocol.lanes import costly
from uptake.web.protocol.parameters import API

router = APIRouter()


@router.get("/explain", include_in_schema=False)
def explain_form(request: Request) -> Response:
    form = dict(request.query_params)
    for name, version in (("framework", "version"), ("to", "to_version")):
        if "@" in form.get(name, ""):
            form[name], _, form[version] = form[name].partition("@")
    with reading(request) as snapshot:
        return _page(request, snapshot, form)


@router.post("/explain", include_in_schema=False)
@costly
def explain_page(request: Request, form: FormFields) -> Response:
    with reading(request) as snapshot:
        try:
            return _page(request, snapshot, form, answer=_answer(snapshot, form))
        except InputError as error:
            # The form comes back filled in, so that a mistake costs no pasting.
            return _page(request, snapshot, form, error=str(error))


@router.post(
    f"{API}/explain",
    openapi_extra=text_body(
        "The script or config, as it is.",
        "/explain?framework=verl@0.6.1&to=trl",
        "python -m verl.trainer.main_ppo algorithm.adv_estimator=grpo",
    ),
)
@costly
def explain_config(
    request: Request,
    text: BodyText,
    framework: Annotated[str, Query(description="`F` or `F@VERSION`: what it is run with.")],
    to: Annotated[str | None, Query(description="`G` or `G@VERSION`: where it is to move.")] = None,
    syntax: Annotated[Syntax | None, Query(description="Default: by its content.")] = None,
) -> Explanation:
    """What the body, a launch script or config of up to 1 MB, computes, and its problems.

    It is never run or stored. As `uptake explain --json` prints.
    """
    with reading(request) as snapshot:
        target = find_real_target(snapshot, to) if to else None
        return explain(snapshot, text, find_real_target(snapshot, framework), target, syntax)


def _answer(snapshot: Snapshot, form: dict[str, str]) -> Explanation:
    if "framework" not in form:
        raise InputError("Choose the framework that it is run with.")
    source = find_real_target(snapshot, form["framework"], form.get("version"))
    # A version alone is another release of the same framework.
    to = form.get("to") or (source.framework.name if "to_version" in form else None)
    target = find_real_target(snapshot, to, form.get("to_version")) if to else None
    syntax = next((syntax for syntax in Syntax if syntax == form.get("syntax")), None)
    return explain(snapshot, form["text"], source, target, syntax)


def _page(
    request: Request,
    snapshot: Snapshot,
    form: dict[str, str],
    answer: Explanation | None = None,
    error: str | None = None,
) -> Response:
    return render(
        request,
        "explain.html",
        snapshot,
        status_code=422 if error else 200,
        frameworks=picker(snapshot, None).frameworks,
        form=form,
        answer=answer,
        error=error,
    )
