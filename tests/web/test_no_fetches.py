import socket
import subprocess

from tests.support.loopback import dead_end
from tests.support.sample_audit import add_pool
from tests.web.test_query_counts import QUERIES

UNSTORED = "2501.99999"


def test_no_request_connects_anywhere_or_starts_a_program(sample_site, engine, monkeypatch):
    add_pool(engine)
    link = f"{dead_end()}/abs/{UNSTORED}"
    # Matplotlib looks for fonts once, with a program.
    assert sample_site.get("/audit/funnel.dark.svg").status_code == 200
    attempts, connect = [], socket.socket.connect

    def connect_to_the_site_only(self, address):
        if address[1] == sample_site.base_url.port:
            return connect(self, address)
        return attempts.append(address)

    monkeypatch.setattr(socket.socket, "connect", connect_to_the_site_only)
    monkeypatch.setattr(subprocess, "Popen", lambda *given, **_: attempts.append(given))
    unknown = [f"/papers/{UNSTORED}", "/frameworks/acme/untracked", f"/search?q={link}"]
    unknown += [f"/api/v1/check?q={UNSTORED}", f"/api/v1/check?q={link}"]
    answers = [sample_site.get(path) for path in (*QUERIES, *unknown)]
    config = f"defaults:\n  - {link}\nalgorithm:\n  adv_estimator: grpo\n"
    answers += [
        sample_site.post("/api/v1/scan", content=f"See {link} and arXiv:{UNSTORED}."),
        sample_site.post("/api/v1/explain?framework=verl", content=config),
    ]
    assert {each.status_code for each in answers} == {200, 404}
    assert attempts == []
