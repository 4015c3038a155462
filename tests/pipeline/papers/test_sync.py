import datetime as dt
from dataclasses import replace

import pytest
from sqlalchemy import select

from tests.support.fake_arxiv import (
    RATE_EXCEEDED,
    TRUNCATED,
    WEB_PAGE,
    FakeArxiv,
    Reply,
    error_feed,
    feed,
)
from tests.support.papers import make_paper, write_snapshot
from tests.support.pauses import let_pass, now, says_until
from uptake.domain.errors import SourceError
from uptake.domain.progress import Progress
from uptake.pipeline.papers.importing import import_papers
from uptake.pipeline.papers.reading import read_papers
from uptake.pipeline.papers.sync import sync_papers
from uptake.store.facts.papers import load_papers
from uptake.store.tables.papers import PaperRow
from uptake.store.tables.sources import SourceStateRow

DAY = dt.timedelta(days=1)
PAPERS = [
    make_paper(f"250{month}.00001", submitted=dt.date(2025, month, 3)) for month in range(1, 6)
]
OLD = make_paper("1707.06347", abstract="Robots.", submitted=dt.date(2017, 7, 20))
DOWN = [Reply(503, "")] * 5


@pytest.fixture
def arxiv():
    with FakeArxiv(page_size=2) as fake:
        for paper in [*PAPERS, OLD]:
            fake.add(paper)
        yield fake


@pytest.fixture
def instance(instance, arxiv):
    return arxiv.attach(instance)


def stored(instance):
    with instance.engine.connect() as connection:
        papers = load_papers(connection, connection.scalars(select(PaperRow.arxiv_id)).all())
    return [papers[arxiv_id] for arxiv_id in sorted(papers)]


def state(instance):
    with instance.engine.connect() as connection:
        return connection.execute(select(SourceStateRow.__table__)).one_or_none()


@pytest.mark.both_databases
def test_harvests_every_page_and_looks_up_the_rest(instance):
    sync_papers(instance, {OLD.arxiv_id})
    assert stored(instance) == [OLD, *PAPERS]
    assert state(instance).succeeded_at and state(instance).error is None


def test_a_second_sync_asks_only_for_what_is_new(instance, arxiv):
    sync_papers(instance, {OLD.arxiv_id})
    arxiv.requests.clear()
    sync_papers(instance, {OLD.arxiv_id})
    assert [request.query["from"] for request in arxiv.requests] == [str(arxiv.today - DAY)]
    assert stored(instance) == [OLD, *PAPERS]


def test_finds_a_paper_announced_weeks_late_and_dates_it_by_version_1(instance, arxiv):
    sync_papers(instance, ())
    late = make_paper("2605.00009", submitted=arxiv.today - 40 * DAY)
    arxiv.today += 3 * DAY
    arxiv.add(late, modified=arxiv.today)
    sync_papers(instance, ())
    assert stored(instance)[-1] == late


@pytest.mark.both_databases
def test_a_withdrawal_outlasts_an_import_and_ends_with_a_new_version(instance, arxiv, tmp_path):
    sync_papers(instance, ())
    withdrawn = replace(PAPERS[0], abstract="Gone.", withdrawn_on=arxiv.today)
    arxiv.add(withdrawn, modified=arxiv.today)
    sync_papers(instance, ())
    import_papers(instance, write_snapshot(tmp_path / "papers.jsonl", [withdrawn]), ())
    assert stored(instance)[0] == withdrawn
    arxiv.add(PAPERS[0], modified=arxiv.today)
    sync_papers(instance, ())
    assert stored(instance) == PAPERS


@pytest.mark.both_databases
def test_a_comment_that_speaks_of_a_withdrawal_is_checked_once(instance, arxiv):
    withdrawn = replace(OLD, comments="Withdrawn: a flaw", withdrawn_on=dt.date(2018, 1, 5))
    live = replace(OLD, arxiv_id="1707.06348", comments="Withdrawn from a conference")
    for paper in (withdrawn, live):
        arxiv.add(paper)
    for _ in range(2):
        sync_papers(instance, {withdrawn.arxiv_id, live.arxiv_id})
    assert stored(instance)[:2] == [withdrawn, live]
    assert sum(request.query.get("verb") == "GetRecord" for request in arxiv.requests) == 2


