import subprocess
import sys

import pytest

from tests.support.papers import make_paper, write_snapshot
from uptake.papers.classifier import load_classifier
from uptake.pipeline.papers_training import load_examples, main

TOPICS = [
    ("We clip ratios.", "general_method,clipping,false"),
    ("We shorten answers.", "general_method,length,false"),
    ("We release a doctor.", "application,,true"),
]


@pytest.fixture
def files(tmp_path):
    rows = [(f"2507.{number:05}", *TOPICS[number % 3]) for number in range(75)]
    labels = tmp_path / "labels.csv"
    lines = [f"{arxiv_id},{label}" for arxiv_id, _, label in rows]
    labels.write_text("\n".join(["arxiv_id,kind,component,model_report", *lines]))
    papers = [make_paper(arxiv_id, abstract=abstract) for arxiv_id, abstract, _ in rows]
    return labels, write_snapshot(tmp_path / "papers.jsonl", papers)


def test_the_saved_model_has_learnt_its_labels_and_is_reproducible(files, tmp_path, capsys):
    first, second = tmp_path / "first.gz", tmp_path / "second.gz"
    main([*map(str, files), "--output", str(first), "--folds", "2"])
    main([*map(str, files), "--output", str(second)])
    assert first.read_bytes() == second.read_bytes()
    assert ["general_f1", "1.000"] in [
        line.split() for line in capsys.readouterr().out.splitlines()
    ]
    for example in load_examples(files[0], files[1:])[:3]:
        label = load_classifier(first).label(example.features)
        assert (label.kind, label.model_report) == (example.label.kind, example.label.model_report)
        assert label.component == example.label.component or not example.label.component


def test_too_few_labels_are_refused_and_nothing_is_written(files, tmp_path):
    files[0].write_text("arxiv_id,kind\n2507.00001,other\n")
    with pytest.raises(SystemExit, match="kind needs two values"):
        main([*map(str, files), "--output", str(tmp_path / "model.gz")])
    assert not (tmp_path / "model.gz").exists()


def test_reading_papers_needs_neither_scikit_learn_nor_numpy():
    code = "import sys, uptake.pipeline.papers; print({'sklearn', 'numpy'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
