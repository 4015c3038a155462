"""The file in the package, as a new installation meets it."""

import re
import shlex
from pathlib import Path

import pytest

from tests.support.live_site import visiting
from uptake.catalog.loading import load_catalog
from uptake.cli import main
from uptake.domain.edition import STARTER_FILE
from uptake.pipeline.starter.file import MAX_BYTES, load_starter
from uptake.pipeline.startup import open_instance
from uptake.settings import Settings

README = (Path(__file__).parents[3] / "README.md").read_text()


@pytest.fixture(scope="module")
def new_home(tmp_path_factory):
    return tmp_path_factory.mktemp("new-home")


@pytest.fixture
def run(new_home, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("UPTAKE_HOME", str(new_home))
    monkeypatch.delenv("UPTAKE_STARTER")
    monkeypatch.chdir(tmp_path)

    def run(command):
        with pytest.raises(SystemExit) as ended:
            main(shlex.split(command))
        return ended.value.code or 0, capsys.readouterr().out

    return run


def test_it_is_small_and_covers_every_shipped_framework():
    starter = load_starter(Settings(starter=True))
    assert STARTER_FILE.stat().st_size < MAX_BYTES
    assert list(starter.frameworks) == [each.name for each in load_catalog().frameworks]
    assert all(each.implementations and each.rules for each in starter.frameworks.values())
    assert any(each.pulls for each in starter.frameworks.values())


def test_a_new_installation_has_a_full_site(new_home):
    instance = open_instance(Settings(home=new_home, starter=True))
    pages = [
        "/", "/methods/gspo", "/papers/2507.18071", "/frameworks/verl", "/audit", "/changes",
        "/failures/entropy_collapse", "/search?q=RiVER", "/review", "/status",
    ]  # fmt: skip
    with visiting(instance.engine) as site:
        for path in pages:
            page = site.get(path).raise_for_status().text
            assert "Starter findings of 20" in page, path
            assert '"></a>' not in page, f"{path} has a link with no text"
        check = site.get("/api/v1/check", params={"q": "GSPO", "framework": "verl@0.6.1"}).json()
        cohorts = site.get("/api/v1/cohorts").json()["cohorts"]
        audit = site.get("/api/v1/audit/traits.json").json()["rows"][0]
        from_a_blog = site.get("/api/v1/methods/tis").json()
    instance.engine.dispose()
    assert check["outcome"] == "available"
    assert sum(each["included"] for each in cohorts) > 0
    assert audit["included"]["rate"] > audit["others"]["rate"] > 0
    assert from_a_blog["published"] == "2025-08-05"


def test_the_readmes_commands_answer_as_it_says(run):
    examples = re.findall(r"^uptake (.*?) +# exit (\d)", README, re.MULTILINE)
    answers = [run(command) for command, _ in examples]
    assert [status for status, _ in answers] == [int(status) for _, status in examples]
    assert 'importance_sampling_level="sequence"' in answers[0][1]
    assert "First in v0.7.0" in answers[1][1]


def test_the_readmes_config_gets_the_report_that_it_shows(run, tmp_path):
    shown = re.search(r"\$ cat run.sh\n(.*?)\$ uptake (.*?)\n(.*?)```", README, re.DOTALL)
    script, command, report = shown.groups()
    (tmp_path / "run.sh").write_text(script)
    printed = " ".join(run(command)[1].split())
    lines = [" ".join(line.split()) for line in report.splitlines() if line.strip() != "..."]
    assert [line for line in lines if line not in printed] == []
