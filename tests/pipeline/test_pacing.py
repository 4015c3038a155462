import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import pairwise

from sqlalchemy import update

from tests.support.fake_arxiv import FakeArxiv, Reply
from uptake.pipeline.pacing import SharedTurns
from uptake.sources.arxiv.client import ArxivClient, Manners
from uptake.store.database import connect
from uptake.store.request_turns import try_take_turn
from uptake.store.tables.papers import RequestTurnRow


def test_clients_that_share_only_the_database_wait_for_each_other(database_url, engine):
    def ask_twice(url):
        own_engine = connect(database_url)
        turns = SharedTurns(own_engine, "arXiv")
        with closing(ArxivClient(url, turns, Manners(delay=0.1))) as client:
            for _ in range(2):
                client.get(client.oai_url, {}, bytes)
        own_engine.dispose()

    with FakeArxiv() as arxiv, ThreadPoolExecutor(3) as pool:
        arxiv.faults += [Reply(delay=0.05)] * 6
        list(pool.map(ask_twice, [arxiv.url] * 3))
    gaps = [later.at - earlier.at for earlier, later in pairwise(arxiv.requests)]
    assert len(gaps) == 5 and min(gaps) > 0.145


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
    with engine.begin() as connection:
        try_take_turn(connection, "arXiv", 60)
        connection.execute(update(RequestTurnRow).values(free_at=time.time() + 365 * 86400))
        assert try_take_turn(connection, "arXiv", 60) == 0
