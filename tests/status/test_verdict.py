import datetime as dt
from dataclasses import replace
from itertools import product

import pytest

from uptake.domain.findings import Evidence, Implementation, ReleaseState
from uptake.domain.usage import Setting
from uptake.domain.vocabulary import Origin, Status, Tier
from uptake.status.case import Case, CodeCoverage, CodeFindings
from uptake.status.grid import version_spans
from uptake.status.reasons import Reason, ReasonCode, Verdict
from uptake.status.verdict import decide
from uptake.status.wording import in_words

DAY = dt.date(2026, 1, 1)
TAGS = ("v1", "v2", "v3")
READ = CodeCoverage("a/b", DAY, dict.fromkeys(TAGS, DAY))
SEEN = Evidence("a/b", "c0ffee", "loss.py", 7, "is named so")


def case(on_branch, *in_releases, missing=()):
    states = {
        tag: ReleaseState("m", "a/b", tag, Status(status), evidence=SEEN)
        for tag, status in zip(TAGS, in_releases, strict=False)
        if status
    }
    first = next((tag for tag in states if states[tag].status is Status.AVAILABLE), None)
    implementation = on_branch and Implementation(
        "m", "a/b", Status(on_branch), Tier.CORE, Origin.CATALOG, "a/b", "c0ffee", DAY,
        first_release=first, evidence=(SEEN,),
    )  # fmt: skip
    coverage = replace(READ, missing=dict.fromkeys(missing, "big.py"))
    return Case(CodeFindings(implementation, states), coverage)


@pytest.mark.parametrize(
    ("given", "release", "expected"),
    [
        (case("available", None, "available", "available"), None, "available since"),
        (case("available", None, "available", "available"), "v1", "absent first_in"),
        (case("available", "available", "removed", "available"), "v2", "removed last_in back_in"),
        (case("unreleased", "absent"), "v1", "absent declared_unread only_on_branch"),
        (case("unreleased"), None, "unreleased in_no_release_yet"),
        (case("unreleased", missing=["v3"]), None, "unknown may_be_released"),
        (case("removed", "available"), None, "removed removed last_in"),
        (case("removed", missing=[None]), None, "unknown file_missing"),
        (case(None), None, "absent not_found"),
        (case(None, "available"), None, "absent not_found off_branch"),
        (case(None, missing=["v2"]), "v1", "absent not_found"),
        (case(None, missing=["v2"]), "v2", "unknown file_missing"),
        (replace(case(None), published=dt.date(2026, 2, 1)), None, "unknown copy_too_old"),
        (replace(case(None), published=dt.date(2026, 2, 1)), "v3", "absent not_found"),
        (replace(case(None), correction="A stub."), None, "absent corrected"),
        (replace(case(None), coverage=CodeCoverage("a/b", None)), None, "unknown code_unread"),
    ],
)
def test_a_status_comes_with_its_reasons(given, release, expected):
    verdict = decide(given, release)
    assert [verdict.status, *(reason.code for reason in verdict.reasons)] == expected.split()


def test_the_evidence_is_that_of_what_was_asked():
    given = case("available", None, "available")
    assert [decide(given, tag).evidence for tag in (None, "v1", "v2")] == [(SEEN,), (), (SEEN,)]


def test_the_grid_and_a_question_about_one_release_agree():
    statuses = (None, "available", "absent", "removed")
    for states, missing in product(product(statuses, repeat=3), ([], ["v2"])):
        given = case("available", *states, missing=missing)
        grid = [span.status for span in version_spans(given) for _ in range(span.releases)]
        assert grid == [decide(given, tag).status for tag in TAGS if any(states)]


@pytest.mark.parametrize("code", ReasonCode)
def test_every_reason_has_words_that_take_outside_text_as_text(code):
    sentence = in_words(Verdict.of(Status.UNKNOWN, Reason(code, "v1", "v2", DAY, "{x}.")))
    assert sentence.endswith(".") and "None" not in sentence


@pytest.mark.parametrize(
    ("before", "after", "status"),
    [
        ("loss_type=aot", "loss_type=aot_pair", "unknown"),
        ("loss_type=aot", "divergence=aot", "removed"),
        ("use_aot=true", "use_aot=true", "removed"),
        ("trainer=AotTrainer", "trainer=AotTrainer", "removed"),
    ],
)
def test_a_choice_that_goes_and_comes_back_may_have_been_handed_on(before, after, status):
    given = case("available", "available", "removed", "available")
    for tag, text in (("v1", before), ("v3", after)):
        settings = (Setting(*text.split("="), text),)
        given.found.states[tag] = replace(given.found.states[tag], settings=settings)
    verdict = decide(given, "v2")
    assert verdict.status == status
    assert ("loss_type" in in_words(verdict)) == (status == "unknown")
