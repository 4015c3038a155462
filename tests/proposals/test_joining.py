import pytest

from tests.support.sample_findings import VERL, day
from tests.support.sample_record import head, moment, thread
from uptake.domain.pulls import JudgedPull
from uptake.proposals.joining import join_proposals


def joined(threads=(), heads=()):
    pulls = [JudgedPull(**row) for row in heads]
    synced, as_of = {VERL: moment("2026-08-25")}, {VERL: day("2026-08-20")}
    return [found.proposal for found in join_proposals(threads, pulls, (), synced, as_of)]


def test_a_thread_and_its_head_are_one_proposal_with_the_threads_outcome():
    [proposal] = joined([thread(1, "declined", "river")], [head(1, "river")])
    assert (proposal.outcome, proposal.asks, proposal.code.additions) == ("declined", True, 88)


def test_git_alone_tells_neither_state_nor_outcome():
    [proposal] = joined(heads=[head(1, "river")])
    assert (proposal.state, proposal.outcome, proposal.decided) == ("unknown", "unknown", None)


@pytest.mark.parametrize(
    ("outcome", "ended", "decision"),
    [
        ("open_answered", None, "answered"),
        ("closed_other", None, "closed"),
        ("unknown", "2026-07-09", "closed"),
        ("stale_closed", None, "closed as stale"),
        ("declined", None, "declined"),
    ],
)
def test_the_decision_is_said_without_our_doubts(outcome, ended, decision):
    [proposal] = joined([thread(1, outcome, "river", ended=ended)])
    assert proposal.decision == decision
