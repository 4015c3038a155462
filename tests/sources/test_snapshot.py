import datetime as dt
import gzip
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.papers import make_paper, snapshot_line
from uptake.domain.errors import InputError
from uptake.sources.paper_fields import read_id
from uptake.sources.snapshot import MAX_LINE_BYTES, BadLine, read_snapshot

PAPER = make_paper()
LINE = snapshot_line(PAPER).encode()


def read(folder, content):
    path = folder / "papers.json"
    path.write_bytes(content)
    return list(read_snapshot(path))


@pytest.mark.parametrize(
    "content", [LINE, b"\xef\xbb\xbf" + LINE + b"\r\n\r\n", gzip.compress(LINE + b"\n")]
)
def test_reads_plain_and_gzip_whatever_the_name(tmp_path, content):
    assert read(tmp_path, content) == [PAPER]


def test_dates_by_version_1_in_utc_and_tidies_text(tmp_path):
    versions = [
        {"version": "v2", "created": "Mon, 1 Sep 2025 10:00:00 GMT"},
        {"version": "v1", "created": "Mon, 30 Jun 2025 22:00:00 -0400"},
    ]
    line = snapshot_line(PAPER, id="2507.00001v2", title=" A\n  Pa\0per\ud800", versions=versions)
    assert read(tmp_path, line.encode()) == [PAPER]
    assert PAPER.submitted == dt.date(2025, 7, 1)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (b"{oops", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b"[1]", "not a JSON object"),
        (b'{"id": "\xff"}', "not UTF-8"),
        (snapshot_line(PAPER, id="abc").encode(), "not an arXiv id"),
        (snapshot_line(PAPER, title=None).encode(), "no title"),
        (snapshot_line(PAPER, abstract={}).encode(), "abstract is not text"),
        (snapshot_line(PAPER, versions=[]).encode(), "no date"),
        (
            snapshot_line(PAPER, versions=[{"version": "v1", "created": "1/2/25"}]).encode(),
            "1/2/25",
        ),
        (b"x" * (2 * MAX_LINE_BYTES + 5), "over 2 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_numbered_and_the_rest_kept(tmp_path, line, reason):
    first, bad, last = read(tmp_path, b"\n".join([LINE, b"", line, LINE]))
    assert first == last == PAPER
    assert bad.number == 3 and reason in bad.reason


def test_a_cut_off_gzip_file_keeps_what_came_before(tmp_path):
    lines = [snapshot_line(make_paper(f"2507.{number:05}")) for number in range(2000)]
    content = gzip.compress("\n".join(lines).encode())
    *papers, bad = read(tmp_path, content[: len(content) // 2])
    assert len(papers) > 500 and bad.number == len(papers) + 1 and "cut off" in bad.reason


def test_refuses_a_missing_file_and_a_zip_archive(tmp_path):
    with pytest.raises(InputError, match="Cannot read"):
        list(read_snapshot(tmp_path / "missing"))
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("papers.json", LINE)
    with pytest.raises(InputError, match="unpack it"):
        list(read_snapshot(tmp_path / "a.zip"))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2501.001", "2501.00100"),
        ("704.001", "0704.0010"),
        ("2501,0003", "2501.00030"),
        ("1412.698", "1412.6980"),
    ],
)
def test_restores_an_id_that_was_saved_as_a_number(written, meant):
    assert read_id(written) == meant


@given(st.binary(max_size=50))
def test_noise_costs_only_its_own_lines(tmp_path_factory, noise):
    first, *bad, last = read(tmp_path_factory.mktemp("noise"), b"\n".join([LINE, noise, LINE]))
    assert first == last == PAPER and all(isinstance(item, BadLine) for item in bad)
