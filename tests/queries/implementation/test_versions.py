from tests.support import sample_findings as sample
from uptake.queries.framework.compare import compare
from uptake.queries.framework.detail import framework_detail
from uptake.queries.framework.targets import find_target


def slugs(lines):
    return [each.method for each in lines]


def test_the_grid_joins_releases_that_agree(support):
    spans = support("GSPO", "verl@0.6.0").versions
    assert [(s.first, s.last, s.status, s.lacks_fixes, s.covers_release) for s in spans] == [
        ("v0.5.0", "v0.5.0", "absent", False, False),
        ("v0.6.0", "v0.6.1", "available", True, True),
        ("v0.7.0", "v0.8.0", "available", False, False),
    ]


def test_a_release_has_its_own_settings_and_example(support):
    assert support("TIS", "verl@0.6.0").settings[0].text == "algorithm.rollout_is=true"
    assert support("TIS", "verl@0.6.1").settings[0].text == "correction.rollout_is=token"
    example = support("GSPO", "verl@0.6.1").example
    assert example.url.endswith(f"/blob/{sample.COMMIT}/examples/gspo.sh")
    assert [each.text for each in example.companions] == ["clip_ratio_low=3e-4"]


def test_an_ignored_option_is_not_offered(support):
    dead = support("dual-clip", "verl@0.6.1")
    assert (dead.settings, dead.ignored_keys) == ([], ["eps_clip_c"])
    changes = [(each.release, each.kind) for each in dead.setting_changes]
    assert changes == [("v0.5.0", "ignored"), ("v0.7.0", "read")]


def test_renames_and_defaults_carry_their_release(support):
    changes = support("TIS", "verl").setting_changes
    assert [(each.release, each.kind, each.before, each.after) for each in changes] == [
        ("v0.6.1", "renamed", "algorithm.rollout_is=true", "correction.rollout_is=token"),
        ("v0.7.1", "default_changed", "2.0", "3.0"),
    ]


def test_fixes_and_the_lowest_release_with_all_of_them(support):
    assert support("GSPO", "verl").lowest_release_with_all_fixes == "v0.7.0"
    assert [fix.pull_request for fix in support("GSPO", "verl@0.6.1").fixes] == [90]
    assert support("GSPO", "verl@0.7.0").fixes == []
    fixed_before_any_release = support("CISPO", "verl")
    assert len(fixed_before_any_release.fixes) == 1
    assert fixed_before_any_release.lowest_release_with_all_fixes == "v0.7.0"
    unreleased = support("TIS", "verl")
    assert unreleased.lowest_release_with_all_fixes is None
    assert unreleased.lowest_release_with_released_fixes == "v0.6.0"


def test_compare_two_releases(snapshot):
    result = compare(snapshot, *(find_target(snapshot, f"verl@{v}") for v in ("0.6.0", "0.7.0")))
    assert (slugs(result.gained), slugs(result.lost)) == (["cispo", "dual-clip"], ["old-loss"])
    assert (slugs(result.respelled), slugs(result.kept)) == (["tis"], ["gspo"])


def test_nothing_is_lost_to_a_framework_that_was_not_read(snapshot):
    result = compare(snapshot, find_target(snapshot, "trl"), find_target(snapshot, "fresh"))
    assert (result.lost, slugs(result.undecided)) == ([], ["clip-higher", "gspo"])


def test_a_framework_at_a_release(snapshot):
    detail = framework_detail(snapshot, find_target(snapshot, "verl@0.6.1"))
    usable = {each.method for each in detail.methods if each.status == "available"}
    assert usable == {"gspo", "tis", "old-loss"}
    [notes] = [each for each in detail.releases if each.tag == "v0.7.0"]
    assert (slugs(notes.gained), slugs(notes.lost)) == (["cispo", "dual-clip"], ["old-loss"])


def test_a_citation_beside_an_implementation_is_no_mention(snapshot):
    detail = framework_detail(snapshot, find_target(snapshot, "trl"))
    assert [each.arxiv_id for each in detail.mentions] == ["2606.27369"]
