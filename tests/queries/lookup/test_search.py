from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from sqlalchemy import delete, update

from tests.support import sample_findings as sample
from uptake.queries.lookup.search import search, suggest
from uptake.store import search as full_text
from uptake.store.database import connect
from uptake.store.migrate import upgrade
from uptake.store.tables.findings import MethodRow
from uptake.store.tables.papers import PaperRow


def slugs(methods):
    return [each.slug for each in methods]


def test_an_exact_name_comes_first_with_its_namesakes(snapshot):
    assert slugs(search(snapshot, "gspo").exact_methods) == ["gspo", "gspo-2603.00003"]


def test_words_are_stemmed_and_titles_come_before_abstracts(sample_reader, engine):
    with engine.begin() as connection:
        sample.add_paper(connection, "2501.00010", "Clipped Weights, Revisited")
    with sample_reader.open() as snapshot:
        found = search(snapshot, "clipping weight")
        assert [each.arxiv_id for each in found.papers] == ["2501.00010", "2506.13585"]
        assert slugs(search(snapshot, "sampled").methods) == ["dynamic-sampling", "tis"]


def test_small_words_count(sample_reader, engine):
    with engine.begin() as connection:
        sample.add_paper(connection, "2501.00010", "On-Policy Distillation Revisited")
        sample.add_paper(connection, "2501.00011", "Off-Policy Distillation Revisited")
    with sample_reader.open() as snapshot:
        for query, paper in {"on-policy": "2501.00010", "off-policy": "2501.00011"}.items():
            assert [each.arxiv_id for each in search(snapshot, query).papers] == [paper]


def test_typos_and_beginnings(snapshot):
    assert slugs(search(snapshot, "cipso").spelled_like) == ["cispo"]
    assert slugs(search(snapshot, "grop sequence policy optimisation").spelled_like) == ["gspo"]
    assert [each.name for each in suggest(snapshot, "dyn")] == ["Dynamic sampling"]
    assert [each.path for each in suggest(snapshot, "mpflow")] == ["/papers/2605.00005"]
    assert suggest(snapshot, "") == []
    mistyped = search(snapshot, "sequnce polciy")
    assert (mistyped.corrected_query, slugs(mistyped.methods)) == ("sequence policy", ["gspo"])


def test_an_adopted_method_comes_before_a_paper_that_bears_its_typo(sample_reader, engine):
    with engine.begin() as connection:
        sample.add_paper(connection, "2501.00010", "Something Else", names=["GPSO"])
    with sample_reader.open() as snapshot:
        assert slugs(search(snapshot, "GPSO").spelled_like) == ["gspo"]
        paths = [suggestion.path for suggestion in suggest(snapshot, "GPSO")]
        assert paths == ["/methods/gspo", "/papers/2501.00010"]


def test_frameworks_and_failures_are_found_by_a_word(snapshot):
    assert search(snapshot, "verl").framework.path == "/frameworks/verl"
    for query in ("GSPO verl 0.6.1", "verl@0.6.1 gspo", "GSPO in verl==0.6.1"):
        found = search(snapshot, query)
        assert (found.exact_methods[0].slug, found.within.spec) == ("gspo", "verl@v0.6.1")
    assert suggest(snapshot, "GSPO verl")[0].path == "/methods/gspo?framework=verl"
    assert [failure.title for failure in search(snapshot, "entropy").failures] == [
        "Entropy collapse",
        "Entropy explosion",
    ]


def test_a_question_a_reference_or_a_slip_leads_to_its_method(snapshot):
    paths = {
        "what is GSPO?": "/methods/gspo",
        "does trl support gspo": "/methods/gspo?framework=trl",
        "how to enable CISPO in verl 0.6.1?": "/methods/cispo?framework=verl%40v0.6.1",
        "verl: CISPO": "/methods/cispo?framework=verl",
        "CISPO vs GSPO": "/methods/cispo",
        "Yu et al. A System in Four Parts. 2025": "/methods/dapo",
        "abs/2506.13585": "/methods/cispo",
        "CISPP": "/methods/cispo",
        "sequence level importance sampling": "/methods/gspo",
        "verl known issues": "/frameworks/verl",
        "entropy collapse verl": "/failures/entropy_collapse?framework=verl",
    }
    assert {query: suggest(snapshot, query)[0].path for query in paths} == paths


def test_the_index_follows_every_write(sample_reader, engine):
    with engine.begin() as connection:
        pumping = PaperRow.arxiv_id == "2605.00005"
        connection.execute(update(PaperRow).where(pumping).values(title="Lifting Sand"))
        assert full_text.paper_ids(connection, "pumping", title_only=False) == []
        assert len(full_text.paper_ids(connection, "sand", title_only=True)) == 1
        connection.execute(delete(PaperRow))
        assert full_text.paper_ids(connection, "sand", title_only=False) == []

        connection.execute(delete(MethodRow))
        sample.add_methods(connection, [sample.method("new", "Dr.New", aliases=("Größer",))])
        assert full_text.method_slugs(connection, "sampling") == []
        assert full_text.method_slugs(connection, "dr new") == ["new"]
        assert full_text.method_slugs(connection, "Größer") == ["new"]


def test_the_migration_indexes_what_is_already_stored(tmp_path):
    engine = connect(f"sqlite:///{tmp_path / 'old.db'}")
    upgrade(engine, "0001")
    with engine.begin() as connection:
        connection.exec_driver_sql(
            "INSERT INTO methods (slug, name, origin, subject, expansion, aliases, failures,"
            " differences) VALUES ('tis', 'TIS', 'catalog', 'rl', 'Truncated IS', '[]', '[]', '[]')"
        )
        connection.exec_driver_sql(
            "INSERT INTO papers (arxiv_id, title, abstract, submitted, authors, categories)"
            " VALUES ('2501.00001', 'Twins', '', '2025-01-01', '', '')"
        )
    upgrade(engine)
    with engine.connect() as connection:
        assert full_text.method_slugs(connection, "truncated") == ["tis"]
        assert full_text.paper_ids(connection, "twins", title_only=True) == [1]
    engine.dispose()


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(max_size=60))
@example('" OR title:* NEAR(a b) -c ^d')
@example("a & !b | c:* <-> '; DROP TABLE papers; --")
@example("\0 \ud800 %_")
def test_any_text_is_only_words(snapshot, query):
    assert search(snapshot, query).query.isprintable()
    assert len(suggest(snapshot, query)) <= 8
