import datetime as dt
from dataclasses import replace

import pytest
from sqlalchemy import select

from tests.support.papers import make_paper, snapshot_line, write_snapshot
from uptake.domain.errors import InputError
from uptake.domain.papers import CoinedName
from uptake.domain.progress import Progress
from uptake.domain.vocabulary import PaperKind, Subject
from uptake.pipeline.papers import reading as papers_reading
from uptake.pipeline.papers.importing import import_papers
from uptake.pipeline.papers.labels import import_labels
from uptake.pipeline.papers.reading import read_papers
from uptake.store.facts.papers import load_labels, load_papers, load_profiles, papers_revision
from uptake.store.tables.papers import PaperFindingRow

METHOD = make_paper(
    "2507.00001",
    abstract="We propose Tidy Batch Policy Optimization (TBPO), an RL algorithm for LLMs.",
)
NAMELESS = make_paper("2507.00002", abstract="Do language models dream?")
OFF_TOPIC = make_paper("2507.00003", "Sorting Faster", "A sort.", submitted=dt.date(2025, 7, 2))
ALL = [METHOD, NAMELESS, OFF_TOPIC]


class Recorded(Progress):
    def __init__(self):
        self.notes, self.read = [], 0

    def update(self, task, done, total=None):
        self.read = done

    def note(self, message):
        self.notes.append(message)


@pytest.fixture
def snapshot(tmp_path):
    return write_snapshot(tmp_path / "papers.jsonl", ALL)


def query(instance, function, *arguments):
    with instance.engine.connect() as connection:
        return function(connection, *arguments)


def count_read(instance):
    progress = Recorded()
    read_papers(replace(instance, progress=progress), ())
    return progress.read


def label(instance, tmp_path, rows):
    (path := tmp_path / "labels.csv").write_text(f"arxiv_id,kind,component,model_report\n{rows}")
    return import_labels(instance, path)


def test_stores_what_is_on_topic_and_a_second_import_changes_nothing(instance, snapshot):
    report = import_papers(instance, snapshot, ())
    assert (report.lines_read, report.stored, report.changed) == (3, 2, 2)
    assert count_read(instance) == 2
    revision = query(instance, papers_revision)
    assert import_papers(instance, snapshot, ()).changed == 0
    assert count_read(instance) == 0 and query(instance, papers_revision) == revision


def test_profiles_are_of_papers_with_a_name_or_subject_or_wanted(instance, snapshot):
    import_papers(instance, snapshot, ())
    read_papers(instance, ())
    [profile] = query(instance, load_profiles, ())
    assert profile.names == (CoinedName("TBPO", "Tidy Batch Policy Optimization"),)
    assert (profile.in_pool, profile.subject) == (True, Subject.RL)
    assert len(query(instance, load_profiles, {NAMELESS.arxiv_id, "2401.99999"})) == 2


@pytest.mark.parametrize("wanted_at_import", [True, False])
def test_a_cited_paper_resolves_before_or_after_the_import(instance, snapshot, wanted_at_import):
    wanted = {OFF_TOPIC.arxiv_id}
    import_papers(instance, snapshot, wanted if wanted_at_import else ())
    # A later file adds to the same block of set-aside records.
    import_papers(
        instance, write_snapshot(snapshot, [replace(OFF_TOPIC, arxiv_id="2507.00004")]), ()
    )
    snapshot.unlink()
    read_papers(instance, wanted)
    assert query(instance, load_papers, wanted) == {OFF_TOPIC.arxiv_id: OFF_TOPIC}
    assert query(instance, load_profiles, wanted)[-1].title == OFF_TOPIC.title


def test_only_a_revised_paper_is_read_again(instance, snapshot):
    import_papers(instance, snapshot, ())
    read_papers(instance, ())
    revision = query(instance, papers_revision)
    revised = replace(
        METHOD, abstract=METHOD.abstract.replace("Tidy Batch Policy Optimization (TBPO)", "Quill")
    )
    import_papers(instance, write_snapshot(snapshot, [revised, NAMELESS]), ())
    assert query(instance, load_profiles, ())[0].names[0].name == "TBPO"
    assert count_read(instance) == 1 and query(instance, papers_revision) != revision
    assert query(instance, load_profiles, ())[0].names == (CoinedName("Quill"),)


def test_another_reader_version_reads_everything_again(instance, snapshot, monkeypatch):
    import_papers(instance, snapshot, ())
    read_papers(instance, ())
    monkeypatch.setattr(papers_reading, "reader_version", lambda: 7)
    assert [count_read(instance), count_read(instance)] == [2, 0]


def test_a_bad_line_is_reported_by_number_and_the_rest_kept(instance, snapshot):
    snapshot.write_text(f"{snapshot_line(METHOD)}\n{{oops\n{snapshot_line(NAMELESS)}")
    progress = Recorded()
    report = import_papers(replace(instance, progress=progress), snapshot, ())
    assert (report.stored, [bad.number for bad in report.bad_lines]) == (2, [2])
    assert [note.split(" (")[0] for note in progress.notes] == [
        "Skipped papers.jsonl line 2: it is not JSON"
    ]


def test_a_file_of_another_format_is_refused(instance, snapshot):
    snapshot.write_text("id,title\n" * 5000)
    with pytest.raises(InputError, match="no usable record"):
        import_papers(instance, snapshot, ())


@pytest.mark.parametrize("labels_first", [True, False])
def test_imported_labels_win_whichever_came_first(instance, snapshot, tmp_path, labels_first):
    steps = [
        lambda: import_papers(instance, snapshot, ()),
        lambda: label(instance, tmp_path, "2507.00001,Systems,,TRUE"),
    ]
    for step in reversed(steps) if labels_first else steps:
        step()
        read_papers(instance, ())
    with instance.engine.connect() as connection:
        row = connection.execute(select(PaperFindingRow.__table__).filter_by(in_pool=True)).one()
    assert (row.kind, row.model_report, row.label_is_imported) == (PaperKind.SYSTEMS, True, True)
    assert row.confidence is None
    assert label(instance, tmp_path, "2507.00001,systems,,true").changed == 0
    assert count_read(instance) == 0


def test_bad_label_rows_are_named_and_the_rest_kept(instance, tmp_path):
    rows = (
        "2507.00001,other\nabc,other\n2507.00002,fun\n2507.00003,other,,maybe\n2507.00001,systems"
    )
    report = label(instance, tmp_path, rows)
    assert report.stored == 1
    assert [bad.number for bad in report.bad_lines] == [3, 4, 5, 6]
    assert "use one of general_method" in report.bad_lines[1].reason


def test_a_component_is_respelled_or_kept_and_a_slip_is_reported(instance, tmp_path):
    components = ["Off-Policy", "replay", "advantge", "kl,true,extra"]
    rows = (f"2501.0000{n},general_method,{each}\n" for n, each in enumerate(components, 1))

    report = label(instance, tmp_path, "".join(rows))

    stored = query(instance, load_labels, ["2501.00001", "2501.00002"])
    assert sorted(label.component for label in stored.values()) == ["offpolicy", "replay"]
    slip, split = map(str, report.bad_lines)
    assert "did you mean advantage?" in slip and "more cells than the header" in split
