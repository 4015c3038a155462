"""A commit's schema is read once, by whichever installation comes first."""

import pytest

from tests.support.frameworks import Lab
from tests.support.profiled import CODE
from uptake.pipeline.instance import Instance
from uptake.pipeline.sync import sync
from uptake.schema.reader import SchemaReader
from uptake.store.database import open_database
from uptake.store.facts.schemas import load_pack, load_schemas, stand_in_packs
from uptake.store.ledger.decisions import choose_framework

NAME = "lab/trainer"


@pytest.fixture
def trees_read(monkeypatch):
    trees, read = [], SchemaReader.read

    def counting(reader, tree):
        trees.append(tree)
        return read(reader, tree)

    monkeypatch.setattr(SchemaReader, "read", counting)
    return trees


@pytest.fixture
def repository(instance):
    repository = Lab(instance).framework(NAME)
    repository.commit(CODE)
    repository.tag("v1.0.0")
    return repository


def rename_a_flag(repository):
    repository.commit({path: text.replace("--cap", "--ceiling") for path, text in CODE.items()})


def flags_at(instance, commit):
    with instance.engine.connect() as connection:
        return set(load_schemas(connection, [NAME])[NAME](commit).entry_points[0].keys)


def test_a_later_sync_reads_only_the_new_trees(instance, repository, trees_read):
    released = repository.head
    sync(instance, "code")
    rename_a_flag(repository)
    sync(instance, "code")
    assert len(trees_read) == 2
    assert flags_at(instance, released) ^ flags_at(instance, repository.head) == {
        "--cap",
        "--ceiling",
    }


def test_a_first_sync_takes_the_trees_that_the_starter_has(
    instance, repository, trees_read, tmp_path
):
    released = repository.head
    sync(instance, "code")
    rename_a_flag(repository)
    new = Instance(instance.settings, open_database(f"sqlite:///{tmp_path / 'new.db'}"))
    Lab(new)
    with instance.engine.connect() as origin, new.engine.begin() as connection:
        choose_framework(connection, NAME, tracked=True)
        stand_in_packs(connection, {NAME: load_pack(origin, NAME)})

    sync(new, "code")

    assert len(trees_read) == 2
    assert flags_at(new, released) == flags_at(instance, released)
    assert "--ceiling" in flags_at(new, repository.head)
    new.engine.dispose()
