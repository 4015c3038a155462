"""A small framework whose pull requests add losses."""

from sqlalchemy import select

from tests.support.repositories import Repository
from uptake.pipeline.frameworks import add_framework

NAME = "acme/trainer"
LOSSES = "trainer/losses.py"


def loss(name, note=""):
    return (
        f'\n\n@register_policy_loss("{name}")\n'
        f'def compute_{name}(advantages):\n    """{note}"""\n    return advantages\n'
    )


BASE = "import torch\n" + loss("vanilla")


def framework(instance, name=NAME):
    repository = Repository.served_to(instance, name)
    repository.commit({"README.md": "# Trainer\n"}, "Start", "2025-01-01")
    repository.commit({LOSSES: BASE}, "Add a loss (#1)", "2026-01-10")
    add_framework(instance, name)
    return repository


def open_pull(repository, number, files, message, date="2026-02-01", at="main"):
    repository.branch("work", at)
    head = repository.commit(files, message, date)
    repository.set_ref(f"refs/pull/{number}/head", head)
    repository.switch("main")
    return head


def rows(instance, model):
    with instance.engine.connect() as connection:
        table = model.__table__
        return connection.execute(select(table).order_by(*table.primary_key)).all()
