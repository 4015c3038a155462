import httpx
import pytest
from sqlalchemy import event

from tests.support.live_site import visiting
from tests.support.programs import running
from tests.support.world import with_settings
from uptake.web.protocol.rate_limit import Allowance

on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
ONE, OTHER = ({"X-Forwarded-For": address} for address in ("192.0.2.1", "192.0.2.2"))


@on_sqlite
def test_a_client_past_the_limit_is_refused_without_a_query_and_no_other_is(engine):
    statements = []
    with visiting(engine, rate_limit=2) as site:
        allowed = [site.get("/api/v1/methods", headers=ONE).status_code for _ in range(2)]
        event.listen(engine, "before_cursor_execute", lambda *call: statements.append(call))
        refused, page = (site.get(path, headers=ONE) for path in ("/api/v1/methods", "/"))
        assert (allowed, refused.status_code, statements) == ([200, 200], 429, [])
        assert site.get("/healthz-x", headers=ONE).status_code == 429
        others = [site.get(path, headers=ONE) for path in ("/healthz", "/static/base.css")]
        others += [site.get("/", headers=OTHER), *(site.get("/") for _ in range(3))]

    assert refused.json()["type"].endswith("#too-many-requests")
    assert 0 < int(refused.headers["Retry-After"]) <= 60
    assert (page.status_code, "2 requests a minute" in page.text) == (429, True)
    assert "Content-Security-Policy" in page.headers
    assert {each.status_code for each in others} == {200}


@on_sqlite
@pytest.mark.parametrize(("limit", "second"), [(1, 429), (0, 200)])
def test_serve_takes_the_limit_from_its_settings(instance, limit, second):
    limited = with_settings(instance, rate_limit=limit)
    with running(limited, "serve", "--no-sync", "--port", "0") as server:
        answers = [httpx.get(f"{server.address}/docs", headers=ONE) for _ in range(2)]
    assert [each.status_code for each in answers] == [200, second]


def test_the_allowance_returns_with_the_next_minute():
    allowance = Allowance(1, iter([0, 10.5, 59.9, 60, 61]).__next__)
    assert [allowance.seconds_to_wait("192.0.2.1") for _ in range(5)] == [0, 50, 1, 0, 59]


@pytest.mark.parametrize(
    ("first", "second", "are_one"),
    [
        ("2001:db8::1", "2001:db8::2", True),
        ("2001:db8::1", "2001:db8:0:1::1", False),
        ("192.0.2.1", "::ffff:192.0.2.1", True),
        ("::ffff:192.0.2.1", "::ffff:192.0.2.2", False),
        ("::1", "::1", False),
        ("::ffff:127.0.0.1", "127.0.0.1", False),
    ],
)
def test_which_addresses_are_one_client(first, second, are_one):
    allowance = Allowance(1, lambda: 0)
    assert [bool(allowance.seconds_to_wait(each)) for each in (first, second)] == [False, are_one]
