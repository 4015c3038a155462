import csv
import io

from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import update

from tests.support import sample_findings as sample
from uptake.queries.plain_text import spreadsheet_cell
from uptake.store.tables import findings as tables
from uptake.store.tables.advisories import AdvisoryRow
from uptake.store.tables.papers import PaperRow

MARKUP = '="><img src=x>`<img src=y>`'
LINK = "javascript:void(0)"


def test_outside_text_stays_text_on_every_page(sample_site, engine):
    place = sample.as_row(sample.evidence(path=MARKUP, reason=MARKUP))
    settings = [sample.as_row(sample.setting(MARKUP, MARKUP, MARKUP))]
    changes = {
        PaperRow: {"title": MARKUP, "abstract": MARKUP, "authors": MARKUP},
        tables.MethodRow: {"name": MARKUP, "summary": MARKUP, "url": LINK, "aliases": [MARKUP]}
        | {"differences": [{"note": MARKUP, "links": [LINK]}]},
        tables.ImplementationRow: {"settings": settings, "evidence": [place]}
        | {"first_release": MARKUP},
        tables.ReviewItemRow: {"option": MARKUP, "catalog_lines": MARKUP, "evidence": place},
        tables.MentionRow: {"evidence": place},
        tables.CorrectionRow: {"reason": MARKUP, "link": LINK},
        AdvisoryRow: {"summary": MARKUP, "only": MARKUP, "trainers": [MARKUP]},
    }
    with engine.begin() as connection:
        for model, values in changes.items():
            connection.execute(update(model).values(values))
    pages = ["/", "/?framework=verl", "/methods/cispo", "/methods/tis", "/methods/river", "/review"]
    pages += ["/papers/2507.18071", "/frameworks/trl", "/compare?from=verl&to=trl"]
    pages += [f"/search?q={MARKUP}", f"/methods/{MARKUP}", f"/?framework={MARKUP}"]
    for path in pages:
        response = sample_site.get(path)
        assert "&lt;img" in response.text, path
        assert "<img src=x" not in response.text and "<img src=y" not in response.text, path
        assert 'href="javascript' not in response.text, path
        assert "default-src 'none'" in response.headers["content-security-policy"]
    dump = csv.DictReader(io.StringIO(sample_site.get("/api/v1/export/papers.csv").text))
    assert {row["title"] for row in dump} == {f"'{MARKUP}"}


@given(st.sampled_from(["", " ", "\t", "\r\n"]), st.sampled_from("=+-@"), st.text())
def test_no_cell_is_a_formula_or_holds_a_control(space, sign, rest):
    cell = spreadsheet_cell(space + sign + rest)
    assert cell.startswith("'")
    assert not set(cell) & set("\x1b\x9b\r\n\0")


def test_a_title_cannot_reorder_a_page_or_carry_an_escape(sample_site, engine):
    with engine.begin() as connection:
        connection.execute(update(PaperRow).values(title="Safe\u202e \x1b[2Jtitle\u2066"))
    text = sample_site.get("/papers/2507.18071").text
    assert "Safe [2Jtitle" in text
    assert not set(text) & set("\u202e\x1b\u2066")
