import dataclasses
import datetime as dt
import logging
import traceback

import pytest
from pydantic import SecretStr
from sqlalchemy import select

from tests.support.fake_github import FakeGitHub, stamp
from tests.support.pauses import let_pass
from uptake.domain.errors import SourceError
from uptake.domain.findings import Method
from uptake.domain.frameworks import Framework
from uptake.domain.vocabulary import Origin, Subject
from uptake.pipeline.analysing.threads import judge_threads
from uptake.pipeline.threads import lists, singles
from uptake.pipeline.threads.sync import sync_threads
from uptake.store.facts import threads
from uptake.store.findings.threads import load_findings, save_judged
from uptake.store.operating import source_states
from uptake.store.rows import as_row
from uptake.store.tables.sources import SourceStateRow
from uptake.store.tables.threads import CommentRow, ThreadFailureRow, ThreadMethodRow, ThreadRow
from uptake.threads.judge import ThreadJudge

NAME = "acme/rl"
METHODS = [
    Method("gspo", "GSPO", Origin.CATALOG, Subject.RL, arxiv_id="2507.18071"),
    Method("grpo", "GRPO", Origin.CATALOG, Subject.RL, arxiv_id="2402.03300"),
]


@pytest.fixture
def github():
    with FakeGitHub(token="ghp_secret") as fake:
        yield fake


@pytest.fixture
def repository(github):
    return github.repository(NAME)


@pytest.fixture
def sync(instance, github):
    """Runs a sync and gives its requests."""

    def run(token="ghp_secret"):
        changes = {"github_url": github.url, "github_token": token and SecretStr(token)}
        before = len(github.requests)
        settings = instance.settings.model_copy(update=changes)
        if failures := sync_threads(dataclasses.replace(instance, settings=settings), [NAME]):
            raise SourceError(failures[0].message)
        return github.requests[before:]

    return run


def rows(engine, model):
    with engine.connect() as connection:
        return connection.execute(select(model)).all()


def revision(engine):
    with engine.connect() as connection:
        return threads.threads_revision(connection)


def judged(engine, merged=()):
    with engine.begin() as connection:
        judge = ThreadJudge(METHODS, [], [], [Framework(NAME, "rl", "RL")])
        save_judged(connection, judge_threads(connection, judge, {NAME: merged}))
        return {found.number: as_row(found) for found in load_findings(connection)}


def fill(repository, count, per_second=1):
    for number in range(1, count + 1):
        at = number // per_second * 30
        repository.thread(number, f"Thread {number}", at=at, pull=number % 2 == 0)
        repository.comment(number, "A reply", at=at)


@pytest.mark.parametrize("per_second", [1, 20, 60, 1000])
def test_backfill_and_polls_keep_to_their_budgets(engine, repository, sync, per_second):
    fill(repository, 650, per_second)
    # Beside the pages: the repository, the open threads, and the empty list of review comments.
    assert len(sync()) - 9 <= 1.5 * 1300 / 100
    assert len(rows(engine, ThreadRow)) == len(rows(engine, CommentRow)) == 650
    before = revision(engine)
    assert len(sync()) == 4
    assert [request.status for request in sync()] == [200, 304, 304, 304]
    assert revision(engine) == before


@pytest.mark.both_databases
def test_a_poll_finds_edits_and_items_that_were_listed_late(engine, repository, sync):
    fill(repository, 30)
    sync(), sync()
    before = revision(engine)
    repository.thread(31, "Late", at=800)
    repository.comments[0].update(body="Edited", updated_at=stamp(1000))
    sync()
    assert "Late" in {row.title for row in rows(engine, ThreadRow)}
    assert "Edited" in {row.body for row in rows(engine, CommentRow)}
    assert revision(engine) != before


def test_an_edit_during_the_walk_skips_nothing(engine, github, repository, sync):
    fill(repository, 250)
    github.before[8] = lambda: repository.comments[3].update(updated_at=stamp(99_999))
    assert sync()[8].path.endswith("/issues/comments")
    assert len(rows(engine, CommentRow)) == 250


def test_comments_are_read_past_the_cap_and_through_502s(engine, github, repository, sync):
    fill(repository, 320)
    github.comment_cap, github.largest_page = 100, {"comments": 50}
    sync()
    assert len(rows(engine, CommentRow)) == 320


def test_a_renamed_repository_keeps_its_name_and_closed_threads(engine, repository, sync):
    fill(repository, 2)
    repository.close(1, at=500)
    repository.rename("newco/rl")
    requests = sync()
    assert [row.repository for row in rows(engine, ThreadRow)] == [NAME, NAME]
    assert {request.headers["x-github-api-version"] for request in requests} == {"2022-11-28"}


@pytest.mark.both_databases
def test_a_name_that_passes_to_another_repository_is_read_afresh(engine, github, repository, sync):
    fill(repository, 3)
    sync()
    repository.rename("acme/old")
    github.repository(NAME).thread(9, "The new one")
    sync()
    assert [row.number for row in rows(engine, ThreadRow)] == [9]


