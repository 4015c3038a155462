"""One history, from git to the answers: v2 brings a fault and a change, and v3 cures two faults."""

import io
import json
from types import SimpleNamespace

import pytest

from tests.support.frameworks import Lab
from tests.support.profiled import CODE, LOSS, LOSS_FILE, PROFILE
from uptake.pipeline.analysing.analysis import analyze
from uptake.pipeline.authoring.advisories import CandidateReading
from uptake.pipeline.authoring.profiles import record_profile
from uptake.pipeline.sync import sync
from uptake.queries.advisory.listing import AdvisoryFilter, list_advisories
from uptake.queries.explain.answer import explain
from uptake.queries.framework.detail import framework_detail
from uptake.queries.framework.targets import find_target
from uptake.queries.instance.changes import ChangeFilter, list_changes
from uptake.queries.instance.exports import write_export
from uptake.queries.instance.review import ReviewFilter, review_queue
from uptake.queries.method.check import check
from uptake.queries.snapshot import Reader

PROFILES = 'profiles = ["trainer.toml"]\n'


def entry(commit, summary, kind, extra=""):
    return (
        f'[[advisories]]\nframework = "lab/trainer"\ncommit = "{commit}"\nsummary = "{summary}"\n'
        f'effect = "silent"\nkind = "{kind}"\narea = "loss"\n{extra}\n'
    )


@pytest.fixture
def world(instance):
    lab, code = Lab(instance), [LOSS]
    repository = lab.framework()

    def change(old, new, title):
        code.append(code[-1].replace(old, new))
        return repository.commit({LOSS_FILE: code[-1]}, title)

    repository.commit(CODE, date="2025-08-01")
    repository.tag("v1.0.0")
    cause = change("rewards.std(-1)", "rewards.std()", "Simplify")
    mean = change("terms.mean()", "terms.mean(-1).mean()", "Average by sequence")
    repository.tag("v2.0.0")
    cure = change("rewards.std()", "rewards.std(1)", "Fix the scale")
    cap = change("max=args.cap", "max=1 + args.cap", "Fix the cap")
    repository.tag("v3.0.0")
    unread = change("args.kl_coef * k3", "args.kl_coef * 2 * k3", "Fix the KL weight")
    instance.settings.home.mkdir(exist_ok=True)
    (profile := instance.settings.home / "trainer.toml").write_text(PROFILE)
    record_profile(instance.settings, profile)
    on_megatron = 'when = { backend = "megatron", "--steps" = { above = 50 } }'
    catalog = (
        PROFILES
        + entry(cause, "The batch scaled it.", "regression")
        + entry(cure, "Groups were mixed.", "fix", f'introduced = "{cause}"\n{on_megatron}')
        + entry(mean, "Sequences now weigh alike.", "change")
        + entry(cap, "The cap was too low.", "fix", 'methods = "cispo"')
    )
    lab.write_catalog(catalog)
    assert sync(lab.instance, "code") == []
    return SimpleNamespace(
        lab=lab, repository=repository, catalog=catalog, cause=cause, cure=cure, unread=unread
    )


def ask(world, query):
    instance = world.lab.instance
    with Reader(instance.engine, instance.settings.operator_catalog).open() as snapshot:
        return query(snapshot)


def summaries(advisories):
    return [advisory.summary for advisory in advisories]


def explained(world, flags, source, to=None):
    def query(snapshot):
        targets = (spec and find_target(snapshot, f"trainer@{spec}") for spec in (source, to))
        return explain(snapshot, f"python -m trainer.train {flags}", *targets)

    return ask(world, query)


def test_explain_lists_what_applies_and_what_a_move_does(world):
    answer = explained(world, "--loss cispo --backend megatron", "2.0.0", "3.0.0")
    issues = [one for one in answer.problems if one.code == "known_issue"]
    assert [(one.severity, one.key) for one in issues] == [
        ("warning", "--loss"),
        ("warning", "--backend"),
        ("note", ""),
    ]
    assert summaries(answer.to.cures) == ["The cap was too low.", "Groups were mixed."]
    assert summaries(answer.to.known_issues) == ["Fix the KL weight"]
    spared = explained(world, "--loss gspo --backend megatron --steps 9", "2.0.0")
    assert summaries(spared.known_issues) == ["Fix the KL weight"]
    move = explained(world, "--backend megatron", "1.0.0", "2.0.0").to
    assert summaries(one for one in move.brings_in if one.is_certain) == ["Groups were mixed."]
    assert summaries(move.changes_results) == ["Sequences now weigh alike."]


