"""One small framework, with its git, arXiv and GitHub on loopback, and ways to see the result."""

import datetime as dt
from contextlib import contextmanager
from dataclasses import dataclass, replace

from sqlalchemy import select

from tests.support.fake_arxiv import FakeArxiv
from tests.support.fake_github import FakeGitHub
from tests.support.git_server import GitServer
from tests.support.papers import make_paper
from tests.support.pull_requests import BASE, LOSSES, NAME, loss, open_pull
from tests.support.repositories import Repository
from uptake.catalog.loading import load_catalog
from uptake.pipeline.instance import Instance
from uptake.pipeline.sync import sync
from uptake.queries.instance.freshness import instance_status
from uptake.queries.snapshot import Reader
from uptake.store.database import open_database
from uptake.store.ledger.decisions import choose_framework
from uptake.store.tables import full_metadata
from uptake.store.tables.base import Finding
from uptake.store.tables.findings import AnalysisRow, ImplementationRow

METHODS = {"cispo", "gspo", "gmpo"}


def losses(*names):
    return {LOSSES: BASE + "".join(map(loss, sorted(names)))}


def track_only(instance, *names):
    with instance.engine.begin() as connection:
        for framework in load_catalog(None).frameworks:
            choose_framework(connection, framework.name, tracked=False)
        for name in names:
            choose_framework(connection, name, tracked=True)


def with_settings(instance, **changes):
    return replace(instance, settings=instance.settings.model_copy(update=changes))


def sync_git(instance):
    assert sync(instance, "code") + sync(instance, "pulls") == []


def released_framework(instance, name=NAME, methods=METHODS):
    repository = Repository.served_to(instance, name)
    repository.commit({"README.md": "# Trainer\n"}, "Start", "2025-01-01")
    repository.commit(losses(*methods), "Add losses (#1)", "2026-01-10")
    repository.tag("v0.1.0")
    return repository


@dataclass
class World:
    instance: Instance
    repository: Repository
    git: GitServer
    arxiv: FakeArxiv
    github: FakeGitHub

    def move_on(self, number):
        """Something new for every source: a paper, its code, a release and a pull request."""
        name, arxiv_id = f"Z{chr(ord('A') + number)}RPO", f"2601.{10000 + number}"
        abstract = f"We propose {name}, a reinforcement learning algorithm for language models."
        paper = make_paper(arxiv_id, f"{name}: Zonal Policy Optimization", abstract)
        self.arxiv.add(replace(paper, submitted=dt.date(2026, 1, 5)), modified=self.arxiv.today)
        code = {f"trainer/{name}.py": loss(name.lower(), f"https://arxiv.org/abs/{arxiv_id}")}
        open_pull(self.repository, 100, losses(*METHODS, "sapo"), "Add SAPO", None)
        self.repository.commit(code, f"Add {name} (#{10 + number})")
        self.repository.tag(f"v0.2.{number}")
        self.github.repository(NAME).thread(200 + number, f"Please support {name}", at=number * 60)

    def clean_findings(self, home):
        """What one undisturbed sync finds in a new database."""
        settings = with_settings(self.instance, home=home, database_url=None).settings
        clean = Instance(settings, open_database(settings.database))
        track_only(clean, NAME)
        assert sync(clean) == []
        found = findings(clean)
        clean.engine.dispose()
        return found


@contextmanager
def small_world(instance):
    repository = released_framework(instance)
    track_only(instance, NAME)
    with GitServer(repository.path.parent) as git, FakeArxiv() as arxiv, FakeGitHub() as github:
        github.repository(NAME)
        github.remaining = 100_000
        addresses = {"git_url": git.template, "arxiv_url": arxiv.url, "github_url": github.url}
        yield World(with_settings(instance, **addresses), repository, git, arxiv, github)


def findings(instance, models=None):
    """Every row of every finding, without the time of the analysis."""
    full_metadata()
    models = models or [model for model in Finding.__subclasses__() if model is not AnalysisRow]
    with instance.engine.connect() as connection:
        return {
            model.__tablename__: sorted(map(repr, connection.execute(select(model.__table__))))
            for model in models
        }


def present(instance, framework=NAME):
    query = select(ImplementationRow.method).filter_by(framework=framework)
    with instance.engine.connect() as connection:
        return set(connection.scalars(query.where(ImplementationRow.status != "removed")))


def status(instance):
    with Reader(instance.engine).open() as snapshot:
        return instance_status(snapshot)


def errors(instance):
    return {
        (each.source, each.scope): each.error for each in status(instance).sources if each.error
    }
