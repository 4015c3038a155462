"""List, add and remove tracked frameworks."""

import re
from contextlib import suppress
from pathlib import Path

from uptake.catalog.entries import REPOSITORY_NAME
from uptake.catalog.loading import load_catalog
from uptake.domain.addresses import is_path, without_credentials
from uptake.domain.errors import InputError
from uptake.domain.frameworks import Framework, FrameworkChoice, typed_name
from uptake.pipeline.analysing.analysis import analyze
from uptake.pipeline.code.copies import sharing_address
from uptake.pipeline.instance import Instance
from uptake.pipeline.operating.locks import ADDING, IN_PARALLEL, holding, holding_syncs
from uptake.pipeline.tracked import find_framework, tracked_in
from uptake.store.facts.anchors import replace_fingerprints
from uptake.store.facts.code import delete_facts
from uptake.store.facts.forks import forget_fork
from uptake.store.facts.patches import delete_patches
from uptake.store.facts.pulls import forget_pulls
from uptake.store.facts.rules import forget_rule_files
from uptake.store.facts.schemas import forget_pack
from uptake.store.ledger.decisions import choose_framework, framework_choices
from uptake.store.operating.source_states import forget_source
from uptake.store.operating.sync_attempts import forget_attempts


def tracked_frameworks(instance: Instance) -> list[Framework]:
    with instance.engine.connect() as connection:
        return tracked_in(connection, load_catalog(instance.settings.operator_catalog))


def add_framework(
    instance: Instance, name: str, url: str | None = None, upstream: str | None = None
) -> Framework:
    """`name` is `owner/name` or a GitHub address. Its code is read by the next sync.

    With a `url` the owner may be left out, and credentials in it are dropped.
    """
    tracked = tracked_frameworks(instance)
    known = tracked + load_catalog(instance.settings.operator_catalog).frameworks
    repository = _repository_called(known, name, has_url=url is not None)
    address = None if url is None else _checked_address(url)
    if address and (other := sharing_address(instance.settings, tracked, repository, address)):
        raise InputError(f"{other} is already read from that address.")
    if upstream is not None:
        given = find_framework(known, upstream)
        if (upstream := given.upstream or given.name) == repository:
            raise InputError(f"{repository} cannot be its own upstream.")
    with holding(instance, [ADDING]), instance.engine.begin() as connection:
        was = framework_choices(connection).get(repository, FrameworkChoice(False))
        address, upstream = address or was.address, upstream or was.upstream
        choose_framework(connection, repository, True, address, upstream)
    analyze(instance)
    return find_framework(tracked_frameworks(instance), repository)


def _repository_called(known: list[Framework], name: str, has_url: bool) -> str:
    repository = typed_name(name)
    if framework := next(
        (framework for framework in known if framework.is_called(repository)), None
    ):
        if has_url and not framework.address and repository.casefold() != framework.name.casefold():
            raise InputError(
                f"{name} stands for {framework.name}. "
                f"Give a fork a name of its own, such as acme/{framework.short_name}."
            )
        return framework.name
    if has_url and "/" not in repository:
        repository = f"local/{repository}"
    if not re.fullmatch(REPOSITORY_NAME, repository):
        raise InputError(
            f"{without_credentials(name)!r} is not a repository. Give it as OWNER/NAME, "
            "and any address outside GitHub as --url."
        )
    return repository


def _checked_address(url: str) -> str:
    address = without_credentials(url.strip())
    if not address or not address.isprintable() or address.startswith("-"):
        raise InputError("--url needs an address or a path that git takes.")
    if not is_path(address):
        return address
    # A sync may run in another folder.
    path = Path(address)
    with suppress(RuntimeError):
        path = path.expanduser().resolve()
    if not any(
        found.is_file() for found in (path, path / ".git", path / ".git/HEAD", path / "HEAD")
    ):
        raise InputError(f"{path} is not a git repository.")
    return str(path)


def remove_framework(instance: Instance, name: str) -> Framework:
    """Its threads stay stored, out of sight: GitHub's quota makes them slow to fetch again."""
    framework = find_framework(tracked_frameworks(instance), name)
    if typed_name(name).casefold() in map(str.casefold, framework.recipe_repositories):
        raise InputError(f"{name} is a part of {framework.name}, which is tracked as a whole.")
    with (
        holding_syncs(instance, IN_PARALLEL, [framework.name]),
        instance.engine.begin() as connection,
    ):
        choose_framework(connection, framework.name, tracked=False)
        forget_attempts(connection, framework.name)
        forget_pack(connection, framework.name)
        forget_fork(connection, framework.name)
        replace_fingerprints(connection, framework.name, {})
        for repository in framework.repositories:
            delete_facts(connection, repository)
            delete_patches(connection, repository)
            forget_source(connection, "code", repository)
            forget_pulls(connection, repository)
            forget_source(connection, "pulls", repository)
            forget_rule_files(connection, repository)
    analyze(instance)
    return framework
