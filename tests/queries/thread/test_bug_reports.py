import json

import pytest
from sqlalchemy import update

from tests.support.live_site import visiting
from tests.support.sample_findings import VERL, finish_analysis
from tests.support.sample_record import moment
from uptake.cli.check_report import report
from uptake.domain.findings import Method
from uptake.domain.frameworks import Framework
from uptake.domain.threads import Channel, Comment, Thread
from uptake.domain.vocabulary import Origin, Subject
from uptake.pipeline.analysing.threads import judge_threads
from uptake.queries.thread.bug_reports import reports_fixed_by
from uptake.store.facts import threads
from uptake.store.findings.threads import save_judged
from uptake.store.tables.findings import MethodRow
from uptake.threads.judge import ThreadJudge

AT = moment("2026-07-01")
CLOSED = {"is_open": False, "closed_at": AT}
ANSWER = f"https://github.com/{VERL}/issues/1#issuecomment-8"


@pytest.fixture(autouse=True)
def reported(sample_reader, engine):
    def thread(number, title, body="", pull=False, **state):
        return Thread(VERL, number, pull, title, body, AT, AT, "opener", **state)

    said = ("See PR #4, or #2 for another fix.", AT, AT, "keeper", False, "MEMBER")
    records = [
        thread(1, "GSPO's <b>ratio</b> is wrong"),
        thread(2, "GSPO crashes", **CLOSED),
        thread(3, "Mend the ratio", "Fixes #2", pull=True, merged_at=AT, **CLOSED),
        thread(4, "Another ratio", pull=True),
        Comment(VERL, Channel.CONVERSATION, 8, 1, *said),
    ]
    methods = [Method("gspo", "GSPO", Origin.CATALOG, Subject.RL)]
    judge = ThreadJudge(methods, [], [], [Framework(VERL, "verl", "verl")])
    with engine.begin() as connection:
        threads.save(connection, VERL, records)
        save_judged(connection, judge_threads(connection, judge, {}))
        finish_analysis(connection)


@pytest.mark.both_databases
def test_an_open_report_has_its_answer_and_fix_and_a_closed_one_joins_its_fix(
    support, sample_reader
):
    for framework in ("verl", "verl@0.8.0"):
        [bug] = support("GSPO", framework).open_issues
        assert (bug.number, bug.state, bug.answer_url) == (1, "open", ANSWER)
        assert [(fix.number, fix.state) for fix in bug.fixes] == [(4, "open")]
    assert support("GSPO", "trl").open_issues == support("TIS", "verl").open_issues == []
    with sample_reader.open() as snapshot:
        assert [bug.number for bug in reports_fixed_by(snapshot, VERL, 3)] == [2]


def test_a_report_on_a_part_is_one_on_the_whole(support, engine):
    with engine.begin() as connection:
        connection.execute(update(MethodRow).filter_by(slug="gspo").values(part_of="tis"))
    assert [bug.number for bug in support("TIS", "verl").open_issues] == [1]


def test_check_the_page_and_the_export_show_it_as_unconfirmed(ask, engine, capsys):
    report(ask("GSPO", "verl"))
    printed = " ".join(capsys.readouterr().out.split())
    assert "Not confirmed. It is open, and answered by a known maintainer" in printed
    with visiting(engine) as site:
        page = site.get("/methods/gspo").text
        lines = site.get("/api/v1/export/threads.jsonl").text.splitlines()
    assert "reported, not confirmed" in page and ANSWER in page and "&lt;b&gt;ratio" in page
    assert [json.loads(line)["bugs_in"] for line in lines] == [["gspo"], ["gspo"]]
