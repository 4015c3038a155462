import csv
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from sqlalchemy import update

from tests.support.live_site import live_site
from tests.support.sample_findings import add_sample
from uptake.store.tables.findings import MethodRow

CHECKS = [
    ("GSPO", 0, "loss_mode=gspo"),
    ("GSPO", 0, "1 other method of this name"),
    ("GSPO --verbose", 0, "gspo-2603.00003"),
    ("GSPO --framework verl@0.6.1", 0, "Lowest release free of the known ones: v0.7.0"),
    ("truncated importance sampling --framework verl --verbose", 0, "The default of cap went"),
    ("--epsilon-high --framework trl", 0, "Clip-higher"),
    ("CISPO --framework verl@0.6.1", 1, "First in v0.7.0"),
    ("dynamic-sampling --framework verl", 1, "unreleased"),
    ("DAPO --framework trl", 1, "Dynamic sampling  absent"),
    ("RiVER", 1, "absent"),
    ("RiVER --framework areal", 2, "unknown"),
    ("twin", 2, "2601.00001"),
    ("MPFlow", 2, "Out of scope"),
    ("verl", 2, "Name a method, with --framework verl."),
    ("cipso", 2, "Did you mean cispo?"),
    ("GSPO --framework verl@0.6.5", 2, "Nearest: v0.6.0, v0.6.1, v0.7.0"),
    ("GSPO --framework nope", 2, "No tracked framework"),
    ("GSPO --frmework verl", 2, "No such option"),
]


@pytest.fixture(autouse=True)
def _sample(engine):
    add_sample(engine)


def test_check_answers_in_words_and_in_its_exit_status(uptake):
    for arguments, status, phrase in CHECKS:
        result = uptake("check", *arguments.split())
        assert (arguments, result.status) == (arguments, status)
        assert phrase in result.out + result.err


def test_check_keeps_all_but_the_answer_for_verbose(uptake):
    asked = ("check", "GSPO", "--framework", "verl@0.6.1")
    short, long = uptake(*asked).out, uptake(*asked, "--verbose").out
    for answer in ("available", "as of 2026-08-20", "loss_mode=gspo", "Known issue"):
        assert answer in short
    for rest in ("Evidence", "Example", "gspo-2603.00003"):
        assert (rest in short, rest in long) == (False, True), rest


def test_check_prints_the_public_fields(uptake):
    [match] = json.loads(uptake("check", "GSPO", "--framework", "verl@0.6.1", "--json").out)[
        "matches"
    ]
    assert (match["method"], match["name"], match["arxiv_id"]) == ("gspo", "GSPO", "2507.18071")
    expected = {"framework": "verl-project/verl", "status": "available", "as_of": "2026-08-20"}
    expected |= {"first_release": "v0.6.0", "proposals": []}
    [found] = match["frameworks"]
    assert expected.items() <= found.items()
    assert found["settings"][0]["value"] == "gspo"
    assert {"commit", "pull_request", "first_release"} <= found["fixes"][0].keys()
    assert json.loads(uptake("check", "zzzz", "--json").out)["matches"] == []


def test_a_server_gives_the_same_answers_with_no_database(uptake, engine, monkeypatch, tmp_path):
    asked = [[*each.split(), *flag] for each, _, _ in CHECKS[::2] for flag in ([], ["--json"])]
    local = [uptake("check", *arguments) for arguments in asked]
    monkeypatch.setenv("UPTAKE_DATABASE_URL", f"sqlite:///{tmp_path / 'unused.db'}")
    with live_site(engine) as address:
        assert [uptake("check", *arguments, "--server", address) for arguments in asked] == local
        assert uptake("check", "GSPO", "--server", f"{address}/elsewhere").status == 2
    assert not (tmp_path / "unused.db").exists()
    stopped = uptake("check", "GSPO", "--server", address)
    assert (stopped.status, "did not answer" in stopped.err) == (2, True)


def test_check_loads_nothing_heavy(uptake):
    program = "import atexit, sys; atexit.register(lambda: print(*sys.modules));"
    program += "from uptake.cli import main; main(['check', 'GSPO'])"
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    loaded = set(result.stdout.splitlines()[-1].split())
    assert result.returncode == 0 and "uptake.queries.method.check" in loaded
    heavy = {"fastapi", "alembic", "jinja2", "httpx", "uptake.pipeline", "uptake.matching"}
    assert loaded & {*heavy, "sqlalchemy.orm", "sqlalchemy.dialects.postgresql"} == set()


def test_no_control_character_reaches_the_terminal(uptake, engine):
    with engine.begin() as connection:
        connection.execute(update(MethodRow).values(name="A\x1b]0;title\x07\x9b2J\u202eB"))
    commands = ["check GSPO", "check GSPO --json", "check DAPO", "compare verl trl"]
    commands += ["export implementations", "export implementations --format csv"]
    for command in commands:
        out = uptake(*command.split()).out
        assert "title" in out and not set(out) & set("\x1b\x07\x9b\u202e"), command


def test_export(uptake):
    rows = [json.loads(line) for line in uptake("export", "implementations").out.splitlines()]
    [row] = [each for each in rows if each["framework"].endswith("trl") and each["name"] == "GSPO"]
    assert (row["date"], row["first_release"], row["tier"]) == ("2025-07-27", "v0.20.0", "core")
    papers = list(csv.DictReader(uptake("export", "papers", "--format", "csv").out.splitlines()))
    assert json.loads(papers[0]["methods"]) == ["clip-higher", "dapo", "dynamic-sampling"]
    assert uptake("export", "nothing").status == 2


def test_compare(uptake):
    out = uptake("compare", "verl@0.6.0", "verl@0.7.0").out
    assert re.search(r"Gained: 2\n  CISPO .*loss_mode=cispo", out)
    assert re.search(r"Lost: 1\n  Old loss +removed", out)


def test_the_manuals_examples_run(uptake):
    manual = (Path(__file__).parents[2] / "docs/user/using.md").read_text()
    examples = re.findall(r"^uptake ((?:check|compare) .*?) +# exit (\d)", manual, re.MULTILINE)
    assert len(examples) > 4
    assert [(line, str(uptake(*shlex.split(line)).status)) for line, _ in examples] == examples
