"""Dates, text and names that git allows, and that Python or a database does not."""

import datetime as dt
import hashlib
import subprocess

import pytest
from sqlalchemy import insert, update

from tests.support.pull_requests import BASE, LOSSES, NAME, loss, open_pull, rows
from tests.support.world import METHODS, losses, present, released_framework, sync_git, track_only
from uptake.pipeline.analysing.analysis import analyze
from uptake.pipeline.instance import Instance
from uptake.pipeline.operating.backup import dump, restore
from uptake.store.database import open_database
from uptake.store.tables.code import CommitRow, ConfigSpanRow, OptionSpanRow, TagRow
from uptake.store.tables.findings import FrameworkRow, MethodKeyRow, ReleaseRow
from uptake.store.tables.pulls import PullFindingRow, PullHeadRow

on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
FIRST, LAST = dt.date(1970, 1, 1), dt.date(2100, 1, 1)
# PostgreSQL would compress a repeated letter until it fits an index.
LONG = "x" + hashlib.shake_128().hexdigest(3000)


@pytest.fixture
def repository(instance):
    track_only(instance, NAME)
    return released_framework(instance)


def write_object(repository, kind, text):
    command = ["git", "hash-object", "-w", "--literally", "--stdin", "-t", kind]
    return subprocess.check_output(command, cwd=repository.path, input=text, text=True).strip()


def redated(repository, commit, timestamp):
    tree, parent = repository.git("rev-parse", f"{commit}^{{tree}}", f"{commit}^").split()
    who = f"A <a@example.org> {timestamp} +0000"
    text = f"tree {tree}\nparent {parent}\nauthor {who}\ncommitter {who}\n\nAdd SAPO\n"
    return write_object(repository, "commit", text)


@pytest.mark.parametrize(
    ("timestamp", "day"),
    [(253_402_290_000, LAST), ("9" * 5000, LAST), (-62_135_596_800, FIRST), (0, FIRST)],
    ids=["year 9999", "endless", "year 1", "zero"],
)
@pytest.mark.both_databases
def test_an_impossible_date_is_bounded(instance, repository, timestamp, day):
    head = open_pull(repository, 7, losses(*METHODS, "sapo"), "Add SAPO")
    repository.set_ref("refs/pull/7/head", redated(repository, head, timestamp))
    sync_git(instance)
    [pull] = rows(instance, PullHeadRow)
    assert (pull.status, pull.started, pull.updated) == ("read", day, day)
    # A name that is used long before its paper means something else.
    assert len(rows(instance, PullFindingRow)) == (day == LAST)

    commit = redated(repository, repository.commit({"trainer/a.py": loss("sapo")}), timestamp)
    repository.set_ref("refs/heads/main", commit)
    tag = f"object {commit}\ntype commit\ntag v0.2.0\ntagger A <a@b.c> 253402290000 +0000\n\nx\n"
    repository.set_ref("refs/tags/v0.2.0", write_object(repository, "tag", tag))
    sync_git(instance)

    assert rows(instance, CommitRow)[-1].time.date() == day
    assert rows(instance, TagRow)[-1].date == LAST
    assert present(instance) >= METHODS


@pytest.mark.both_databases
def test_no_escape_puts_nul_into_an_option_or_a_config(instance, repository):
    yaml = 'algorithm:\n  adv_estimator: "rl\\0oo"\n  "kl\\x00_coef": ["1\\u0000"]\n'
    toml = '[algorithm]\nadv_estimator = "rl\\u0000oo"\n"kl\\u0000_coef" = ["1\\u0000"]\n'
    files = {
        **{f"{folder}/a.yaml": yaml for folder in ("trainer", "examples")},
        **{f"{folder}/a.toml": toml for folder in ("trainer", "examples")},
        "docs/a.md": f"```yaml\n{yaml}```\n",
        "trainer/half.yaml": 'adv_estimator: "grpo\\ud83d"\n',
        "trainer/half.toml": 'adv_estimator = "grpo\\ud83d"\n',
        "trainer/a.py": 'class AConfig(Ba\0se):\n    a: str = "b\0"\n    c: str = "\\0\\ud83d"\n',
    }
    open_pull(repository, 7, files, "Add RLOO")
    sync_git(instance)
    assert [each.option for each in rows(instance, PullFindingRow)] == [
        "algorithm.adv_estimator=rloo"
    ]

    repository.commit(files)
    repository.tag("v0.2.0")
    sync_git(instance)

    assert "rloo" in present(instance)
    configs = [each.settings for each in rows(instance, ConfigSpanRow)]
    assert configs == [{"algorithm.adv_estimator": "rloo", "algorithm.kl_coef": "[1]"}] * 10
    assert "\\x00" not in repr(rows(instance, OptionSpanRow) + rows(instance, PullHeadRow))


