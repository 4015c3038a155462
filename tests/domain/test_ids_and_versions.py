import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from uptake.domain.arxiv_ids import cited_ids, parse_id
from uptake.domain.code import ReleaseTag
from uptake.domain.versions import in_version_order, stable_version

IDS = st.builds(
    "{:02}{:02}.{:05}".format, st.integers(15, 99), st.integers(1, 12), st.integers(0, 99999)
)
CITED = st.sampled_from(
    [
        "arXiv:{}v2",
        "ARXIV {}",
        "https://arxiv.org/pdf/{}v1.pdf",
        "huggingface.co/papers/{}",
        "https://www.alphaxiv.org/abs/{}?tab=x",
        "https://doi.org/10.48550/arXiv.{}",
    ]
)


@given(IDS, CITED)
def test_every_usual_spelling_gives_the_id(arxiv_id, spelling):
    written = spelling.format(arxiv_id)
    assert parse_id(f" {written} ") == arxiv_id
    assert cited_ids(f"See ({written}), and {written}.") == [arxiv_id]


def test_a_bare_number_is_an_id_only_by_itself():
    assert parse_id("quant-ph/0201082v1") == "quant-ph/0201082"
    assert parse_id("2513.00001") is None
    assert cited_ids("The loss was 2507.18071") == []


@pytest.mark.parametrize(
    ("tag", "version"),
    [
        ("v0.1", "0.1"),
        ("1.2.3.post1", "1.2.3.post1"),
        ("my_trainer-v0.2.0", "0.2.0"),
        ("v0.8.1.dev60", None),
        ("v1.0.0.rc1", None),
        ("v0.1-rc1", None),
        ("nightly", None),
    ],
)
def test_stable_versions(tag, version):
    assert stable_version(tag) == version


def test_a_backport_sorts_by_version_and_a_new_prefix_comes_last():
    tags = ["old-v0.9", "old-v0.10", "old-v0.9.1", "new-v0.1"]
    releases = [ReleaseTag(n, tag, "", dt.date(2025, 1, n + 1)) for n, tag in enumerate(tags)]
    ordered = [release.tag for release in in_version_order(releases)]
    assert ordered == ["old-v0.9", "old-v0.9.1", "old-v0.10", "new-v0.1"]
