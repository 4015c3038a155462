from types import SimpleNamespace

import pytest

from uptake.cli import main


@pytest.fixture
def uptake(instance, monkeypatch, capsys):
    """Runs a command on the test's own database."""
    for name in ("home", "database_url", "git_url", "arxiv_url", "github_url"):
        monkeypatch.setenv(f"UPTAKE_{name.upper()}", str(getattr(instance.settings, name)))

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([str(each) for each in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=ended.value.code, out=out, err=err)

    return run
