import json
import os
import re
import signal
import subprocess
import sys
import time

import httpx
import pytest

from tests.support.fake_arxiv import FakeArxiv
from tests.support.fake_github import FakeGitHub

PAPER = {
    "id": "2606.12345",
    "title": "ZORPO: Zonal Reward Policy Optimization",
    "abstract": "We propose ZORPO, a reinforcement learning algorithm for large language models.",
    "authors": "A. Writer",
    "categories": "cs.LG",
    "versions": [{"version": "v1", "created": "Mon, 15 Jun 2026 10:00:00 GMT"}],
}


def test_the_first_check_sets_the_instance_up(uptake):
    [match] = json.loads(uptake("check", "GSPO", "--json").out)["matches"]
    assert (match["arxiv_id"], len(match["frameworks"])) == ("2507.18071", 12)


def test_import_reports_bad_lines_and_keeps_the_rest(uptake, tmp_path):
    (papers := tmp_path / "papers.jsonl").write_text(f"{json.dumps(PAPER)}\nnot json\n")
    (labels := tmp_path / "labels.csv").write_text("arxiv_id,kind\n2606.12345,analysis\n")
    imported = uptake("import", "papers", papers)
    assert (imported.status, "Papers kept: 1" in imported.out) == (0, True)
    assert len(re.findall(r"Skipped .*2", imported.err)) == 1
    assert uptake("import", "labels", labels).status == 0
    assert json.loads(uptake("export", "papers").out)["kind"] == "analysis"
    assert "Papers: 1." in uptake("analyze", "--no-catalog").out
    assert uptake("import", "papers", tmp_path / "missing").status == 2


@pytest.mark.both_databases
def test_add_sync_and_remove_a_framework(uptake):
    assert "Tracking some/trainer" in uptake("framework", "add", "some/trainer").out
    assert re.search(r"trainer +some/trainer +not read", uptake("framework", "list").out)
    failed = uptake("sync", "code", "--framework", "trainer")
    assert (failed.status, "Failed: code" in failed.err) == (1, True)
    assert uptake("check", "GSPO", "--framework", "trainer").status == 2
    assert uptake("framework", "remove", "trainer").status == 0
    assert "some/trainer" not in uptake("framework", "list").out


def test_every_command_takes_the_same_names_for_a_framework(uptake):
    names = {
        "https://github.com/huggingface/trl": "huggingface/trl",
        "git@github.com:THUDM/slime.git": "THUDM/slime",
        "verl-project/verl-recipe": "verl-project/verl",
        "NeMo RL": "NVIDIA-NeMo/RL",
    }
    for typed, name in names.items():
        [match] = json.loads(uptake("check", "GSPO", "--framework", typed, "--json").out)["matches"]
        assert match["frameworks"][0]["framework"] == name
        assert f"Failed: code: {name}" in uptake("sync", "code", "--framework", typed).err
    assert uptake("framework", "remove", "verl-project/verl-recipe").status == 2
    assert "verl-project/verl" in uptake("framework", "list").out


def test_bad_input_is_a_message_and_status_2(uptake):
    for command in ["sync nothing", "framework add nonsense", "framework remove nonsense"]:
        result = uptake(*command.split())
        assert (result.status, result.out, "Error: " in result.err) == (2, "", True), command


def test_serve_answers_and_stops_cleanly(uptake):
    command = [sys.executable, "-m", "uptake", "serve", "--no-sync", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            announced = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in server.stderr)
            address = next(filter(None, announced))[0]
            assert httpx.get(f"{address}/methods/gspo", timeout=30).status_code == 200
        finally:
            server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.stderr.read()


def test_ctrl_c_as_the_first_sync_starts_is_quiet(uptake):
    command = [sys.executable, "-m", "uptake", "serve", "--port", "0"]
    with (
        FakeArxiv() as arxiv,
        FakeGitHub() as github,
        subprocess.Popen(
            command,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            env=os.environ | {"UPTAKE_ARXIV_URL": arxiv.url, "UPTAKE_GITHUB_URL": github.url},
        ) as server,
    ):
        try:
            assert any("Uvicorn running" in line for line in server.stderr)
            time.sleep(0.2)
        finally:
            # As a terminal does, to every process of the group.
            os.killpg(server.pid, signal.SIGINT)
        assert not re.search("Traceback|KeyboardInterrupt|EOF", server.stderr.read())
