"""Where each repository is read from."""

from collections.abc import Iterable

from uptake.catalog.loading import load_catalog
from uptake.domain.addresses import web_address
from uptake.domain.errors import SourceError
from uptake.domain.frameworks import Framework
from uptake.pipeline.instance import Instance
from uptake.pipeline.tracked import tracked_in
from uptake.settings import Settings
from uptake.sources.git_copies import Copy, filled_in, fresh_copy, last_copy
from uptake.store.ledger.decisions import framework_choices


def stored_copy(instance: Instance, repository: str) -> Copy:
    """As the last fetch left it."""
    with instance.engine.connect() as connection:
        choice = framework_choices(connection).get(repository)
    address = (choice and choice.address) or instance.settings.git_url
    return last_copy(address, instance.settings.clones, repository)


def fetched_copy(instance: Instance, repository: str, *more_refs: str) -> Copy:
    settings = instance.settings
    with instance.engine.connect() as connection:
        tracked = tracked_in(connection, load_catalog(settings.operator_catalog))
    own = next((framework.address for framework in tracked if framework.name == repository), None)
    address = own or filled_in(settings.git_url, repository)
    if other := sharing_address(settings, tracked, repository, address):
        raise SourceError(
            f"it has the same address as {other}, so neither is read. UPTAKE_GIT_URL needs "
            "{owner} and {name}; `uptake framework add NAME --url URL` tracks one repository"
        )
    return fresh_copy(address, settings.clones, repository, more_refs, as_user=own is not None)


def sharing_address(
    settings: Settings, frameworks: Iterable[Framework], repository: str, address: str
) -> str | None:
    """Another repository that would be read from `address`."""
    wanted = web_address(address)
    for framework in frameworks:
        for name in framework.repositories:
            own = framework.address if name == framework.name else None
            theirs = own or filled_in(settings.git_url, name)
            if name != repository and web_address(theirs) == wanted:
                return name
    return None
