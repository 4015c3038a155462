import shutil

import pytest
from sqlalchemy import update

from tests.support.pull_requests import BASE, LOSSES, NAME, loss, rows
from tests.support.timeouts import hold_timers_until
from tests.support.world import (
    METHODS,
    errors,
    findings,
    losses,
    present,
    released_framework,
    track_only,
    with_settings,
)
from uptake.pipeline.code.sync import sync_code
from uptake.pipeline.sync import sync
from uptake.queries.framework.targets import find_targets
from uptake.queries.method.check import check
from uptake.queries.method.detail import summarize
from uptake.queries.snapshot import Reader
from uptake.sources import git_copies
from uptake.store.tables.advisories import PatchRow
from uptake.store.tables.changes import ChangeRow
from uptake.store.tables.code import OptionSpanRow, RepositoryRow
from uptake.store.tables.findings import FrameworkRow, ImplementationRow, ReleaseRow


def clone_of(instance):
    return instance.settings.clones / "acme+trainer.git"


def lose_blob(repository, path):
    """Returns what puts it back."""
    blob = repository.git("rev-parse", f"HEAD:{path}")
    file = repository.path / ".git" / "objects" / blob[:2] / blob[2:]
    content = file.read_bytes()
    file.unlink()
    return lambda: file.write_bytes(content)


def answer(instance, name, spec=NAME):
    with Reader(instance.engine).open() as snapshot:
        return check(snapshot, name, find_targets(snapshot, spec)).matches[0].frameworks[0]


def statuses(instance, name, *specs):
    return [answer(instance, name, spec).status for spec in specs]


def test_a_clone_follows_new_commits_tags_and_a_renamed_default_branch(world):
    instance, repository = world.instance, world.repository
    assert sync(instance, "code") == []
    repository.git("branch", "--move", "main", "main/next")
    head = repository.commit(losses(*METHODS, "sapo"))
    repository.tag("v0.2.0")
    repository.git("tag", "--delete", "v0.1.0")

    assert sync(instance, "code") == []

    assert (present(instance), rows(instance, FrameworkRow)[0].head) == ({*METHODS, "sapo"}, head)
    assert [each.tag for each in rows(instance, ReleaseRow)] == ["v0.2.0"]


def test_after_a_force_push_the_findings_are_those_of_a_clean_run(world, tmp_path):
    sync(world.instance)
    world.repository.branch("main", "main~1")
    landing = world.repository.commit(losses(*METHODS), "Squashed", "2026-03-01")
    world.repository.tag("v0.1.0")

    assert sync(world.instance) == []

    assert {each.commit for each in rows(world.instance, ImplementationRow)} == {landing}
    assert findings(world.instance) == world.clean_findings(tmp_path / "clean")


def test_a_release_keeps_a_method_that_a_squashed_branch_never_had(world):
    instance, repository = world.instance, world.repository
    repository.commit(losses(*METHODS, "sapo"))
    repository.tag("v0.2.0")
    repository.commit(losses(*METHODS))
    repository.tag("v0.3.0")
    sync(instance, "code")
    repository.branch("main", repository.git("commit-tree", "HEAD^{tree}", "-m", "Squash"))

    assert sync(instance, "code") == []

    releases = (f"{NAME}@0.{minor}.0" for minor in (1, 2, 3))
    assert statuses(instance, "SAPO", *releases) == ["absent", "available", "removed"]
    assert answer(instance, "SAPO").note.endswith("Off the default branch, v0.2.0 has it.")


def test_a_method_that_returns_is_not_said_to_be_in_no_release(world):
    instance, repository = world.instance, world.repository
    repository.commit(losses("cispo", "gmpo"))
    repository.tag("v0.2.0")
    repository.commit(losses(*METHODS))

    assert sync(instance, "code") == []

    gspo = answer(instance, "GSPO")
    assert gspo.status == "unreleased"
    assert gspo.note == "On the default branch again. Last released in v0.1.0."
    assert summarize([gspo, gspo]) == "In no latest release; unreleased in 2."


