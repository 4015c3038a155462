"""The scorer behind `make accuracy`."""

import json
import sys

import pytest

from benchmarks import accuracy
from tests.support.frameworks import LOSSES, registry


@pytest.fixture
def score(lab, tmp_path, monkeypatch):
    label = {"framework": "lab/trainer", "as_of": "2030-01-01", "arxiv_id": "2507.18071"}
    label |= {"subject": "rl_method", "verdict": "implemented", "dates": [], "option": None}
    (tmp_path / "mine.jsonl").write_text(json.dumps(label))
    (tmp_path / "scores.json").write_text("{}")
    monkeypatch.setattr(accuracy, "RECORD", tmp_path / "scores.json")
    monkeypatch.setattr(accuracy, "Settings", lambda: lab.instance.settings)
    monkeypatch.setattr(accuracy, "open_instance", lambda settings: lab.instance)

    def run(*flags):
        lab.run()
        monkeypatch.setattr(sys, "argv", ["accuracy", str(tmp_path / "mine.jsonl"), *flags])
        return accuracy.main()

    return run


@pytest.mark.parametrize(
    ("names", "status", "message"),
    [(["gspo"], 0, "recall 1/1"), (["gspo", "cispo"], 1, "rl wrong: 0 -> 1")],
)
def test_it_fails_only_on_a_drop(lab, score, capsys, names, status, message):
    repository = lab.framework(start="2025-08-01")
    repository.commit({LOSSES: registry("gspo")})
    assert score("--record") == 0
    repository.commit({LOSSES: registry(*names), "README.md": "Later."})

    assert score() == status
    assert message in capsys.readouterr().out


def test_a_lost_link_is_a_drop():
    assert accuracy.drops({"rl missed": 1}, {"rl right": 1}) == ["rl right: 1 -> 0"]


def test_nothing_scored_is_no_pass(score, capsys):
    assert score() == 1
    assert "Not read, so not scored: alibaba/ROLL" in capsys.readouterr().out
