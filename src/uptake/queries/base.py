"""What the records of every subject share."""

from dataclasses import asdict
from typing import Any

from sqlalchemy import Select, select

from uptake.domain.findings import Evidence
from uptake.domain.frameworks import own_address, permalink, thread_url
from uptake.domain.records import Record as Record
from uptake.store.tables.base import Base


def build_schemas(model: type[Record] = Record) -> None:
    """A server calls this first, because two threads must not build one schema at once."""
    for subclass in model.__subclasses__():
        subclass.model_rebuild()
        build_schemas(subclass)


class Place(Record):
    """A place in a repository, and in a sentence what it shows."""

    repository: str
    commit: str
    path: str
    line: int | None
    reason: str
    url: str

    @classmethod
    def of(cls, evidence: Evidence) -> "Place":
        url = permalink(evidence.repository, evidence.commit, evidence.path, evidence.line)
        return cls(**asdict(evidence), url=url)


def rows_of(model: type[Base]) -> Select[Any]:
    return select(model.__table__)


def columns(model: type[Base]) -> Any:
    return model.__table__.c


def pull_request_url(repository: str, number: int | None) -> str | None:
    """None in a fork, where a commit's number may be the upstream's."""
    return thread_url(repository, number) if number and not own_address(repository) else None
