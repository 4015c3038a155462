"""List, add and remove tracked frameworks."""

import re

from uptake.catalog.entries import REPOSITORY_NAME
from uptake.catalog.loading import load_catalog
from uptake.domain.errors import InputError
from uptake.domain.frameworks import Framework, typed_name
from uptake.pipeline.analysing.analysis import analyze
from uptake.pipeline.instance import Instance
from uptake.pipeline.operating.locks import ADDING, IN_PARALLEL, holding, holding_syncs
from uptake.pipeline.tracked import find_framework, tracked_in
from uptake.store.facts.anchors import replace_fingerprints
from uptake.store.facts.code import delete_facts
from uptake.store.facts.patches import delete_patches
from uptake.store.facts.pulls import forget_pulls
from uptake.store.facts.rules import forget_rule_files
from uptake.store.facts.schemas import forget_pack
from uptake.store.ledger.decisions import choose_framework
from uptake.store.operating.source_states import forget_source
from uptake.store.operating.sync_attempts import forget_attempts


def tracked_frameworks(instance: Instance) -> list[Framework]:
    with instance.engine.connect() as connection:
        return tracked_in(connection, load_catalog(instance.settings.operator_catalog))


def add_framework(instance: Instance, name: str) -> Framework:
    """`name` is `owner/name` or a GitHub address. Its code is read by the next sync."""
    repository = typed_name(name)
    known = load_catalog(instance.settings.operator_catalog).frameworks
    for framework in tracked_frameworks(instance) + known:
        if framework.is_called(repository):
            repository = framework.name
            break
    else:
        if not re.fullmatch(REPOSITORY_NAME, repository):
            raise InputError(f"{name!r} is not a repository. Give it as OWNER/NAME.")
    with holding(instance, [ADDING]), instance.engine.begin() as connection:
        choose_framework(connection, repository, tracked=True)
    analyze(instance)
    return find_framework(tracked_frameworks(instance), repository)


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
