import json

import pytest

from tests.support.live_site import live_site, visiting
from tests.support.papers import make_paper, write_snapshot
from tests.support.pull_requests import LOSSES, NAME, loss, open_pull, rows
from tests.support.world import (
    METHODS,
    findings,
    losses,
    present,
    released_framework,
    status,
    track_only,
    with_settings,
)
from uptake.changes.holds import is_too_many
from uptake.pipeline.analysing.accepting import accept
from uptake.pipeline.analysing.analysis import analyze
from uptake.pipeline.code.sync import sync_code
from uptake.pipeline.frameworks import remove_framework
from uptake.pipeline.imports import import_papers
from uptake.pipeline.starter.build import build_starter
from uptake.pipeline.startup import open_instance
from uptake.pipeline.sync import sync
from uptake.store.tables.findings import ImplementationRow, MethodRow, ReleaseRow
from uptake.store.tables.operations import HoldRow

OTHER = "acme/other"
on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture
def repository(instance):
    repository = released_framework(instance)
    track_only(instance, NAME)
    sync(instance, "code")
    return repository


def held(instance):
    return {each.framework: each.dropped for each in status(instance).holds}


def rewrite(instance, repository, *methods):
    """A force-push after which no commit or release has the other methods."""
    repository.branch("main", "main~1")
    repository.commit(losses(*methods), "Start again")
    repository.tag("v0.1.0")
    assert sync(instance, "code") == []


def withdraw(instance, tmp_path, *methods):
    entry = '[[corrections]]\nmethod = "{}"\nframework = "acme/trainer"\nstatus = "absent"\n'
    entry += 'reason = "Not the same."\nlink = "https://example.org/why"\n'
    (catalog := tmp_path / "catalog.toml").write_text("".join(map(entry.format, methods)))
    return with_settings(instance, catalog=catalog)


@pytest.mark.parametrize(
    ("dropped", "before", "is_held"),
    [(0, 0, False), (1, 1, True), (1, 4, True), (1, 5, False), (6, 30, False), (7, 30, True)],
)
def test_the_threshold(dropped, before, is_held):
    assert is_too_many(dropped, before) is is_held


@pytest.mark.both_databases
def test_a_held_framework_keeps_every_finding_until_it_is_accepted(instance, repository, uptake):
    open_pull(repository, 7, losses(*METHODS, "sapo"), "Add SAPO")
    sync(instance, "pulls")
    before = findings(instance)

    rewrite(instance, repository, "gspo")

    after = findings(instance)
    changed = {table for table in before if before[table] != after[table]}
    assert changed == {"holds", "contribution_rules"}
    assert held(instance) == {NAME: ["cispo", "gmpo"]}
    assert "would drop 2 of its 3 methods (cispo, gmpo)" in uptake("analyze").err
    with visiting(instance.engine) as site:
        assert "2 of 3 methods" in site.get("/status").text
        assert f"Newer findings for {NAME} await" in site.get("/methods/gmpo").text
        assert f'uptake_framework_held{{framework="{NAME}"}} 1.0' in site.get("/metrics").text

    accepted = uptake("accept")
    assert (accepted.status, accepted.out) == (
        0,
        f"Accepted for {NAME}: the loss of cispo, gmpo.\n",
    )
    assert (present(instance), held(instance)) == ({"gspo"}, {})
    assert uptake("accept").out == "Nothing is held.\n"


def test_a_release_that_a_hold_hides_is_not_simply_denied(instance, repository, uptake):
    ask = ("check", "gspo", "--framework", "trainer@0.2.0")
    assert "await the operator" not in uptake(*ask).err
    repository.commit(losses("gspo"), "Remove most losses")
    repository.tag("v0.2.0")
    sync(instance, "code")

    refused = uptake(*ask)

    assert refused.status == 2 and "Its newer findings await the operator" in refused.err
    accept(instance)
    assert uptake(*ask).status == 0


