import datetime as dt
import random
from dataclasses import replace

import pytest
from sqlalchemy import delete, select

from uptake.domain.findings import Method
from uptake.domain.frameworks import Framework
from uptake.domain.threads import Channel, Comment, Thread
from uptake.domain.vocabulary import Origin, Subject
from uptake.pipeline.analysing.threads import judge_threads, proposals_after
from uptake.store.facts import threads
from uptake.store.findings.threads import load_findings, save_judged
from uptake.store.operating.source_states import save_cursor
from uptake.store.tables import threads as tables
from uptake.threads.judge import ThreadJudge

NAME = "acme/rl"
FRAMEWORK = Framework(NAME, "rl", "RL")
METHODS = [Method(name.lower(), name, Origin.CATALOG, Subject.RL) for name in ("GSPO", "SAPO")]
TITLES = ("Add GSPO", "SAPO's loss is wrong", "Training crashes", "Hello", "Support SAPO")
WORDS = ("We won't add this.", "Fixed in #2", "+1", "Then my reward drops to zero.")
FINDINGS = (
    *(tables.ThreadFindingRow, tables.ThreadMethodRow, tables.ThreadFailureRow),
    *(tables.ThreadBugRow, tables.FixLinkRow),
)


def at(hour):
    return dt.datetime(2026, 1, 1, tzinfo=dt.UTC) + dt.timedelta(hours=hour)


def post(number, title, hour=0, **rest):
    return Thread(NAME, number, number % 2 == 0, title, "", at(0), at(hour), "opener", **rest)


def comment(number, body, hour=0, author="keeper"):
    return Comment(NAME, Channel.CONVERSATION, hour, number, body, at(hour), at(hour), author)


def judged(connection, methods=METHODS, merged=(), frameworks=(FRAMEWORK,)):
    return judge_threads(connection, ThreadJudge(methods, [], [], frameworks), {NAME: merged})


def analyse(connection, **inputs):
    parts = judged(connection, **inputs)
    proposals = proposals_after(connection, parts)
    save_judged(connection, parts)
    assert proposals == load_findings(connection, kind="proposal")
    return [sorted(map(repr, connection.execute(select(model)))) for model in FINDINGS]


@pytest.fixture
def connection(engine):
    with engine.begin() as connection:
        threads.save(connection, NAME, [post(n, title) for n, title in enumerate(TITLES, 1)])
        analyse(connection)
        yield connection


@pytest.mark.both_databases
def test_after_any_change_the_findings_are_those_of_a_full_run(connection):
    chance, merged = random.Random(0), set()
    for hour in range(1, 80):
        number, roll = chance.randint(1, 6), chance.random()
        if roll < 0.35:
            author = chance.choice(["keeper", "opener"])
            threads.save(connection, NAME, [comment(number, chance.choice(WORDS), hour, author)])
        elif roll < 0.7:
            thread = post(number, chance.choice(TITLES), hour, is_open=chance.random() < 0.5)
            merge = {"merged_at": at(hour), "closed_by": "keeper"} if roll < 0.38 else {}
            body = chance.choice(["", "Fixes #3"])
            threads.save(connection, NAME, [replace(thread, body=body, **merge)])
        elif roll < 0.8:
            merged ^= {number}
        elif roll < 0.95:
            save_cursor(connection, "threads", {"complete_through": at(hour).isoformat()}, NAME)
        else:
            connection.execute(
                tables.ThreadRow.__table__.update().filter_by(number=number).values(listed_at=at(0))
            )
            threads.forget(connection, NAME, unlisted_since=at(1))
        in_part = analyse(connection, merged=merged)
        connection.execute(delete(tables.ThreadBasisRow))
        assert in_part == analyse(connection, merged=merged), hour


def test_a_new_comment_has_only_its_thread_judged_and_no_post_read(connection):
    threads.save(connection, NAME, [post(1, TITLES[0], hour=1), comment(1, "Welcome.", hour=1)])
    judge = ThreadJudge(METHODS, [], [], [FRAMEWORK])
    [part] = judge_threads(connection, judge, {})
    assert (part.numbers, part.findings[0].outcome) == ({1}, "open_answered")
    assert "_finder" not in vars(judge)
    save_judged(connection, [part])
    assert judged(connection)[0].numbers == set()


def test_what_a_sync_writes_during_an_analysis_awaits_the_next(connection):
    threads.save(connection, NAME, [comment(1, "One.", hour=1)])
    parts = judged(connection)
    threads.save(connection, NAME, [comment(1, "Two.", hour=2)])
    save_judged(connection, parts)
    assert judged(connection)[0].numbers == {1}


def test_all_are_judged_again_by_other_methods_and_dropped_with_their_framework(connection):
    analyse(connection, methods=METHODS[:1])
    assert {slug for found in load_findings(connection) for slug in found.methods} == {"gspo"}
    assert not any(analyse(connection, frameworks=()))
