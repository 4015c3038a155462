"""A withdrawal on its way from arXiv to each answer."""

import datetime as dt
from dataclasses import replace

import pytest

from tests.support.live_site import visiting
from tests.support.papers import make_paper
from uptake.cli.check_report import report
from uptake.pipeline.sync import sync
from uptake.queries.method.check import Check

ABSTRACT = "We propose ZARPO, a reinforcement learning algorithm for language models."
METHOD = make_paper("2507.00001", "ZARPO: Zonal Policy Optimization", ABSTRACT)
NO_METHOD = make_paper("2507.00002", "A Survey", "We survey language models.")
SAID = "withdrawn from arXiv on 2026-07-01"


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_pages_and_check_say_that_a_paper_was_withdrawn(world, capsys):
    def answers():
        assert sync(world.instance, "papers") == []
        for query in ("zarpo", NO_METHOD.arxiv_id):
            report(Check.model_validate(site.get("/api/v1/check", params={"q": query}).json()))
            yield capsys.readouterr().out
        for path in ("/methods/zarpo", "/papers/2507.00001", "/papers/2507.00002"):
            yield site.get(path).raise_for_status().text

    with visiting(world.instance.engine) as site:
        for paper in (METHOD, NO_METHOD):
            world.arxiv.add(paper)
        assert ["withdrawn from" in text for text in answers()] == [False] * 5
        for paper in (METHOD, NO_METHOD):
            world.arxiv.add(replace(paper, withdrawn_on=dt.date(2026, 7, 1)), world.arxiv.today)
        assert [SAID in text for text in answers()] == [True] * 5