@on_sqlite
def test_other_frameworks_go_on_and_are_accepted_one_by_one(instance, repository):
    other = released_framework(instance, OTHER)
    track_only(instance, NAME, OTHER)
    rewrite(instance, repository)
    [first] = rows(instance, HoldRow)
    other.commit(losses(*METHODS, "sapo"))
    sync(instance, "code")
    assert (present(instance), present(instance, OTHER)) == (METHODS, {*METHODS, "sapo"})
    assert rows(instance, HoldRow) == [first]

    other.commit(losses("gspo"), "Remove most losses")
    sync(instance, "code")
    assert list(accept(instance, "OTHER")) == [OTHER]
    assert (present(instance, OTHER), list(held(instance))) == ({"gspo"}, [NAME])


@on_sqlite
def test_a_hold_ends_by_itself_when_the_methods_return(instance, repository):
    repository.commit({LOSSES: None})
    sync(instance, "code")
    assert list(held(instance)) == [NAME]
    repository.commit(losses(*METHODS, "sapo"))
    sync(instance, "code")
    assert (held(instance), present(instance)) == ({}, {*METHODS, "sapo"})


@on_sqlite
def test_accepting_covers_only_the_losses_that_were_shown(instance, repository):
    repository.commit(losses(*METHODS, "sapo"))
    sync(instance, "code")
    repository.commit(losses("gspo", "sapo"))
    sync(instance, "code")
    repository.commit(losses())
    sync_code(instance, {NAME: None})

    assert accept(instance) == {NAME: ["cispo", "gmpo"]}
    assert held(instance) == {NAME: ["cispo", "gmpo", "gspo", "sapo"]}


@on_sqlite
def test_one_method_of_five_may_go_but_not_one_of_four(instance, repository):
    for methods in ([*METHODS, "sapo", "rloo"], [*METHODS, "sapo"]):
        repository.commit(losses(*methods))
        sync(instance, "code")
        assert (held(instance), present(instance)) == ({}, set(methods))
    repository.commit(losses(*METHODS))
    sync(instance, "code")
    assert held(instance) == {NAME: ["sapo"]}


def test_lost_releases_are_held_until_they_are_accepted(instance, repository, uptake):
    tags = ["v0.1.0", "v0.2.0", "v0.3.0"]
    for tag in tags[1:]:
        repository.tag(tag)
    sync(instance, "code")
    repository.git("tag", "--delete", *tags)

    assert (
        "would drop 3 of its 3 releases (v0.1.0, v0.2.0, v0.3.0). If" in uptake("sync", "code").err
    )

    [hold] = status(instance).holds
    assert (hold.dropped, hold.dropped_releases, hold.releases_before) == ([], tags, 3)
    assert uptake("check", "GSPO", "--framework", f"{NAME}@0.1.0").status == 0
    with visiting(instance.engine) as site:
        assert "3 of 3 releases: v0.1.0" in site.get("/status").text
    assert uptake("accept").out.startswith(f"Accepted for {NAME}: the loss of release v0.1.0, ")
    assert (held(instance), rows(instance, ReleaseRow)) == ({}, [])


@on_sqlite
@pytest.mark.parametrize(("had", "lost", "is_held"), [(3, 2, False), (15, 3, False), (14, 3, True)])
def test_a_few_releases_may_go_and_a_return_ends_a_hold(instance, repository, had, lost, is_held):
    tags = [f"v0.{minor}.0" for minor in range(2, had + 1)]
    for tag in tags:
        repository.tag(tag)
    sync(instance, "code")
    repository.git("tag", "--delete", *tags[:lost])
    sync(instance, "code")
    kept = had if is_held else had - lost
    assert (NAME in held(instance), len(rows(instance, ReleaseRow))) == (is_held, kept)
    repository.tag(tags[0])
    sync(instance, "code")
    assert held(instance) == {}


