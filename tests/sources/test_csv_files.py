import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from uptake.domain.errors import InputError
from uptake.sources import csv_files
from uptake.sources.csv_files import CsvRow, read_rows


def read(folder, content):
    path = folder / "table.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_rows(path, ("arxiv_id", "kind"), ("note",))


@pytest.mark.parametrize(
    "content",
    [
        "arxiv_id,kind\n1,a\n",
        "\ufeffarxiv_id;kind\r\n1;a\r\n",
        "arxiv_id\tkind\r1\ta",
        "sep=;\nMy labels, 2026;\n\narxiv_id;kind\n;\n1;a\n\n",
        ' Kind , extra, "ArXiv ID"\n a , x, "1"\n',
        "arxiv_id,kind,note\n1,a\narxiv_id,kind,note\n",
        ",\n" * 60 + "arxiv_id,kind\n1,a,,\n",
    ],
)
def test_reads_a_table_however_it_was_saved(tmp_path, content):
    assert [row.cells for row in read(tmp_path, content)] == [
        {"arxiv_id": "1", "kind": "a", "note": ""}
    ]


def test_rows_know_the_line_on_which_they_start(tmp_path):
    rows = read(tmp_path, 'Title\narxiv_id,kind\n1,"a\nb"\n\n2,c\n')
    assert [row.line for row in rows] == [3, 6]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no header row with the columns arxiv_id, kind"),
        ("id,kind\n1,a\n", "no header row"),
        ("arxiv_id,kind,Kind\n1,a,b\n", "two columns named kind"),
        ("arxiv_id,kind\n".encode("utf-16"), "not UTF-8"),
        ('arxiv_id,kind\n1,"a\n2,b\n', "line 2: a quotation mark is never closed"),
        (
            'arxiv_id,kind\n1,"Big\n2,b\n3,5" disk\n',
            "line 2: .* line 4; look for a stray quotation",
        ),
        ("arxiv_id,kind\n1,a\n2," + "b" * 131_073, r"line 3: .*\(131072\)"),
        ("arxiv_id,kind,Notes\n1,a,b\n", "has a column 'Notes'; name it note"),
    ],
    ids=range(8),
)
def test_names_the_cause_of_a_refusal(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_a_row_with_more_cells_than_the_header_does_not_fit(tmp_path):
    padded, split = read(tmp_path, "arxiv_id,kind\n1,a,,\n2,a, b\n")
    padded.require_fit()
    with pytest.raises(ValueError, match="more cells than the header"):
        split.require_fit()


def test_refuses_a_file_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(csv_files, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="over the limit"):
        read(tmp_path, "arxiv_id,kind\n")


def test_reads_words_and_flags():
    row = CsvRow(1, {"a": "General method", "b": "N/A", "c": "TRUE", "d": "no"})
    assert (row.word("a"), row.word("b")) == ("general_method", None)
    assert (row.flag("b"), row.flag("c"), row.flag("d")) == (None, True, False)
    with pytest.raises(ValueError, match="write true or false"):
        row.flag("a")


CELL = st.text('ab,;"\n é', min_size=1).map(str.strip).filter(bool)


@given(st.lists(st.tuples(CELL, CELL), max_size=5), st.sampled_from(",;\t|"))
def test_reads_back_what_was_written(tmp_path_factory, rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("arxiv_id", "kind"), *rows])
    found = read(tmp_path_factory.mktemp("csv"), text.getvalue())
    assert [(row.cells["arxiv_id"], row.cells["kind"]) for row in found] == rows