@pytest.mark.both_databases
def test_odd_values_are_stored(engine, repository, sync):
    repository.thread(1, "a\x00b\ud83d", None, author=None)
    repository.comment(1, None, at=5, author="ghost")
    repository.close(1, at=9, reason="something_new")
    sync()
    (thread,), (comment,) = rows(engine, ThreadRow), rows(engine, CommentRow)
    assert (thread.title, thread.body, thread.state_reason) == ("ab", "", "something_new")
    assert thread.author is comment.author is None


@pytest.mark.parametrize("status", [403, 429])
def test_a_spent_quota_says_how_far_it_got_and_resumes(engine, github, repository, sync, status):
    fill(repository, 250)
    repository.thread(900, "Support GSPO", at=10)
    github.remaining, github.limit_status = 3, status
    with pytest.raises(SourceError, match=r"Set GITHUB_TOKEN.* read: 0 of 1.* 200 threads"):
        sync(token=None)
    (state,) = rows(engine, SourceStateRow)
    assert state.succeeded_at is state.error is None
    assert 900 not in judged(engine)

    github.remaining = 60
    let_pass(engine, minutes=61)
    assert len(sync(token=None)) == 9
    (state,) = rows(engine, SourceStateRow)
    assert state.succeeded_at and state.error is None
    assert judged(engine)[900]["outcome"] == "open_unanswered"


def test_the_token_appears_nowhere(engine, github, repository, sync, caplog):
    fill(repository, 1)
    with caplog.at_level(logging.DEBUG):
        sync()
    github.faults[len(github.requests)] = 400, {}, {"message": "Cannot parse ghp_secret"}
    shown = ""
    for token in ("ghp_secret", "ghp_secret\nmore", "ghp_secret2"):
        with pytest.raises(SourceError) as raised:
            sync(token)
        shown += "".join(traceback.format_exception(raised.value))
        shown += repr(rows(engine, SourceStateRow))
    assert "rejected GITHUB_TOKEN" in shown and "Authorization" in caplog.text
    assert "ghp_secret" not in shown + caplog.text


@pytest.mark.parametrize("body", [b"<html>Sign in</html>", None, b"null", {}, "", [None], [{}, {}]])
def test_a_reply_of_another_shape_is_an_error(engine, github, repository, sync, body):
    github.faults[1] = 200, {}, body
    with pytest.raises(SourceError, match="GitHub's reply"):
        sync()
    assert rows(engine, SourceStateRow)[0].succeeded_at is None


@pytest.mark.parametrize("reply", [(200, {}, b"null"), (200, {}, {}), (304, {}, None)])
def test_reviews_of_another_shape_are_asked_for_again(engine, github, repository, sync, reply):
    repository.thread(1, "Add GSPO", pull=True)
    repository.review(1, "Please add a test.", at=60)
    github.faults[5] = reply
    with pytest.raises(SourceError, match="GitHub"):
        sync()
    sync()
    assert [row.body for row in rows(engine, CommentRow)] == ["Please add a test."]


def test_a_304_that_answers_no_etag_is_an_error(github, repository, sync):
    github.faults[1] = 304, {}, None
    with pytest.raises(SourceError, match="status 304"):
        sync()


def test_an_unusable_item_does_not_block_its_list(engine, repository, sync):
    fill(repository, 3)
    repository.issues[1]["labels"] = ["no object"]
    del repository.comments[2]["issue_url"]
    sync()
    assert {row.number for row in rows(engine, ThreadRow)} == {2, 3}
    assert {row.number for row in rows(engine, CommentRow)} == {1, 2}


@pytest.mark.parametrize("status", [500, 502, 504])
@pytest.mark.parametrize("route", ["issues", "comments", "reviews"])
def test_pages_that_are_too_heavy_are_halved(engine, github, repository, sync, status, route):
    fill(repository, 40, per_second=1000)
    repository.thread(41, "Add GSPO", pull=True)
    for number in range(30):
        repository.review(41, f"Review {number}", at=60)
    github.largest_page, github.too_heavy_status = {route: 20}, status
    sync()
    assert (len(rows(engine, ThreadRow)), len(rows(engine, CommentRow))) == (41, 70)


def test_a_page_that_shrinks_and_grows_mid_list_skips_nothing(engine, github, repository, sync):
    repository.thread(1, "Add GSPO", pull=True)
    for number in range(330):
        repository.review(1, f"Review {number}", at=60)
    github.faults = dict.fromkeys((6, 7, 8), (504, {}, {}))
    sizes = [request.query["per_page"] for request in sync()[9:]]
    assert sizes[:11] == ["12"] * 10 + ["24"]
    assert len(rows(engine, CommentRow)) == 330


def test_reviews_that_never_come_hold_up_nothing_else(engine, repository, sync, monkeypatch):
    for number in (1, 2):
        repository.thread(number, "Add GSPO", pull=True)
    repository.review(2, "Please add a test.", at=60)
    repository.broken_reviews = {2}
    sync()
    assert [found["outcome"] for found in judged(engine).values()] == ["open_unanswered", "unknown"]
    assert len(sync()) == 4

    repository.broken_reviews = set()
    monkeypatch.setattr(singles, "ASK_AGAIN_AFTER", dt.timedelta(0))
    sync()
    assert judged(engine)[2]["outcome"] == "open_answered"