def test_a_renamed_repository_is_followed_and_keeps_its_name(world):
    sync(world.instance, "code")
    world.repository.commit(losses(*METHODS, "sapo"))
    world.repository.path.rename(world.git.folder / "acme+renamed")
    world.git.moved["acme+trainer"] = "acme+renamed"

    assert sync(world.instance, "code") == []
    assert present(world.instance) == {*METHODS, "sapo"}


def test_a_vanished_repository_keeps_its_findings_and_the_others_go_on(world, instance):
    sync(world.instance, "code")
    released_framework(instance, "acme/other")
    track_only(instance, NAME, "acme/other")
    shutil.rmtree(world.repository.path)

    [failure] = sync(world.instance, "code")

    assert failure.startswith(f"code: {NAME}: it is gone or private")
    assert list(errors(instance)) == [("code", NAME)]
    assert present(instance) == present(instance, "acme/other") == METHODS


def test_a_failed_fetch_is_the_error_shown_though_later_steps_have_work(world):
    sync_code(world.instance, {NAME: None})
    shutil.rmtree(clone_of(world.instance))
    shutil.rmtree(world.repository.path)
    assert len(sync(world.instance, "code")) == 1
    assert errors(world.instance)["code", NAME].startswith("it is gone or private")


def test_an_emptied_repository_is_a_failure_and_not_an_absence(world):
    sync(world.instance, "code")
    world.repository.set_ref("refs/heads/main", None)
    [failure] = sync(world.instance, "code")
    assert failure.startswith(f"code: {NAME}: the repository is empty")
    assert present(world.instance) == METHODS


def test_a_hanging_server_is_given_up_on_and_nothing_is_left_waiting(world, monkeypatch):
    sync(world.instance, "code")
    world.git.hangs = "/"
    with monkeypatch.context() as patch:
        patch.setattr(git_copies, "FIRST_ANSWER_SECONDS", 1)
        hold_timers_until(patch, world.git.reached)
        [failure] = sync(world.instance, "code")

    assert failure.endswith("it was stopped after 1 seconds")
    assert world.git.hung_up.wait(45)
    assert present(world.instance) == METHODS
    world.git.hangs = None
    assert (sync(world.instance, "code"), errors(world.instance)) == ([], {})


def test_what_a_server_says_is_one_line_without_the_password(world):
    world.git.refusal = b"No.\nReally\0 not.\n"
    url = world.git.template.replace("://", "://someone:secret@")
    [failure] = sync(with_settings(world.instance, git_url=url), "code")
    assert ("remote: No." in failure, "\n" in failure, "secret" in failure) == (True, False, False)


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_what_a_killed_git_left_is_cleared_and_a_deleted_clone_is_fetched_again(world):
    instance = world.instance
    sync(instance, "code")
    left = [clone_of(instance) / p for p in ("refs/heads/main.lock", "objects/pack/tmp_pack_1")]
    for path in left:
        path.touch()
    world.repository.commit(losses(*METHODS, "sapo"))
    assert sync(instance, "code") == []
    assert not any(path.exists() for path in left)

    shutil.rmtree(clone_of(instance))
    assert (sync(instance, "code"), present(instance)) == ([], {*METHODS, "sapo"})


def test_a_missing_blob_is_noted_and_takes_no_method_away(instance):
    repository = released_framework(instance)
    track_only(instance, NAME)
    repository.commit(losses(*METHODS, "sapo"))
    lose_blob(repository, LOSSES)

    assert sync(instance, "code") == []

    [unread] = rows(instance, FrameworkRow)[0].unread_files
    assert (unread["path"], "missing" in unread["reason"]) == (LOSSES, True)
    assert present(instance) == METHODS


