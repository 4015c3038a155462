import datetime as dt

import pytest

from uptake.domain.threads import Channel, Comment, Thread
from uptake.threads.outcomes import outcome_of
from uptake.threads.people import Maintainers

STALE = "This issue has been automatically closed due to inactivity."
CLEANUP = "Scheduled cleanup: nothing for 6 months, so this is closed as stale."


def at(day):
    return dt.datetime(2026, 1, day, tzinfo=dt.UTC)


def verdict(said, first_merge=1, pull=False, **state):
    thread = Thread("acme/rl", 1, pull, "Add GSPO", "", at(1), at(9), "opener", **state)
    comments = [
        Comment("acme/rl", Channel.CONVERSATION, n, 1, body, at(2 + n), at(2 + n), author)
        for n, (author, body) in enumerate(said)
    ]
    return outcome_of(thread, comments, Maintainers({"keeper": at(first_merge)}))


@pytest.mark.parametrize(
    "said",
    [
        [],
        [("opener", "Any news?")],
        [("github-actions[bot]", "Thanks for opening this.")],
        [("CLAassistant", "Please sign.")],
        [("someone", CLEANUP)],
        [("keeper", "/gemini review")],
        [("someone", "+1"), ("other", "Same here, any updates on this? 🙏"), ("third", "同问")],
    ],
)
def test_a_bot_the_opener_or_a_vote_is_no_answer(said):
    assert verdict(said).outcome == "open_unanswered"


@pytest.mark.parametrize("said", [("keeper", "+1"), ("someone", "+1, and I have a branch for it")])
def test_a_maintainers_vote_or_anyones_news_is_an_answer(said):
    assert verdict([said]).outcome == "open_answered"


def test_a_remark_on_a_line_of_code_refuses_nothing():
    thread = Thread("acme/rl", 1, True, "Add GSPO", "", at(1), at(9), "opener", is_open=False)
    remark = Comment("acme/rl", Channel.INLINE, 1, 1, "We won't add this.", at(2), at(2), "keeper")
    assert outcome_of(thread, [remark], Maintainers({"keeper": at(1)})).outcome == "closed_other"


def test_a_maintainer_is_one_who_had_merged_before_answering():
    said = [("keeper", "Welcome."), ("someone", "+1")]
    assert verdict(said).maintainer_answered and verdict(said).comment.author == "keeper"
    assert not verdict(said, first_merge=20).maintainer_answered


@pytest.mark.parametrize(
    ("said", "closed_by", "outcome", "deciding"),
    [
        ([], "keeper", "closed_other", None),
        ([("keeper", "We don’t plan to support it."), ("opener", "OK")], "keeper", "declined", 0),
        ([("keeper", "暂无计划")], None, "declined", 0),
        ([("keeper", "Out of scope."), ("opener", "Closing.")], "opener", "declined", 0),
        ([("someone", "Surely out of scope.")], "keeper", "closed_other", None),
        ([("keeper", "> out of scope?\nNo, welcome.")], "keeper", "closed_other", 0),
        ([("keeper", "No plans."), ("keeper", "Added in #5.")], "keeper", "closed_other", 1),
        ([("keeper", "Please submit it to acme-recipe.")], "keeper", "redirected", 0),
        ([("opener", "I have no time, so closing.")], None, "withdrawn", 0),
        ([], "opener", "withdrawn", None),
        ([("keeper", "Use the flag.")], "opener", "closed_other", 0),
        ([("keeper", "Nice."), ("stale[bot]", STALE)], "stale[bot]", "stale_closed", 1),
        ([("someone", CLEANUP)], "someone", "stale_closed", 0),
        ([("stale[bot]", STALE), ("keeper", "Duplicate of #2")], "keeper", "closed_other", 1),
        ([("keeper", "No plans for this."), *[("someone", "Pity.")] * 5], "keeper", "declined", 0),
        ([("keeper", "No plans."), ("someone", "It was added in X.")], "keeper", "declined", 0),
        ([("keeper", "No plans."), ("keeper", "We do want it now.")], "keeper", "closed_other", 1),
        ([("keeper", "We can't take it: duplicate of #2.")], "keeper", "closed_other", 0),
        ([("keeper", "Unfortunately it is niche. Subclass it.")], "keeper", "declined", 0),
        ([("keeper", "Closing for now as inactive. We can revisit.")], "keeper", "stale_closed", 0),
        ([("keeper", "Thanks, all."), ("someone", "Why?")], "keeper", "closed_other", 0),
        ([("keeper", "Closing as stale.")], "keeper", "stale_closed", 0),
    ],
)
def test_why_a_thread_was_closed(said, closed_by, outcome, deciding):
    found = verdict(said, is_open=False, closed_at=at(9), closed_by=closed_by)
    assert (found.outcome, found.comment and found.comment.id) == (outcome, deciding)


def test_not_planned_alone_is_no_refusal():
    closed = {"is_open": False, "closed_by": "keeper", "state_reason": "not_planned"}
    assert verdict([], **closed).outcome == "closed_other"
    assert verdict([("keeper", "We may revisit it.")], **closed).outcome == "declined"
    assert verdict([], labels=("wontfix",), **closed).outcome == "declined"


def test_words_long_after_the_closing_do_not_explain_it():
    said = [("opener", "Hello"), ("opener", "Anyone?"), ("keeper", "Out of scope.")]
    assert verdict(said, is_open=False, closed_at=at(2)).outcome == "closed_other"
