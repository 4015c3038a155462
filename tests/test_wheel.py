"""The package works from a built wheel, away from the checkout."""

import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.support.programs import started

CHECKOUT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """pip builds the wheel and installs it alone: its dependencies are this environment's."""
    target = tmp_path_factory.mktemp("installed")
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--disable-pip-version-check"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *offline, "--target", target, CHECKOUT], check=True
    )
    return target


@pytest.fixture
def site(installed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(installed))
    monkeypatch.setenv("UPTAKE_HOME", str(tmp_path))
    origin = subprocess.check_output([sys.executable, "-c", "import uptake; print(uptake)"])
    assert str(installed).encode() in origin
    command = [sys.executable, installed / "bin" / "uptake", "serve", "--no-sync", "--port=0"]
    with (
        started(command) as server,
        httpx.Client(base_url=server.address, trust_env=False, timeout=60) as client,
    ):
        yield client


def files_of(package):
    files = (path for path in package.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(package) for path in files if not path.name.startswith(".")}


def test_the_wheel_holds_every_file_of_the_package(installed):
    assert files_of(installed / "uptake") == files_of(CHECKOUT / "src" / "uptake")


def test_the_installed_command_serves_its_pages(site):
    paths = ["/healthz", "/", "/search?q=GRPO", "/status", "/openapi.json"]
    assert {path: site.get(path).status_code for path in paths} == dict.fromkeys(paths, 200)
    assert "Uptake" in site.get("/").text
