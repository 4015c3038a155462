from sqlalchemy import insert, update

from tests.support.sample_findings import AREAL, TRL, VERL, day
from tests.support.sample_record import COMMENT, add_record, head, moment, set_proposals, thread
from uptake.domain.threads import Thread
from uptake.domain.vocabulary import ThreadKind
from uptake.queries.framework.detail import framework_detail
from uptake.queries.framework.targets import find_target, find_targets
from uptake.queries.method.detail import method_detail
from uptake.queries.method.matrix import MethodFilter, list_methods
from uptake.store.facts import threads
from uptake.store.tables.findings import CorrectionRow, MethodRow

NO = thread(1, "declined", "river")
# Threads, heads, and the status and words that they give RiVER in verl.
CASES = [
    ([thread(1, "open_unanswered", "river")], [], "proposed", "no answer for 55 days"),
    ([thread(1, "open_answered", "river")], [], "proposed", "not by a known maintainer"),
    (
        [thread(1, "open_answered", "river", maintainer_answered=True)],
        [],
        "proposed",
        "answered by",
    ),
    ([NO], [], "declined", "#1 was declined"),
    ([thread(1, "stale_closed", "river")], [], "absent", "closed as stale"),
    ([thread(1, "closed_other", "river")], [], "absent", "no refusal"),
    ([thread(1, "withdrawn", "river")], [], "absent", "withdrawn"),
    ([thread(1, "redirected", "river")], [], "absent", "another repository"),
    ([thread(1, "unknown", "river")], [], "proposed", "not judged its comments"),
    ([thread(1, "unknown", "river", ended="2026-07-09")], [], "absent", "not judged why"),
    ([thread(1, "merged", "river")], [], "unknown", "was merged, but we found no"),
    ([NO, thread(2, "open_answered", "river", opened="2026-06-25")], [], "proposed", "#2 is open"),
    ([NO, thread(2, "stale_closed", "river", ended="2026-08-01")], [], "declined", "#1"),
    ([thread(1, "declined", "tis", mentions=("river",))], [], "absent", "We looked"),
    ([thread(1, "declined", "river", kind=ThreadKind.OTHER)], [], "absent", "We looked"),
    ([], [head(2, "river")], "proposed", "#2 is unmerged code, which may be open or closed"),
    (
        [],
        [head(2, "river", updated="2026-04-01")],
        "absent",
        "idle for 4 months, and may be closed",
    ),
    ([], [head(2, "river", updated="2026-04-01"), head(3, "river")], "proposed", "#3"),
    (
        [thread(2, "open_answered", "river")],
        [head(2, "river", updated="2026-04-01")],
        "proposed",
        "",
    ),
    ([NO], [head(1, "river")], "declined", "#1 was declined"),
    ([NO], [head(2, "river")], "declined", "#1 was declined"),
    ([NO], [head(2, "river", updated="2026-08-01")], "proposed", "#2 is unmerged code"),
    ([thread(2, "declined", "tis")], [head(2, "river")], "absent", "#2 was declined"),
]


def detail(reader, slug, framework=None):
    with reader.open() as snapshot:
        return method_detail(snapshot, slug, find_targets(snapshot, framework))


def test_what_each_outcome_makes_of_the_status(support, engine):
    for found, heads, status, words in CASES:
        set_proposals(engine, found, heads)
        answer = support("RiVER", "verl")
        assert (answer.status, words) == (status, words)
        assert words in answer.note


def test_a_head_is_unknown_until_github_lists_it(support, engine):
    set_proposals(engine, heads=[head(2, "river")], synced=())
    [proposal] = support("RiVER", "verl").proposals
    assert (proposal.number, proposal.outcome, proposal.state) == (2, "unknown", "unknown")
    assert proposal.code.note == (
        "3 files, +88 −7. Last commit on 2026-07-05, 46 days before our copy. "
        "It has conflicts in 1 file as of 2026-08-20."
    )
    at = moment("2026-07-03")
    with engine.begin() as connection:
        closed = Thread(VERL, 2, True, "WIP", "", at, at, is_open=False, closed_at=at)
        threads.save(connection, VERL, [closed])
    set_proposals(engine, heads=[head(2, "river")])
    answer = support("RiVER", "verl")
    assert (answer.status, answer.proposals[0].title) == ("absent", "WIP")


