import sys
import time
from contextlib import ExitStack, closing
from itertools import pairwise
from subprocess import PIPE, Popen

import pytest
from sqlalchemy import update

from tests.support import arxiv_asker
from tests.support.fake_arxiv import FakeArxiv, Reply
from tests.support.programs import environment_of
from uptake.pipeline.operating.pacing import SharedPause, SharedTurns
from uptake.sources.arxiv.client import ArxivClient, RequestPolicy
from uptake.sources.pauses import Paused
from uptake.store.operating.request_turns import free_turn, try_take_turn
from uptake.store.tables.papers import RequestTurnRow


def test_processes_that_share_only_the_database_wait_for_each_other(instance):
    reply_takes, requests = 0.05, 3 * arxiv_asker.REQUESTS
    with FakeArxiv() as arxiv, ExitStack() as stack:
        arxiv.faults += [Reply(delay=reply_takes)] * requests
        command, env = (
            [sys.executable, arxiv_asker.__file__],
            environment_of(arxiv.attach(instance)),
        )
        askers = [
            stack.enter_context(Popen(command, env=env, stdin=PIPE, stdout=PIPE)) for _ in range(3)
        ]
        for asker in askers:
            stack.callback(asker.kill)
        # They start together, or the time that imports take would space them out.
        assert [asker.stdout.readline() for asker in askers] == [b"Ready\n"] * 3
        for asker in askers:
            asker.stdin.close()
        assert [asker.wait(90) for asker in askers] == [0] * 3
    gaps = [later.at - earlier.at for earlier, later in pairwise(arxiv.requests)]
    # SQLite's clock counts in milliseconds.
    assert len(gaps) == requests - 1 and min(gaps) > arxiv_asker.DELAY + reply_takes - 0.005


def test_a_pause_that_begins_while_a_client_waits_for_its_turn_stops_it(engine):
    class Overtaken(SharedTurns):
        def take(self, at_most):
            pause.begin(3600)
            super().take(at_most)

    with FakeArxiv() as arxiv:
        pause = SharedPause(engine, "arXiv", arxiv.url)
        client = ArxivClient(arxiv.url, Overtaken(engine, "arXiv"), pause, RequestPolicy())
        with closing(client), pytest.raises(Paused):
            client.get(client.oai_url, {}, bytes)
    assert arxiv.requests == []


def test_a_turn_that_is_far_off_is_not_waited_for(engine):
    with engine.begin() as connection:
        free_turn(connection, "arXiv", 3600)
    with pytest.raises(Paused, match="arXiv is not asked again until"):
        SharedTurns(engine, "arXiv").take(at_most=1)


def test_a_turn_that_is_never_given_back_lapses(engine):
    started = time.monotonic()
    SharedTurns(engine, "arXiv").take(at_most=0.2)
    SharedTurns(engine, "arXiv").take(at_most=0.2)
    assert time.monotonic() - started > 0.195


def test_services_do_not_wait_for_each_other(engine):
    with engine.begin() as connection:
        waits = [try_take_turn(connection, name, 60) for name in ("one", "other", "one")]
    assert waits[:2] == [0, 0] and 50 < waits[2] <= 60.01


def test_a_clock_set_back_does_not_block_for_good(engine):
    pause = SharedPause(engine, "arXiv", None)
    pause.begin(60)
    with engine.begin() as connection:
        try_take_turn(connection, "arXiv", 60)
        connection.execute(update(RequestTurnRow).values(free_at=time.time() + 365 * 86400))
        assert try_take_turn(connection, "arXiv", 60) == 0
    assert pause.ends_at() is None
