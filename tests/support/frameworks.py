"""A made-up framework in a real git repository, run through the whole pipeline."""

import datetime as dt

from sqlalchemy import select

from tests.support.repositories import Repository
from uptake.catalog.loading import load_catalog
from uptake.domain.papers import Paper
from uptake.pipeline.analysing.analysis import analyze
from uptake.pipeline.code.schemas import sync_schemas
from uptake.pipeline.code.sync import sync_code
from uptake.pipeline.frameworks import tracked_frameworks
from uptake.store.facts.papers import save_papers
from uptake.store.ledger.decisions import choose_framework
from uptake.store.tables.findings import ImplementationRow, ReleaseStateRow

LOSSES = "trainer/losses.py"


def registry(*names, note=""):
    """Source that registers a policy loss under each name."""
    return "".join(
        f'@register_policy_loss("{name}")\ndef loss_{index}(advantages):\n'
        f'    """{note or "A loss."}"""\n    return advantages\n\n\n'
        for index, name in enumerate(names)
    )


def flags(*arguments, reads=()):
    """Source that declares each argparse flag, and reads some in a loss."""
    declared = "".join(f"    parser.add_argument({each})\n" for each in arguments)
    used = "".join(f"    advantages = advantages * args.{name}\n" for name in reads)
    return (
        f"def add_loss_arguments(parser):\n{declared}\n\n"
        f"def loss(args, advantages):\n{used}    return advantages\n"
    )


def method_paper(arxiv_id, name, expansion, submitted):
    abstract = (
        f"Reinforcement learning for large language models is unstable. We propose {expansion} "
        f"({name}), a novel policy optimization algorithm that replaces the clipped objective of "
        "GRPO with a new advantage estimator, and improves reasoning on all benchmarks."
    )
    date = dt.date.fromisoformat(submitted)
    return Paper(arxiv_id, expansion, abstract, date, "Paper Author", ("cs.LG",))


class Lab:
    """Tracks only the frameworks that a test makes."""

    def __init__(self, instance):
        self.instance = instance
        with instance.engine.begin() as connection:
            for framework in load_catalog().frameworks:
                choose_framework(connection, framework.name, tracked=False)

    def framework(self, name="lab/trainer", start="2025-01-01"):
        with self.instance.engine.begin() as connection:
            choose_framework(connection, name, tracked=True)
        repository = Repository.served_to(self.instance, name)
        # A first commit of its own, or it would be a fork of another.
        repository.commit({"README.md": "A trainer.\n"}, f"Start {name}", date=start)
        return repository

    def store(self, *papers):
        with self.instance.engine.begin() as connection:
            save_papers(connection, papers)

    def write_catalog(self, text):
        self.instance.settings.home.mkdir(exist_ok=True)
        (self.instance.settings.home / "catalog.toml").write_text(text)

    def run(self, with_schemas=False, **layers):
        tracked = tracked_frameworks(self.instance)
        patterns = {name: each.release_tags for each in tracked for name in each.repositories}
        assert sync_code(self.instance, patterns) == []
        if with_schemas:
            assert sync_schemas(self.instance, tracked) == []
        analyze(self.instance, **layers)
        return self.found()

    def found(self, framework="lab/trainer"):
        return {row.method: row for row in self.rows(ImplementationRow, framework=framework)}

    def states(self, method):
        return {row.release: row for row in self.rows(ReleaseStateRow, method=method)}

    def rows(self, model, **where):
        with self.instance.engine.connect() as connection:
            return connection.execute(select(*model.__table__.c).filter_by(**where)).all()


def typed(row):
    return [setting["text"] for setting in row.settings]
