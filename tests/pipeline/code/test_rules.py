import pytest

from tests.support.pull_requests import NAME, framework, rows
from uptake.pipeline.code.rules import sync_rules
from uptake.pipeline.frameworks import remove_framework
from uptake.pipeline.sync import sync
from uptake.store.tables.rules import ContributionRulesRow, RuleFilesRow


@pytest.mark.both_databases
def test_rules_are_those_of_the_synced_commit(instance, tmp_path):
    repository = framework(instance)
    assert rows(instance, ContributionRulesRow) == []
    files = {
        "CONTRIBUTING.md": "\ufeff# Rules\0\n\nAll changes must include tests.\n",
        "CLAUDE.md": "@AGENTS.md\n",
        ".github/workflows/ci.yml": "jobs: {}\n",
    }
    head = repository.commit(files)

    assert sync(instance, "code", NAME) == []

    (rules,) = rows(instance, ContributionRulesRow)
    assert (rules.framework, rules.commit) == (NAME, head)
    assert [each["path"] for each in rules.documents] == ["CONTRIBUTING.md"]
    assert [(each["topic"], each["line"]) for each in rules.demands] == [("tests", 3)]

    head = repository.commit({"CONTRIBUTING.md": None})
    assert sync(instance, "code", NAME) == []
    (rules,) = rows(instance, ContributionRulesRow)
    assert (rules.commit, rules.documents, rules.demands) == (head, [], [])

    removed = remove_framework(instance, NAME)
    assert rows(instance, ContributionRulesRow) == rows(instance, RuleFilesRow) == []
    assert sync_rules(instance, [removed]) == []


def test_git_is_left_alone_while_the_head_is_the_same(instance, tmp_path):
    repository = framework(instance)
    sync(instance, "code", NAME)
    repository.path.rename(tmp_path / "gone")

    failures = sync(instance, "code", NAME)

    assert len(failures) == 1
    assert "rules" not in failures[0]
    assert len(rows(instance, ContributionRulesRow)) == 1
