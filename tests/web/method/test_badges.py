import pytest
from lxml import etree, html


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("gspo/badge.svg", ["GSPO", "available in 3 frameworks"]),
        ("cispo/badge.svg", ["CISPO", "available in verl"]),
        ("cispo/badge.svg?framework=verl@0.6.1", ["CISPO", "not found in verl v0.6.1"]),
        ("dynamic-sampling/badge.svg", ["Dynamic sampling", "unreleased in verl"]),
        ("old-loss/badge.svg", ["Old loss", "removed from verl"]),
        # One copy is older than the paper, and one framework has not been read.
        ("river/badge.svg", ["RiVER", "not found in verl and TRL"]),
        ("gspo/badge.svg?framework=fresh", ["GSPO", "not known yet"]),
    ],
)
def test_a_badge_says_no_more_than_we_know(sample_site, path, words):
    response = sample_site.get(f"/methods/{path}")
    assert response.headers["content-type"].startswith("image/svg+xml")
    assert [each.text for each in etree.fromstring(response.content).iter("{*}text")] == words


def test_the_method_page_offers_the_badge_as_markdown_and_its_feed(sample_site):
    page = html.fromstring(sample_site.get("/methods/gspo").text)
    method = f"{sample_site.base_url}/methods/gspo"
    assert f"]({method}/badge.svg)]({method})" in page.text_content()
    assert "/methods/gspo/feed.atom" in page.xpath("//link[@rel='alternate']/@href")
    badge = etree.fromstring(sample_site.get("/methods/gspo/badge.svg").content)
    assert badge.findtext("{*}title").endswith("As of 2026-04-01 to 2026-08-21.")
    assert sample_site.get("/methods/none/badge.svg").status_code == 404