def test_a_paper_that_was_set_aside_is_recalled_as_withdrawn(instance, arxiv):
    arxiv.add(other := make_paper("2506.00002", abstract="Gone.", withdrawn_on=arxiv.today))
    sync_papers(instance, ())
    read_papers(instance, {other.arxiv_id})
    assert stored(instance)[-1] == other


@pytest.mark.parametrize(("days", "hours"), [(1, 0), (0, 6)])
def test_a_harvest_resumed_after_the_nights_revisions_skips_nothing(instance, arxiv, days, hours):
    same_day = [make_paper(f"2506.0000{n}", submitted=dt.date(2025, 6, 2)) for n in range(1, 6)]
    for paper in same_day:
        arxiv.add(paper)
    arxiv.faults += [None, None, None, *DOWN]
    with pytest.raises(SourceError):
        sync_papers(instance, ())
    arxiv.today, arxiv.hour = arxiv.today + days * DAY, arxiv.hour + hours
    arxiv.add(same_day[0], modified=arxiv.today)
    arxiv.requests.clear()
    sync_papers(instance, ())
    assert stored(instance) == [*PAPERS, *same_day]
    assert arxiv.requests[1].query["from"] == "2025-06-02"


def test_throttled_look_ups_leave_the_harvest_a_success(instance, arxiv):
    arxiv.faults += [None] * 3 + [Reply(429, "")] * 5
    with pytest.raises(SourceError, match=r"harvest is complete.*HTTP 429"):
        sync_papers(instance, {OLD.arxiv_id})
    assert state(instance).succeeded_at and stored(instance) == PAPERS
    sync_papers(instance, {OLD.arxiv_id})
    assert stored(instance) == [OLD, *PAPERS] and state(instance).error is None


@pytest.mark.both_databases
def test_an_off_topic_paper_resolves_later_with_no_request(instance, arxiv):
    other = make_paper("2506.00002", abstract="A faster optimiser.")
    arxiv.add(other)
    sync_papers(instance, ())
    assert stored(instance) == PAPERS
    arxiv.requests.clear()
    read_papers(instance, {other.arxiv_id})
    assert stored(instance)[-1] == other and not arxiv.requests


def test_a_look_up_completes_an_abridged_record(instance, arxiv):
    far = make_paper("2506.00002", abstract="A file system.", categories=("cs.OS",))
    arxiv.add(far)
    sync_papers(instance, ())
    read_papers(instance, {far.arxiv_id})
    assert stored(instance)[-1].abstract == ""
    sync_papers(instance, {far.arxiv_id})
    assert stored(instance)[-1] == far


def test_resumes_where_it_stopped_and_then_catches_up(instance, arxiv):
    arxiv.faults += [None, *DOWN]
    with pytest.raises(SourceError, match="HTTP 503"):
        sync_papers(instance, ())
    assert stored(instance) == PAPERS[:2]
    assert "HTTP 503" in state(instance).error and state(instance).succeeded_at is None

    arxiv.add(newer := make_paper("2607.00001", submitted=arxiv.today))
    arxiv.requests.clear()
    sync_papers(instance, ())
    assert "resumptionToken" in arxiv.requests[0].query
    assert stored(instance) == [*PAPERS, newer] and state(instance).error is None


def test_after_an_expired_token_short_listings_keep_their_progress(instance, arxiv):
    for faults in ([None, *DOWN], [None] * 4 + DOWN):
        arxiv.faults += faults
        with pytest.raises(SourceError):
            sync_papers(instance, ())
        arxiv.today += DAY
    arxiv.requests.clear()
    sync_papers(instance, ())
    assert arxiv.requests[0].query["from"] > "2025-03"
    assert stored(instance) == PAPERS


def test_tokens_that_never_work_are_an_error(instance, arxiv):
    for number in range(3):
        arxiv.add(make_paper(f"2501.0001{number}", submitted=dt.date(2025, 1, 9)))
    arxiv.faults += [None, Reply(body=arxiv.oai_error("badResumptionToken"))] * 4
    with pytest.raises(SourceError, match="badResumptionToken"):
        sync_papers(instance, ())


def test_survives_passing_faults_on_every_page(instance, arxiv):
    empty_page = Reply(body=arxiv.oai_reply("<ListRecords/>"))
    arxiv.faults += [RATE_EXCEEDED, WEB_PAGE, None, TRUNCATED, empty_page, None]
    arxiv.faults += [
        Reply(429, ""),
        Reply(406, ""),
        None,
        Reply(body=feed(total=1)),
        Reply(body=feed()),
    ]
    sync_papers(instance, {OLD.arxiv_id})
    assert stored(instance) == [OLD, *PAPERS]


