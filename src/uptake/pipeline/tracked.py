"""The catalog's frameworks, with the operator's choices applied."""

from collections.abc import Iterable
from dataclasses import replace

from sqlalchemy import Connection

from uptake.catalog.loading import Catalog, describe_framework
from uptake.domain.errors import InputError
from uptake.domain.frameworks import Framework
from uptake.store.facts.forks import load_upstreams
from uptake.store.ledger.decisions import framework_choices


def tracked_in(connection: Connection, catalog: Catalog) -> list[Framework]:
    choices = framework_choices(connection)
    # Facts are stored under the spelling that was added, whatever a later catalog entry has.
    spellings = {name.casefold(): name for name in choices}
    listed = (replace(e, name=spellings.get(e.name.casefold(), e.name)) for e in catalog.frameworks)
    tracked = [
        framework
        for framework in listed
        if framework.name not in choices or choices[framework.name].tracked
    ]
    for name in (name for name, choice in choices.items() if choice.tracked):
        if not any(known.is_called(name) for known in catalog.frameworks):
            added = describe_framework(name)
            if any(known.is_called(added.short_name) for known in [*catalog.frameworks, *tracked]):
                added = replace(added, short_name=name.replace("/", "-").lower(), title=name)
            tracked.append(added)
    found = load_upstreams(connection)
    known = {framework.name: framework for framework in (*catalog.frameworks, *tracked)}
    for index, framework in enumerate(tracked):
        if choice := choices.get(framework.name):
            upstream = known.get(choice.upstream or found.get(framework.name, ""))
            tracked[index] = _as_fork(replace(framework, address=choice.address), upstream)
    return tracked


def _as_fork(framework: Framework, upstream: Framework | None) -> Framework:
    if upstream is None:
        return framework
    # Its own releases need not have the upstream's prefix.
    tags = upstream.release_tags and rf"{upstream.release_tags}|v?\d|.*\+"
    return replace(
        framework,
        upstream=upstream.name,
        release_tags=framework.release_tags or tags,
        reward_argument=framework.reward_argument or upstream.reward_argument,
    )


def find_framework(frameworks: Iterable[Framework], name: str) -> Framework:
    known = list(frameworks)
    for framework in known:
        if framework.is_called(name):
            return framework
    names = ", ".join(framework.short_name for framework in known)
    raise InputError(f"No tracked framework is called {name!r}. Tracked: {names}.")
