import copy
import datetime as dt

from uptake.changes.holds import judge_holds, with_held_findings
from uptake.domain.findings import Findings, FrameworkCopy, Implementation, SlugRecord
from uptake.domain.frameworks import Framework
from uptake.domain.holds import Baseline, HoldState
from uptake.domain.vocabulary import Origin, Status, Tier

NOW = dt.datetime(2026, 1, 1, tzinfo=dt.UTC)
NAME = "acme/rl"
EARLIER = HoldState({}, {NAME: Baseline(NAME, "old", True)})


def findings(methods, head="new", **rest):
    found = [
        Implementation(
            slug, NAME, Status.AVAILABLE, Tier.CORE, Origin.CATALOG, NAME, slug, NOW.date()
        )
        for slug in methods
    ]
    read = FrameworkCopy(Framework(NAME, "rl", "RL"), NOW.date(), head)
    return Findings([read], implementations=found, **rest)


def held(new, accepted=()):
    previous = findings("abcde", "old")
    state = judge_holds(
        new, previous, EARLIER, [NAME], {NAME: accepted}, with_all_layers=True, now=NOW
    )
    return [hold.dropped for hold in state.holds.values()]


def test_a_loss_of_over_a_fifth_is_held_until_it_is_accepted():
    assert held(findings("abcd")) == []
    assert held(findings("abc")) == [["d", "e"]]
    assert held(findings("abc"), accepted=["d", "e"]) == []


def test_a_merged_method_is_no_loss():
    assert held(findings("abc", slugs={"d": SlugRecord("x", "a"), "e": SlugRecord("y", "a")})) == []


def test_a_held_framework_keeps_its_findings_under_current_slugs_and_no_input_changes():
    new, previous = findings("a", slugs={"b": SlugRecord("x", "a")}), findings("abc", "old")
    untouched = copy.deepcopy((new, previous))
    kept = with_held_findings(new, previous, [NAME], {})
    assert [(found.method, found.commit) for found in kept.implementations] == [
        ("a", "a"),
        ("c", "c"),
    ]
    assert kept.frameworks[0].head == "old"
    assert (new, previous) == untouched