def test_the_commands_say_that_their_answer_is_held(instance, repository, uptake, tmp_path):
    released_framework(instance, OTHER)
    track_only(instance, NAME, OTHER)
    rewrite(instance, repository)
    line = f"Held: newer findings for {NAME} await the operator, so these are its earlier ones.\n"

    with live_site(instance.engine) as address:
        for server in ([], ["--server", address]):
            assert uptake("check", "GSPO", *server).err == line
            asked = uptake("check", "GSPO", "--framework", NAME, "--json", *server)
            assert (asked.status, asked.err, json.loads(asked.out)["held"]) == (0, line, [NAME])
            other = uptake("check", "GSPO", "--framework", OTHER, "--json", *server)
            assert (other.err, json.loads(other.out)["held"]) == ("", [])
    (file := tmp_path / "run.sh").write_text("python train.py loss_mode=gspo  # GSPO")
    assert uptake("scan", file).err == uptake("explain", file, "--framework", NAME).err == line
    assert uptake("compare", OTHER, NAME).err == uptake("export", "implementations").err == line


@on_sqlite
def test_leaving_out_a_layer_neither_starts_nor_ends_a_hold(instance, repository):
    analyze(instance, catalog=False)
    assert (held(instance), present(instance)) == ({}, set())
    analyze(instance)
    rewrite(instance, repository)

    analyze(instance, catalog=False)

    assert (list(held(instance)), present(instance)) == ([NAME], METHODS)
    assert {each.slug for each in rows(instance, MethodRow)} >= METHODS


@on_sqlite
def test_a_layer_that_comes_back_is_not_held(instance, repository, tmp_path):
    corrected = withdraw(instance, tmp_path, "cispo", "gmpo")
    analyze(corrected, corrections=False)
    analyze(corrected)
    assert (held(instance), present(instance)) == ({}, {"gspo"})


@on_sqlite
def test_removing_a_framework_ends_its_hold(instance, repository):
    rewrite(instance, repository)
    remove_framework(instance, NAME)
    assert (held(instance), present(instance)) == ({}, set())


@on_sqlite
def test_a_first_sync_replaces_the_starter_findings(instance, tmp_path):
    trl = released_framework(instance, "huggingface/trl")
    import_papers(instance, write_snapshot(tmp_path / "papers.jsonl", [make_paper()]))
    sync(instance, "code", "trl")
    starter = build_starter(instance, tmp_path / "starter.xz").path
    trl.commit(losses("gspo"))
    changes = {"home": tmp_path / "new", "database_url": None, "starter_file": starter}
    new = open_instance(with_settings(instance, starter=True, **changes).settings)
    assert present(new, "huggingface/trl") == METHODS

    assert sync(new, "code", "trl") == []

    assert (held(new), present(new, "huggingface/trl")) == ({}, {"gspo"})
    new.engine.dispose()


@on_sqlite
def test_a_held_framework_follows_a_method_to_its_new_slug(instance, repository, tmp_path):
    abstract = "We propose ZORPO, a reinforcement learning algorithm for large language models."
    paper = make_paper("2507.00001", "ZORPO: Zonal Reward Policy Optimization", abstract)
    import_papers(instance, write_snapshot(tmp_path / "papers.jsonl", [paper]))
    repository.commit({"trainer/new.py": loss("zorpo", "https://arxiv.org/abs/2507.00001")})
    sync(instance, "code")
    repository.commit({LOSSES: None})
    sync(instance, "code")
    entry = '[methods.zonal]\nname = "ZORPO"\narxiv_id = "2507.00001"\nsummary = "Zones."\n'
    (catalog := tmp_path / "catalog.toml").write_text(entry)

    analyze(with_settings(instance, catalog=catalog))

    assert (held(instance), present(instance)) == ({NAME: sorted(METHODS)}, {*METHODS, "zonal"})


@pytest.mark.both_databases
def test_a_failed_analysis_is_shown_and_stops_no_source(world, tmp_path):
    instance = world.instance
    sync(instance, "code")
    world.move_on(0)
    before = findings(instance, [ImplementationRow])

    failures = sync(withdraw(instance, tmp_path, "nothing"))

    assert failures[0].startswith("analysis: ") and "there is no method" in failures[0]
    assert findings(instance, [ImplementationRow]) == before
    assert {"papers", "threads"} <= {s.source for s in status(instance).sources if s.succeeded_at}
    with visiting(instance.engine) as site:
        assert "The last analysis failed" in site.get("/status").text
        assert "uptake_analysis_failed 1.0" in site.get("/metrics").text
        analyze(instance)
        assert "The last analysis failed" not in site.get("/status").text
