import threading
import time
from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import event

from tests.support.sample_audit import add_pool
from tests.support.sample_findings import add_sample
from tests.support.sample_record import add_record
from uptake.queries.snapshot import Reader
from uptake.web.registry import ROUTERS

# Once the first request has filled what is remembered per analysis.
QUERIES = {
    "/": 1,
    "/?framework=verl@0.6.1": 1,
    "/methods/gspo": 1,
    "/methods/river": 1,
    "/methods/dapo": 1,
    "/methods/gspo?framework=verl@0.6.1": 1,
    "/papers/2507.18071": 4,
    "/frameworks": 1,
    "/frameworks/verl": 1,
    "/frameworks/verl/options": 1,
    "/failures": 1,
    "/failures/entropy_collapse": 1,
    "/compare?from=verl&to=trl": 1,
    "/search?q=gspo": 6,
    "/search?q=policy": 14,
    "/explain": 1,
    "/scan": 1,
    "/audit": 1,
    "/audit/papers?group=funnel.general.papers": 2,
    "/audit/funnel.light.svg": 1,
    "/api/v1/cohorts?window_days=90": 1,
    "/changes": 1,
    "/feed.atom": 1,
    "/methods/gspo/feed.atom": 4,
    "/frameworks/verl/feed.atom": 1,
    "/failures/entropy_collapse/feed.atom": 1,
    "/methods/gspo/badge.svg": 1,
    "/review": 4,
    "/objectives": 1,
    "/status": 3,
    "/metrics": 3,
    "/healthz": 1,
    "/docs": 0,
    "/sitemap.xml": 1,
    "/robots.txt": 0,
}


def test_query_counts_are_pinned(sample_site, engine):
    add_pool(engine)
    add_record(engine)
    statements, counts = [], {}
    event.listen(engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    for path in QUERIES:
        assert sample_site.get(path).status_code == 200, path
        statements.clear()
        sample_site.get(f"{path}{'&' if '?' in path else '?'}unseen=1")
        # PostgreSQL is also asked about the workers.
        counts[path] = sum("procrastinate" not in each for each in statements)
    assert counts == QUERIES


def test_every_page_has_a_pinned_count():
    paths = [path.partition("?")[0] for path in QUERIES]
    routes = [route for router in ROUTERS for route in router.routes if "GET" in route.methods]
    pages = [route for route in routes if not route.path.startswith("/api/")]
    assert len(pages) > 20
    assert [page.path for page in pages if not any(map(page.path_regex.match, paths))] == []


def test_requests_that_come_together_share_one_load(engine):
    add_sample(engine)
    reader, together, loads = Reader(engine), threading.Barrier(4), []

    def load(_snapshot):
        loads.append(1)
        time.sleep(0.05)
        return "loaded"

    def request(_number):
        with reader.open() as snapshot:
            together.wait()
            return snapshot.remember(load)

    with reader.open(), ThreadPoolExecutor(4) as pool:
        assert set(pool.map(request, range(4))) == {"loaded"}
    assert loads == [1]
