import datetime as dt
from urllib.parse import parse_qs, urlsplit

import pytest
from sqlalchemy import select, update

from uptake.domain.failures import report_url
from uptake.domain.findings import Method
from uptake.domain.papers import Paper
from uptake.domain.vocabulary import Origin, Subject
from uptake.pipeline.analysing.failures import judge_failures
from uptake.pipeline.papers.reading import read_papers
from uptake.store.facts.papers import save_papers
from uptake.store.findings.failures import save_failures
from uptake.store.tables.failures import FailureRow, MethodFailureRow, PaperFailureRow
from uptake.store.tables.papers import PaperRow

POOL = "Reinforcement learning for large language models suffers from"


@pytest.mark.both_databases
def test_claims_come_from_the_catalog_or_the_abstract_and_follow_revisions(instance):
    day = dt.date(2025, 5, 1)
    papers = [
        Paper("2505.00001", "One", f"{POOL} entropy collapse and length bias.", day),
        Paper("2505.00002", "Two", "Robots suffer from sparse rewards.", day),
    ]
    whole = Method(
        "x", "X", Origin.CATALOG, Subject.RL, day, "2505.00001", failures=("length_bias",)
    )
    part = Method("y", "Y", Origin.CATALOG, Subject.RL, day, "2505.00001", part_of="x")
    with instance.engine.begin() as connection:
        save_papers(connection, papers)
    read_papers(instance, ())

    with instance.engine.begin() as connection:
        save_failures(connection, judge_failures(connection, [whole, part]))
        save_failures(connection, judge_failures(connection, [whole, part]))
        assert len(connection.execute(select(FailureRow)).all()) == 22
        assert set(connection.execute(select(MethodFailureRow))) == {
            ("entropy_collapse", "x", "abstract"),
            ("length_bias", "x", "catalog"),
        }
        connection.execute(update(PaperRow).values(abstract=f"{POOL} reward hacking."))
        save_failures(connection, judge_failures(connection, []))
        assert connection.execute(select(PaperFailureRow)).all() == [
            ("reward_hacking", "2505.00001")
        ]


def test_the_report_link_opens_a_prefilled_issue():
    url = urlsplit(report_url("acme/rl", "KL & more"))
    assert url.path == "/acme/rl/issues/new"
    assert parse_qs(url.query)["title"] == ["KL & more during RL training"]
