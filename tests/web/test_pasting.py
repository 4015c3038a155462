import socket

import pytest

from tests.support.sample_findings import LOSS_MODE

MARKUP = "</textarea><script>alert(1)</script>"


def test_the_api_answers_for_the_body(sample_site):
    path = "/api/v1/explain?framework=verl@0.6.1&to=trl"
    answer = sample_site.post(path, content=f"run {LOSS_MODE}=gspo").json()
    assert answer["to"]["kept"][0]["settings"][0]["text"] == "importance_sampling_level=sequence"
    assert sample_site.post(path, content=b"\xff\xfe").status_code == 422
    assert sample_site.post("/api/v1/explain?framework=no", content="a.b=1").status_code == 404
    posted = sample_site.post("/api/v1/scan", content="On RiVER".ljust(1_000_000)).json()
    assert posted["matches"][0]["method"] == "river"
    assert posted == sample_site.get("/api/v1/scan?text=On+RiVER").json()


def test_a_form_keeps_the_text_as_text_even_after_a_mistake(sample_site):
    text = f'run a.clip="$({MARKUP})" {LOSS_MODE}=gspo'
    for path in ("/explain", "/scan"):
        for version, status in (("0.6.1", 200), ("9", 422)):
            page = sample_site.post(
                path, data={"text": text, "framework": "verl", "version": version}
            )
            assert page.status_code == status
            assert "<script>alert" not in page.text
            assert f"{LOSS_MODE}=gspo</textarea>" in page.text
        assert "Nearest: v0.7.1, v0.8.0" in page.text


def test_a_form_is_measured_before_its_encoding(sample_site):
    text = "GSPO " + "é" * 499_000
    assert sample_site.post("/scan", data={"text": text}).status_code == 200
    assert sample_site.post("/scan", data={"text": text + "é" * 1000}).status_code == 413


@pytest.mark.parametrize("path", ["/api/v1/scan", "/api/v1/explain?framework=verl", "/explain"])
def test_too_much_is_refused_before_the_body_ends(visitor, path):
    chunk = b"186a0\r\n" + b"a" * 100_000 + b"\r\n"
    starts = [
        b"Content-Length: 9000000\r\n\r\n",
        b"Transfer-Encoding: chunked\r\n\r\n" + chunk * 11,
    ]
    for start in starts:
        with socket.create_connection((visitor.base_url.host, visitor.base_url.port), 20) as peer:
            peer.sendall(f"POST {path} HTTP/1.1\r\nHost: test\r\n".encode() + start)
            assert peer.recv(100).startswith(b"HTTP/1.1 413")