def test_a_method_in_a_missing_blob_is_unknown_until_the_blob_is_back(instance):
    repository = released_framework(instance)
    track_only(instance, NAME)
    repository.commit(losses(*METHODS, "sapo"))
    repository.tag("v0.2.0")
    mend = lose_blob(repository, LOSSES)
    specs = (NAME, f"{NAME}@0.1.0", f"{NAME}@0.2.0")

    assert sync(instance, "code") == []
    assert statuses(instance, "SAPO", *specs) == ["unknown", "absent", "unknown"]
    assert statuses(instance, "GSPO", *specs) == ["available"] * 3

    mend()
    assert sync(instance, "code") == []
    assert statuses(instance, "SAPO", *specs) == ["available", "absent", "available"]
    assert rows(instance, FrameworkRow)[0].unread_files == []


def test_a_release_that_lacks_a_blob_stays_unknown_when_the_branch_moves_on(instance):
    repository = released_framework(instance)
    track_only(instance, NAME)
    lost = repository.git("rev-parse", f"HEAD:{LOSSES}")
    repository.commit(losses(*METHODS, "sapo"))
    (repository.path / ".git" / "objects" / lost[:2] / lost[2:]).unlink()

    assert sync(instance, "code") == []
    assert statuses(instance, "GSPO", NAME, f"{NAME}@0.1.0") == ["unknown", "unknown"]
    assert statuses(instance, "DPO", NAME) == ["absent"]

    repository.tag("v0.2.0")
    assert sync(instance, "code") == []
    found = answer(instance, "GSPO")
    assert [span.status for span in found.versions] == ["unknown", "available"]
    assert found.note == "In v0.2.0. Our copy of v0.1.0 lacks a file, so it may be there too."


def test_a_method_that_moves_into_a_missing_blob_is_not_removed(instance):
    repository = released_framework(instance, methods=[*METHODS, "rloo"])
    track_only(instance, NAME)
    repository.commit({"trainer/sapo.py": loss("sapo")})
    repository.tag("v0.2.0")
    repository.git("mv", "trainer/sapo.py", "trainer/soft.py")
    repository.commit({"trainer/soft.py": loss("sapo") + "\n# Moved.\n"})
    repository.tag("v0.3.0")
    lose_blob(repository, "trainer/soft.py")

    assert sync(instance, "code") == []

    assert statuses(instance, "SAPO", NAME, f"{NAME}@0.3.0") == ["unknown", "unknown"]
    kinds = {each.kind for each in rows(instance, ChangeRow) if each.method == "sapo"}
    assert kinds == {"landed", "released"}


def test_a_blob_that_an_earlier_reader_noted_without_its_name_stops_nothing(instance):
    repository = released_framework(instance)
    track_only(instance, NAME)
    mend = lose_blob(repository, LOSSES)
    sync(instance, "code")
    with instance.engine.begin() as connection:
        connection.execute(update(OptionSpanRow).filter_by(kind="skipped").values(key=""))
        connection.execute(update(RepositoryRow).values(extractor_version=3, content="earlier"))
    mend()
    assert (sync(instance, "code"), present(instance)) == ([], METHODS)


def test_patches_are_read_again_when_a_blob_is_back(instance):
    repository = released_framework(instance)
    track_only(instance, NAME)
    code = BASE + loss("gspo") + "    loss = ratio.clamp(max={})\n"
    repository.commit({"trainer/gspo.py": code.format(1)})
    repository.commit({"trainer/gspo.py": code.format(2)}, "Fix the GSPO ratio")
    mend = lose_blob(repository, "trainer/gspo.py")
    sync(instance, "code")
    assert rows(instance, PatchRow) == []
    mend()
    sync(instance, "code")
    assert len(rows(instance, PatchRow)) == 1


def test_an_absence_names_a_source_that_is_past_the_limits(instance):
    released_framework(instance).commit({"trainer/huge.py": "x = 1\n" * 200_000})
    track_only(instance, NAME)
    sync(instance, "code")
    found = answer(instance, "SAPO")
    assert (found.status, "trainer/huge.py is past our limits" in found.note) == ("absent", True)