@pytest.mark.both_databases
def test_check_the_framework_the_changes_and_the_export_agree(world):
    def query(snapshot):
        target, out = find_target(snapshot, "trainer@2.0.0"), io.StringIO()
        support = check(snapshot, "cispo", [target]).matches[0].frameworks[0]
        assert summaries(support.issue_status.own) == ["The cap was too low."]
        assert [fix.title for fix in support.fixes] == ["The cap was too low."]
        assert support.issue_status.line.startswith(
            "v2.0.0: 1 known issue of its own (gone in v3.0.0), 2 in shared code; bug reports not "
            "read. No release is free of known issues; v3.0.0 has 1."
        )
        of_release = list_advisories(snapshot, AdvisoryFilter(framework="trainer@2.0.0")).items
        page = framework_detail(snapshot, target).advisories
        assert page.known_issues == of_release
        groups = [(group.release, len(group.advisories)) for group in page.by_release]
        assert groups == [(None, 1), ("v3.0.0", 2), ("v2.0.0", 2)]
        news = list_changes(snapshot, ChangeFilter(method="cispo", kind="advisory")).items
        assert [item.title for item in news] == ["Advisory for trainer: The cap was too low"]
        write_export(snapshot, "advisories", out, as_csv=False)
        return {row["commit"]: row for row in map(json.loads, out.getvalue().splitlines())}

    rows = ask(world, query)
    assert (rows[world.cause]["fixed_by"], rows[world.cause]["affected"]) == (
        world.cure,
        ["v2.0.0"],
    )
    assert rows[world.cure]["condition"] == "Where `--backend` is megatron and `--steps` > 50."
    assert (rows[world.cure]["basis"], rows[world.unread]["basis"]) == ("model_read", "detected")


def test_the_lines_that_review_offers_settle_a_detected_one(world):
    def unread():
        return ask(world, lambda snapshot: review_queue(snapshot, ReviewFilter())).unread_advisories

    (offered,) = unread()
    reading = CandidateReading(world.lab.instance.settings, "lab/trainer")
    headings = [line for line in reading.listing(offered.date.min, 5) if line.startswith("## ")]
    assert [heading.split()[1] for heading in headings] == [offered.commit[:9]]
    for lines, listed in ((offered.catalog_lines, 5), (offered.harmless_lines, 4)):
        world.lab.write_catalog(world.catalog + lines)
        analyze(world.lab.instance)
        assert unread() == []
        assert len(ask(world, lambda s: list_advisories(s, AdvisoryFilter())).items) == listed
    world.lab.write_catalog(world.catalog + entry("0" * 9, "No such.", "fix"))
    faults = CandidateReading(world.lab.instance.settings, "lab/trainer").faults()
    assert faults == ["000000000 is no first-parent commit of the default branch"]


def test_a_fix_whose_start_is_not_known_is_perhaps_in_the_releases_that_had_its_code(world):
    fix = world.repository.commit({"engine.cfg": "seed = rank"}, "Seed each engine")
    world.lab.write_catalog(world.catalog + entry(fix, "One seed.", "fix", 'not_before = "v2.0.0"'))
    assert sync(world.lab.instance, "code") == []
    found = ask(world, lambda s: list_advisories(s, AdvisoryFilter())).items
    assert [one.releases for one in found if one.commit == fix] == [
        "Perhaps in v2.0.0 to v3.0.0. Fixed on the default branch."
    ]


def test_news_of_one_that_is_dismissed_says_which_commit_it_was(world):
    code = (world.repository.path / LOSS_FILE).read_text().replace("2 * k3", "3 * k3")
    commit = world.repository.commit({LOSS_FILE: code}, "Fix the KL weight again")
    assert sync(world.lab.instance, "code") == []
    harmless = f'[[harmless]]\nframework = "lab/trainer"\ncommit = "{commit}"\n'
    world.lab.write_catalog(world.catalog + harmless)
    analyze(world.lab.instance)
    news = ask(world, lambda s: list_changes(s, ChangeFilter(since="2025-01-01"))).items
    assert [item.title for item in news if item.withdrawn] == [
        f"Withdrawn: Advisory for trainer: commit {commit[:9]}"
    ]
