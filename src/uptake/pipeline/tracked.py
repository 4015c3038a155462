"""The catalog's frameworks, with the operator's choices applied."""

from collections.abc import Iterable
from dataclasses import replace

from sqlalchemy import Connection

from uptake.catalog.loading import Catalog, describe_framework
from uptake.domain.errors import InputError
from uptake.domain.frameworks import Framework
from uptake.store.ledger.decisions import framework_choices


def tracked_in(connection: Connection, catalog: Catalog) -> list[Framework]:
    choices = framework_choices(connection)
    # Facts are stored under the spelling that was added, whatever a later catalog entry has.
    spellings = {name.casefold(): name for name in choices}
    listed = (replace(e, name=spellings.get(e.name.casefold(), e.name)) for e in catalog.frameworks)
    tracked = [each for each in listed if choices.get(each.name, True)]
    for name in (name for name, is_tracked in choices.items() if is_tracked):
        if not any(each.is_called(name) for each in catalog.frameworks):
            added = describe_framework(name)
            if any(each.is_called(added.short_name) for each in [*catalog.frameworks, *tracked]):
                added = replace(added, short_name=name.replace("/", "-").lower(), title=name)
            tracked.append(added)
    return tracked


def find_framework(frameworks: Iterable[Framework], name: str) -> Framework:
    known = list(frameworks)
    for framework in known:
        if framework.is_called(name):
            return framework
    names = ", ".join(each.short_name for each in known)
    raise InputError(f"No tracked framework is called {name!r}. Tracked: {names}.")