def test_lasting_throttling_is_an_error_and_moves_no_watermark(instance, arxiv):
    arxiv.faults += [RATE_EXCEEDED] * 5
    with pytest.raises(SourceError, match="Rate exceeded"):
        sync_papers(instance, {OLD.arxiv_id})
    assert stored(instance) == [OLD] and not state(instance).cursor


def test_an_error_inside_a_200_is_an_error(instance, arxiv):
    arxiv.faults += [Reply(body=arxiv.oai_error("badArgument"))]
    with pytest.raises(SourceError, match="badArgument"):
        sync_papers(instance, ())


@pytest.mark.parametrize(
    ("reply", "minutes"),
    [
        (Reply(403, ""), 6 * 60),
        (Reply(403, "", {"Retry-After": 8 * 3600}), 8 * 60),
        (Reply(429, "", {"Retry-After": 3600}), 60),
        (Reply(503, "", {"Retry-After": "9" * 400}), 24 * 60),
    ],
)
@pytest.mark.both_databases
def test_being_sent_away_fails_every_sync_until_the_time_named(instance, arxiv, reply, minutes):
    arxiv.faults += [reply]
    began = now()
    for passing in (0, minutes - 4):
        with pytest.raises(SourceError, match="not asked again"):
            sync_papers(instance, {OLD.arxiv_id})
        assert says_until(state(instance).error, began, minutes=minutes)
        let_pass(instance.engine, minutes=passing)
    with pytest.raises(SourceError, match="not asked again"):
        sync_papers(instance, {OLD.arxiv_id})
    assert len(arxiv.requests) == 1

    let_pass(instance.engine, minutes=4)
    sync_papers(instance, {OLD.arxiv_id})
    assert stored(instance) == [OLD, *PAPERS]


def test_a_403_holds_up_neither_an_import_nor_another_address(instance, arxiv, tmp_path):
    arxiv.faults += [Reply(403, "")]
    with pytest.raises(SourceError, match="HTTP 403"):
        sync_papers(instance, ())
    import_papers(instance, write_snapshot(tmp_path / "papers.jsonl", PAPERS), {OLD.arxiv_id})
    with FakeArxiv() as mirror:
        mirror.add(OLD)
        sync_papers(mirror.attach(instance), {OLD.arxiv_id})
    assert stored(instance) == [OLD, *PAPERS] and len(arxiv.requests) == 1


def test_a_bad_record_does_not_block_its_page(instance, arxiv):
    arxiv.add(replace(PAPERS[0], title=" "))
    arxiv.add(replace(PAPERS[1], title="A\x00\x0b Paper"))
    sync_papers(instance, ())
    assert stored(instance) == PAPERS[1:]


def test_looks_up_in_batches_around_unknown_and_malformed_ids(instance, arxiv):
    known = [replace(OLD, arxiv_id=f"1801.{number:05}") for number in range(650)]
    known.append(replace(OLD, arxiv_id="quant-ph/0201082"))
    for paper in known:
        arxiv.add(paper)
    arxiv.disliked_ids.add("made-up/0101001")
    strays = {"2401.99999", "made-up/0101001", "not an id"}
    sync_papers(instance, strays | {paper.arxiv_id for paper in known})
    assert set(stored(instance)) == {*known, *PAPERS}
    assert max(len(each.query.get("id_list", "").split(",")) for each in arxiv.requests) == 100


def test_an_unusable_entry_does_not_block_its_batch(instance, arxiv):
    arxiv.add(untitled := replace(OLD, arxiv_id="1707.00001", title=""))
    progress, notes = Progress(), []
    progress.note = notes.append
    for _ in range(2):
        sync_papers(replace(instance, progress=progress), {OLD.arxiv_id, untitled.arxiv_id})
    assert stored(instance) == [OLD, *PAPERS]
    assert notes == ["Skipped arXiv record 1707.00001v2: it has no title"] * 2


def test_an_error_feed_is_never_stored_as_a_paper(instance, arxiv):
    sync_papers(instance, ())
    arxiv.faults += [None, *[Reply(body=error_feed("internal failure"))] * 5]
    with pytest.raises(SourceError, match="internal failure"):
        sync_papers(instance, {OLD.arxiv_id})
    assert stored(instance) == PAPERS
