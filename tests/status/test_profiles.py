import datetime as dt
from dataclasses import replace

import pytest

from uptake.domain.code import ReleaseTag
from uptake.domain.findings import (
    Event,
    Findings,
    FrameworkCopy,
    Implementation,
    Method,
    ReleaseState,
)
from uptake.domain.frameworks import Framework
from uptake.domain.objective import AnswerBasis, How
from uptake.domain.offers import CodePlace, Denial, Enable, ProfiledOffer, TreeOffers
from uptake.domain.usage import Setting
from uptake.domain.vocabulary import Change, Origin, Status, Subject, Tier
from uptake.status.case import Case, CodeCoverage, CodeFindings
from uptake.status.profiles import with_profiles
from uptake.status.verdict import decide
from uptake.status.wording import in_words

NAME, SLUG = "lab/trainer", "k3"
DATES = {f"v{number}": dt.date(2025, number, 1) for number in (1, 2, 3)}
RELEASES = tuple(ReleaseTag(0, tag, f"at-{tag}", date) for tag, date in DATES.items())
COPY = FrameworkCopy(Framework(NAME, "trainer", "Trainer"), dt.date(2025, 4, 1), "head", RELEASES)
PLACE = CodePlace("at-v2", "loss.py", 3)
OFFER = ProfiledOffer(
    Enable("train", (), "train"), How.ALWAYS_ON, AnswerBasis.MODEL_READ, Tier.DEFAULT, (), PLACE
)
NEAREST = replace(OFFER, enable=replace(OFFER.enable, is_whole=False))
LANDING = Implementation(
    SLUG, NAME, Status.AVAILABLE, Tier.CORE, Origin.CATALOG, NAME, "c", dt.date(2025, 1, 20)
)


def applied(says, detected=None, detected_in=(), **tree):
    """`says` gives each profiled tree an offer or a denial."""
    trees = [
        TreeOffers(
            NAME, tag, "", **{"denials" if isinstance(it, Denial) else "offers": {SLUG: it}}, **tree
        )
        for tag, it in says.items()
    ]
    tier = detected.tier if detected else None
    findings = Findings(
        [COPY],
        [Method(SLUG, "k3", Origin.CATALOG, Subject.RL)],
        implementations=[detected] if detected else [],
        release_states=[ReleaseState(SLUG, NAME, t, Status.AVAILABLE, tier) for t in detected_in],
    )
    once = with_profiles(findings, trees)
    assert with_profiles(once, trees) == once
    return once


def case(findings, **coverage):
    states = {state.release: state for state in findings.release_states}
    found = CodeFindings(next(iter(findings.implementations), None), states)
    profiled = {tree.release: True for tree in findings.offers}
    read = CodeCoverage(NAME, COPY.as_of, DATES, profiled=profiled, **coverage)
    return Case(found, read, often_unnamed=True)


def statuses(findings):
    return " ".join(decide(case(findings), tag).status for tag in (*DATES, None))


def test_a_built_in_method_is_available_and_unknown_before_the_profile_begins():
    findings = applied({"v2": OFFER, "v3": OFFER, "": OFFER})
    assert statuses(findings) == "unknown available available available"
    assert in_words(decide(case(findings))) == "Since v2, and perhaps earlier."
    [found] = findings.implementations
    assert (found.is_named, found.date_is_upper_bound, found.commit) == (False, True, "at-v2")


def test_a_method_whose_option_went_when_it_was_built_in_was_not_removed():
    removal = Event(Change.REMOVED, NAME, "d", dt.date(2025, 2, 10))
    detected = replace(LANDING, status=Status.REMOVED, events=(*LANDING.history, removal))
    assert statuses(applied({}, detected, ["v2"])) == "absent available unknown unknown"
    findings = applied({"v3": OFFER, "": OFFER}, detected, ["v2"])
    assert statuses(findings) == "absent available available available"
    assert findings.implementations[0].events == LANDING.history


def test_a_profile_shows_an_arrival_or_an_absence():
    arrival = applied({"v2": Denial(), "v3": Denial(), "": OFFER})
    assert statuses(arrival) == "absent absent absent unreleased"
    never = applied({"v2": Denial(), "v3": Denial(), "": Denial()})
    assert statuses(never) == "unknown absent absent absent"
    gone = applied({"v2": OFFER, "v3": Denial(), "": Denial()})
    assert statuses(gone) == "unknown available removed removed"


@pytest.mark.parametrize(
    ("denial", "tier", "was_read", "stays"),
    [
        (Denial(), Tier.CORE, True, False),
        (Denial(), Tier.RECIPE, True, True),
        (Denial(), Tier.CORE, False, True),
        (Denial("It is only logged.", PLACE), Tier.RECIPE, True, False),
    ],
)
def test_a_detected_option_gives_way_only_to_code_that_was_read(denial, tier, was_read, stays):
    findings = applied({"": denial}, replace(LANDING, tier=tier), was_read=was_read)
    assert bool(findings.implementations) is stays
    assert [mark.reason for mark in findings.corrections] == [denial.note] * bool(denial.note)


def test_part_of_a_recipe_is_not_the_whole():
    assert applied({"": NEAREST}).implementations == []
    assert applied({"": NEAREST}, replace(LANDING, origin=Origin.DISCOVERY)).implementations == []
    [offered] = (findings := applied({"": NEAREST}, LANDING)).implementations
    assert offered.is_whole is False
    assert "Only in part. It lacks: R3." in in_words(decide(replace(case(findings), lacks=["R3"])))


def test_a_repository_with_no_python_says_nothing():
    without = replace(case(applied({}), has_python=False), often_unnamed=False)
    assert [decide(without, tag).status for tag in ("v1", None)] == [Status.UNKNOWN] * 2


def test_an_option_that_came_later_and_went_does_not_date_the_method():
    detected = replace(LANDING, status=Status.REMOVED, date=dt.date(2025, 2, 20))
    [found] = applied({"v2": OFFER, "v3": OFFER, "": OFFER}, detected).implementations
    assert (found.commit, found.date_is_upper_bound, found.first_release) == ("at-v2", True, "v2")


def settings(text):
    """A star marks a default."""
    pairs = (part.split("=") for part in text.split())
    return tuple(
        Setting(key, value.rstrip("*"), "", value[:-1] if "*" in value else None)
        for key, value in pairs
    )


@pytest.mark.parametrize(
    ("detected", "block", "shown"),
    [
        ("kind=k3", "use_kl=true kind=k3", "kind=k3 use_kl=true"),
        ("weight=0.1", "use_kl=true weight=1", "weight=1 use_kl=true"),
        ("kind=k3*", "use_kl=true", "kind=k3* use_kl=true"),
        ("low_variance=true*", "loss=plain*", "low_variance=true* loss=plain*"),
        ("kind=k3", "use_kl=true", "use_kl=true"),
        ("kind=k3 weight=1", "use_kl=true weight=1", "weight=1 use_kl=true"),
        ("kind=k3", "use_kl=true kind=low_var", "use_kl=true kind=low_var"),
        ("bypass=false*", "use_kl=true", "use_kl=true"),
    ],
)
def test_the_setting_that_selects_a_method_leads_its_block(detected, block, shown):
    offer = replace(OFFER, settings=settings(block))
    [found] = applied({"": offer}, replace(LANDING, settings=settings(detected))).implementations
    assert found.settings == settings(shown)