def test_a_proposal_does_not_hide_what_the_code_says(support, engine):
    slugs = ("river", "gspo", "cispo")
    found = [thread(1, "open_answered", *slugs, framework=name) for name in (VERL, TRL, AREAL)]
    set_proposals(engine, found)
    assert support("GSPO", "verl").status == "available"
    assert support("RiVER", "areal").status == "unknown"
    assert support("CISPO", "trl").status == "proposed"
    in_release = support("RiVER", "verl@0.8.0")
    assert (in_release.status, len(in_release.proposals)) == ("absent", 1)


def test_a_merge_casts_no_doubt_on_an_earlier_release_or_a_correction(support, engine):
    with engine.begin() as connection:
        reason = {"reason": "It is another loss.", "link": "https://example.org/2"}
        connection.execute(insert(CorrectionRow).values(method="river", framework=VERL, **reason))
    set_proposals(engine, [thread(1, "merged", "river", "twin", ended="2025-11-15")])
    assert support("RiVER", "verl").status == "absent"
    assert support("2601.00001", "verl@0.7.1").status == "absent"
    assert support("2601.00001", "verl@0.8.0").status == "unknown"


def test_silence_is_claimed_only_of_threads_that_were_read(sample_reader, engine):
    assert detail(sample_reader, "river").standing == (
        "The threads of 4 frameworks are not synced yet."
    )
    set_proposals(engine, [thread(1, "open_answered", framework=TRL, mentions=("river",))])
    assert detail(sample_reader, "river").standing == (
        "It is only named, in 1 thread of TRL; no thread's title or opening post mentions it in "
        "verl; the threads of AReaL and Fresh are not synced yet."
    )
    set_proposals(engine, on="2026-06-01")
    assert {each.attention for each in detail(sample_reader, "river").discussions} == {"not_synced"}


def test_no_days_are_counted_before_a_sync_has_finished(support, engine):
    set_proposals(engine, [thread(1, "open_unanswered", "river")], synced=())
    [proposal] = support("RiVER", "verl").proposals
    assert (proposal.days_unanswered, proposal.note) == (None, "open with no answer")


def test_one_timeline_and_one_sentence(sample_reader, engine):
    add_record(engine)
    for spec in ("verl", "verl@0.8.0"):
        assert [(str(e.date), e.kind) for e in detail(sample_reader, "gspo", spec).timeline] == [
            ("2025-07-24", "paper"),
            ("2025-07-25", "request"),
            ("2025-07-26", "pull_request"),
            ("2025-07-30", "landing"),
            ("2025-07-31", "outcome"),
            ("2025-08-01", "release"),
            ("2025-12-01", "fix"),
        ]
    assert detail(sample_reader, "old-loss").timeline[-1].kind == "removal"
    assert detail(sample_reader, "tis").timeline[-1].url == COMMENT
    assert detail(sample_reader, "tis").standing == (
        "It landed in verl on 2025-07-30, 59 days after it was published; "
        "in AReaL, #31 is unmerged code, which may be open or closed; it was also proposed to TRL."
    )


def test_the_table_finds_proposed_methods_that_no_framework_has(sample_reader, engine):
    add_record(engine)
    with sample_reader.open() as snapshot:
        found = list_methods(snapshot, MethodFilter(status="proposed", framework="verl"))
    assert [each.slug for each in found.items] == ["twin-2602.00002"]


def test_a_frameworks_record(sample_reader, engine):
    add_record(engine)
    with sample_reader.open() as snapshot:
        verl, areal = (
            framework_detail(snapshot, find_target(snapshot, x)) for x in ("verl", "areal")
        )
    assert verl.record.methods_taken == 6
    assert set(verl.record.outcomes.values()) == {1}
    assert (verl.record.judged_proposals, verl.record.share_unanswered) == (4, 0.25)
    assert (areal.record.outcomes, areal.record.share_unanswered) == ({"unknown": 1}, None)
    assert areal.rules is None


def test_days_to_land_leave_out_methods_older_than_the_framework(sample_reader, engine):
    with engine.begin() as connection:
        for slug, published in {"cispo": "2025-09-10", "tis": "2025-07-30"}.items():
            change = update(MethodRow).filter_by(slug=slug).values(published=day(published))
            connection.execute(change)
    with sample_reader.open() as snapshot:
        record = framework_detail(snapshot, find_target(snapshot, "verl")).record
    assert (record.timed_methods, record.median_days_to_land) == (2, 5)