@pytest.mark.both_databases
def test_names_too_long_for_an_index_are_left_out(instance, repository):
    registry = "".join(loss(name) for name in ("gspo", "unheard_of"))
    files = {
        "trainer/a.py": registry.replace("register_policy_loss", f"{LONG[:70]}.register_loss"),
        "trainer/b.py": f'class AConfig:\n    {LONG}_loss_type: Literal["gspo", "odd"] = "gspo"\n',
        "trainer/c.yaml": f"? {LONG}.adv_estimator\n: rloo\n",
        "examples/a.sh": f"python -m trainer {LONG[:3900]}.loss_mode=gspo\n",
    }
    open_pull(repository, 7, files, "Add RLOO")
    blob = write_object(repository, "blob", "if __name__ == '__main__':\n    pass\n")
    repository.git("update-index", "--add", "--cacheinfo", f"100644,{blob},{LONG}/main_gspo.py")
    repository.commit(files)
    repository.tag("v0.2.0")
    with (repository.path / ".git" / "packed-refs").open("a") as refs:
        refs.write(f"{repository.head} refs/tags/{LONG}-v1.0.0\n")

    sync_git(instance)

    assert present(instance) == METHODS
    assert [each.tag for each in rows(instance, ReleaseRow)] == ["v0.1.0", "v0.2.0"]
    assert max(len(each.key) for each in rows(instance, MethodKeyRow)) < 300
    assert max(len(each.path) for each in rows(instance, OptionSpanRow)) < 300
    assert {
        each["path"]: each["reason"] for each in rows(instance, FrameworkRow)[0].unread_files
    } == {
        "trainer/b.py": "it has an option of more than 300 characters",
        "trainer/c.yaml": "it has a key of more than 500 characters",
    }


@pytest.mark.both_databases
def test_tags_and_paths_that_are_not_utf8_are_left_out(instance, repository):
    twins = {
        f"trainer/{byte}.py": f"class LossConfig:\n    kl_coef: float{default}\n"
        for byte, default in [("\udcfe", " = 1"), ("\udcff", "")]
    }
    open_pull(repository, 7, {**twins, **losses(*METHODS, "sapo")}, "Add SAPO")
    repository.commit(twins)
    for tag in ("x\udcfe-v1.0.0", "x\udcff-v1.0.0", "é-v1.0.0"):
        repository.tag(tag)

    sync_git(instance)

    assert {each.tag for each in rows(instance, ReleaseRow)} == {"v0.1.0", "é-v1.0.0"}
    assert {each.path for each in rows(instance, OptionSpanRow)} == {LOSSES}
    assert [each.method for each in rows(instance, PullFindingRow)] == ["sapo"]


@on_sqlite
@pytest.mark.both_databases
def test_what_only_sqlite_stores_is_restored_into_postgresql(
    instance, repository, new_postgres_url, tmp_path
):
    open_pull(repository, 7, {LOSSES: BASE + loss("sapo")}, "Add SAPO")
    sync_git(instance)
    keys = ["a", "a\0", "\0a", f"{LONG}1", f"{LONG}2"]
    with instance.engine.begin() as connection:
        connection.execute(update(OptionSpanRow).values(note="a\0b"))
        connection.execute(update(PullHeadRow).values(subjects=["Add SAPO\0 \ud83d😀 \\u0000"]))
        connection.execute(
            insert(MethodKeyRow), [{"key": key, "method": "odd", "kind": "name"} for key in keys]
        )
    dump(instance, tmp_path / "dump")
    target = Instance(instance.settings, open_database(new_postgres_url()))

    restore(target, tmp_path / "dump")

    assert {each.note for each in rows(target, OptionSpanRow)} == {"ab"}
    restored = [each.key for each in rows(target, MethodKeyRow) if each.method == "odd"]
    assert len(restored) == len(keys) and "a" in restored
    analyze(target)
    assert [each.title for each in rows(target, PullFindingRow)] == ["Add SAPO 😀 \\u0000"]
    target.engine.dispose()


@on_sqlite
def test_a_tag_from_before_1970_stops_nothing(instance, repository):
    commit = redated(repository, repository.head, -100)
    repository.set_ref("refs/tags/junk", commit)
    tag = f"object {commit}\ntype commit\ntag v0.0.1\ntagger A <a@b.c> -100 +0000\n\nx\n"
    repository.set_ref("refs/tags/v0.0.1", write_object(repository, "tag", tag))
    repository.set_ref("refs/tags/v9.0.0", write_object(repository, "blob", "No commit."))

    sync_git(instance)

    dates = {each.tag: each.date for each in rows(instance, ReleaseRow)}
    assert dates == {"v0.0.1": FIRST, "v0.1.0": dt.date(2026, 1, 10)}