@pytest.mark.both_databases
def test_deleted_and_transferred_issues_go_without_a_token(
    engine, github, repository, sync, monkeypatch
):
    for number in range(1, 6):
        repository.thread(number, "Please support GSPO")
    sync(token=None)
    assert len(judged(engine)) == 5
    repository.delete(1, 410)
    repository.delete(2, 404)
    repository.transfer(3, github.repository("acme/elsewhere"), 3, at=900)
    repository.close(4, at=900)
    monkeypatch.setattr(lists, "RELIST_OPEN_EVERY", dt.timedelta(0))
    sync(token=None)
    assert {row.number: row.is_open for row in rows(engine, ThreadRow)} == {4: False, 5: True}
    assert set(judged(engine)) == {4, 5}


@pytest.mark.both_databases
def test_an_issue_transferred_in_brings_its_older_comments(engine, github, repository, sync):
    former = github.repository("acme/elsewhere")
    former.thread(7, "Please support GSPO")
    former.comment(7, "We would welcome it.", at=5)
    fill(repository, 30)
    sync()
    former.transfer(7, repository, 31, at=2000)
    sync()
    assert judged(engine)[31]["outcome"] == "open_answered"
    assert len(sync()) == 4


@pytest.mark.parametrize("routes", [("pulls",), ("pulls", "issues/comments")])
def test_a_repository_without_pull_requests_is_read_to_the_end(engine, repository, sync, routes):
    repository.turned_off = routes
    for number in (1, 2):
        repository.thread(number, "Please support GSPO")
    repository.comment(1, "We would welcome it.", at=5)
    sync()
    assert rows(engine, SourceStateRow)[0].succeeded_at
    outcomes = [found["outcome"] for found in judged(engine).values()]
    assert outcomes == ["open_answered", "open_unanswered"]
    repository.comment(2, "It is planned.", at=900)
    sync()
    assert judged(engine)[2]["outcome"] == "open_answered"


@pytest.mark.parametrize("status", [302, 307])
def test_a_temporary_redirect_is_followed(engine, github, repository, sync, status):
    fill(repository, 2)
    repository.close(1, at=500)
    github.moved_for_now, github.redirect_status = NAME, status
    sync()
    assert len(rows(engine, ThreadRow)) == len(rows(engine, CommentRow)) == 2


def test_a_missing_repository_is_named(sync):
    with pytest.raises(SourceError, match=r"no such repository.*acme/rl"):
        sync()


@pytest.mark.both_databases
def test_reviews_are_read_once_and_only_for_unmerged_proposals(engine, repository, sync):
    for number, title in enumerate(["Add GSPO", "Fix GSPO", "Add GSPO again", "Faster CI"], 1):
        repository.thread(number, title, pull=True)
    repository.close(3, at=5, by="keeper", merged=True)
    review = repository.review(1, "Please add a test.", at=60, author="keeper")
    asked = [request.path for request in sync() + sync() if "reviews" in request.path]
    assert asked == [f"/repos/{NAME}/pulls/1/reviews"]
    row = judged(engine)[1]
    assert (row["outcome"], row["maintainer_answered"]) == ("open_answered", True)
    assert row["deciding_url"].endswith(f"/pull/1#pullrequestreview-{review['id']}")


@pytest.mark.parametrize(("deleted", "left"), [([2], 3), ([1, 2, 3], 4)])
@pytest.mark.both_databases
def test_a_monthly_relisting_drops_deleted_threads(engine, repository, sync, deleted, left):
    """Unless so many are gone that the list cannot be trusted."""
    fill(repository, 4)
    sync()
    for number in deleted:
        repository.delete(number)
    with engine.begin() as connection:
        cursor = source_states.load_cursor(connection, "threads", NAME)
        cursor["listed_at"] = (dt.datetime.now(dt.UTC) - dt.timedelta(days=31)).isoformat()
        source_states.save_cursor(connection, "threads", cursor, NAME)
    sync()
    assert len(rows(engine, ThreadRow)) == len(rows(engine, CommentRow)) == left
    assert len(sync()) == 4


@pytest.mark.both_databases
def test_findings_link_methods_and_failures_and_git_overrules(engine, repository, sync):
    assert judged(engine) == {}
    repository.thread(1, "Add GSPO", "It beats GRPO.", pull=True)
    repository.thread(2, "Entropy collapses with GRPO")
    repository.thread(3, "Install fails")
    sync()
    found = judged(engine, merged={1, 2})
    assert {number: (row["kind"], row["outcome"]) for number, row in found.items()} == {
        1: ("proposal", "merged"),
        2: ("failure_report", "open_unanswered"),
    }
    assert found[1]["arxiv_ids"] == ["2507.18071"]
    assert {(row.number, row.method, row.proposed) for row in rows(engine, ThreadMethodRow)} == {
        (1, "gspo", True),
        (1, "grpo", False),
        (2, "grpo", False),
    }
    assert rows(engine, ThreadFailureRow) == [("entropy_collapse", NAME, 2)]
