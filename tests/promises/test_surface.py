"""The released commands, routes, fields and Python names still exist."""

import subprocess
import sys

import pytest

from tests.promises.surface import RELEASED, broken_promises, surface


def test_nothing_released_is_gone_or_needs_more():
    broken = broken_promises(RELEASED, surface())
    assert not broken, "\n".join(broken)


@pytest.mark.parametrize(
    ("current", "broken"),
    [
        ({"check": ["q", "requires q", "--json"], "options": ["requires key"]}, []),
        ({"check": ["q"]}, []),
        ({"check": ["q", "run", "requires run(key)"]}, []),
        ({}, ["check is gone"]),
        ({"check": ["requires q"]}, ["check lost q"]),
        ({"check": ["q", "--to", "requires --to"]}, ["check now requires --to"]),
    ],
)
def test_additions_pass_and_removals_fail(current, broken):
    assert broken_promises({"check": ["q", "requires q"]}, current) == broken


def test_training_still_runs_as_a_module(tmp_path):
    command = [sys.executable, "-m", "uptake.pipeline.papers_training", "no.csv", "a.gz", "b.gz"]
    options = ["--output", "model.json.gz", "--folds", "2"]
    done = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith("Cannot train: ") and "no.csv" in done.stderr
