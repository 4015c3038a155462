"""What every handler uses: a snapshot of the findings, and a template to put it in."""

import datetime as dt
import re
from collections.abc import Callable, Iterable, MutableMapping
from contextlib import AbstractContextManager
from functools import lru_cache
from operator import attrgetter
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from jinja2.runtime import Macro
from markupsafe import Markup, escape

from uptake.domain import clock
from uptake.domain.arxiv_ids import abstract_url
from uptake.domain.frameworks import commit_url, repository_url
from uptake.queries.instance.freshness import staleness
from uptake.queries.plain_text import without_controls
from uptake.queries.snapshot import Reader, Snapshot
from uptake.queries.thread.proposals import OUTCOME_WORDS

MAX_FRAGMENTS = 256
_END_OF_PART = re.compile(r"(?<=[=(_])|(?<=[a-z]\.)")


def reading(request: Request) -> AbstractContextManager[Snapshot]:
    """Open it in the handler: a connection held by `Depends` starves the pool under load."""
    reader: Reader = request.app.state.reader
    return reader.open()


def render(
    request: Request,
    template: str,
    snapshot: Snapshot | None = None,
    /,
    *,
    status_code: int = 200,
    **context: Any,
) -> HTMLResponse:
    """With a snapshot, the page also warns if the data is stale."""
    path = quote(request.scope["path"])
    html = request.app.state.templates.get_template(template).render(
        path=path,
        parameters=dict(request.query_params),
        site=site_url(request),
        age=staleness(snapshot) if snapshot else None,
        analysis=snapshot.analysis if snapshot else None,
        **context,
    )
    return HTMLResponse(without_controls(html), status_code)


def site_url(request: Request) -> str:
    return str(request.base_url).rstrip("/")


def link(path: str, parameters: dict[str, Any] | None = None, /, **changes: Any) -> str:
    """`path` with a query string, from which empty values are left out."""
    values = {**parameters, **changes} if parameters else changes
    query = "&".join([_pair(name, str(value)) for name, value in values.items() if value])
    return f"{path}?{query}" if query else path


@lru_cache(4 * MAX_FRAGMENTS)
def _pair(name: str, value: str) -> str:
    return urlencode({name: value}, safe="@/")


class _Templates(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja's own chain of maps is walked at each import and include, on every page."""
        return {**self.globals, **(d or {})}


def template_environment(**shared: Any) -> Environment:
    environment = _Templates(
        loader=PackageLoader("uptake.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(shared, link=link, abstract_url=abstract_url, commit_url=commit_url)
    environment.globals.update(outcome_words=OUTCOME_WORDS, memoized=_memoized)
    environment.globals.update(repository_url=repository_url)
    environment.filters.update(
        ago=_ago,
        breakable=_breakable,
        code_spans=_code_spans,
        fields=_fields,
        number="{:,}".format,
        release_name=_release_name,
        repository_of=_repository_of,
        selecting=_selecting,
        short_release=_short_release,
        web_url=_web_url,
        words=_words,
    )
    return environment


def _memoized(macro: Macro) -> Callable[..., Any]:
    """For a macro that many pages call alike, and that reads only its (hashable) arguments."""
    return lru_cache(MAX_FRAGMENTS, typed=True)(macro)


def _fields(records: Iterable[Any], *names: str) -> tuple[Any, ...]:
    """Records as tuples of the named attributes, which a memoized macro can take."""
    return tuple(map(attrgetter(*names), records))


def _selecting(select: Markup, value: str | None) -> Markup:
    option = Markup('<option value="{}"').format(value)
    return select.replace(option, option + Markup(" selected"), 1) if value else select


def _web_url(url: str) -> str:
    """Escaping does not stop a `javascript:` link."""
    return url if url.lower().startswith(("https://", "http://")) else "#"


def _repository_of(url: str) -> str:
    found = re.match(r"https://github\.com/([^/]+/[^/]+)", url)
    return found[1] if found else url


def _release_name(tag: str) -> str:
    """Only a bare `v` goes, since a prefix may tell two series of tags apart."""
    return tag[1:] if tag[:1] == "v" and tag[1:2].isdigit() else tag


@lru_cache(MAX_FRAGMENTS)
def _short_release(tag: str) -> str:
    """For a narrow cell: `skyrl-v0.2.0` is `0.2.0`, and `skyrl_train-v0.2.0` is `train 0.2.0`."""
    if not (number := re.search(r"v?(\d+\.\d.*)", tag)):
        return tag
    series = re.findall(r"[^-_/]+", tag[: number.start()])[1:]
    return " ".join([*series, number[1].replace(".post", " post")])


def _words(slug: str) -> str:
    return slug.replace("_", " ").replace("-", " ")


def _code_spans(text: str) -> Markup:
    parts = text.split("`")
    return Markup().join(
        Markup("<code>{}</code>").format(part) if index % 2 else escape(part)
        for index, part in enumerate(parts)
    )


def _breakable(setting: str) -> Markup:
    """On a phone, a long setting wraps between its parts. What is copied stays whole."""
    return Markup(_END_OF_PART.sub("<wbr>", escape(setting)))


def _ago(moment: dt.date) -> str:
    day = moment.date() if isinstance(moment, dt.datetime) else moment
    days = (clock.today() - day).days
    return "today" if days <= 0 else "yesterday" if days == 1 else f"{days:,} days ago"
