import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from uptake.contributing.documents import kind_of
from uptake.contributing.reader import contribution_rules
from uptake.domain.findings import Evidence, Implementation
from uptake.domain.rules import DocumentKind, RuleFile, RuleFiles
from uptake.domain.vocabulary import Origin, Status, Tier

DAY = dt.date(2026, 8, 1)
WORKFLOW = ".github/workflows/tidy.yml"


def rules_of(text, path="CONTRIBUTING.md", implementations=()):
    files = RuleFiles("c", (RuleFile(path, kind_of(path), text),))
    return contribution_rules("a/b", DAY, files, implementations)


def demands(text, path="CONTRIBUTING.md"):
    return [f"{each.topic} {each.strength} {each.line}" for each in rules_of(text, path).demands]


def periods(text, path=WORKFLOW):
    found = rules_of(text, path).stale_periods
    return [(each.applies_to, each.days_to_stale, each.days_to_close, each.line) for each in found]


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        (".github/CONTRIBUTING.md", "guide"),
        ("docs/source/contributing.rst", "guide"),
        (".github/pull_request_template.md", "pull_request_template"),
        (".github/ISSUE_TEMPLATE/idea.yml", "issue_template"),
        (".ai/AGENTS.md", "agent_rules"),
        ("docs/guides/custom_algorithms.mdx", "method_guide"),
        (".github/ISSUE_TEMPLATE/config.yml", None),
        ("docs/zh/contributing.md", None),
        ("docs/agents.md", None),
        ("third_party/x/CONTRIBUTING.md", None),
    ],
)
def test_documents_are_known_by_their_paths(path, kind):
    assert kind_of(path) == kind


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hello.\nFor a new loss, open an\nissue before you start.", ["issue_first asked 2"]),
        ("We suggest that you [open an issue](x) first.", ["issue_first suggested 1"]),
        ("Every change must include tests and docs.", ["tests required 1", "docs required 1"]),
        ("- Lint.\r\n- [ ] Attach your reward curves.\r\n", ["results asked 2"]),
        ("Each commit must be signed off.", ["sign_off required 1"]),
        ("You must sign our CLA.", ["cla required 1"]),
        ("We do not take AI-generated PRs.", ["ai_policy asked 1"]),
        ("Don't add tests for glue code.", []),
        ("You do not need to open an issue first.", []),
        ("Write tests as plain functions.", []),
        ("Run the tests with make, and build the docs.", []),
        ("If you have a question, open an issue.", []),
        ("You can also update the documentation.", []),
        ("## Adding a new model\n\nAdd a smoke test case.", []),
        ("```\nAll commits must be Signed-off-by: me\n```", []),
        ("<!--\nAdd tests.\n-->\nUpdate the docs.", ["docs asked 4"]),
    ],
)
def test_demands_and_their_lines(text, expected):
    assert demands(text) == expected


def test_a_template_speaks_in_comments_and_a_readme_only_in_its_section():
    assert demands("<!-- Add tests. -->", ".github/PULL_REQUEST_TEMPLATE.md") == ["tests asked 1"]
    readme = "# X\nUpdate the docs.\n## Contributing\nAdd tests.\n## Use\nShow results."
    assert demands(readme, "README.md") == ["tests asked 4"]
    assert rules_of("# X\nUpdate the docs.", "README.md").documents == ()


def test_a_file_that_could_not_be_read_is_linked_and_marked():
    (document,) = rules_of(None).documents
    assert (document.kind, document.was_read) == (DocumentKind.GUIDE, False)


def test_where_new_methods_go_by_word_and_by_precedent():
    def landed(method, path, date=DAY):
        evidence = (Evidence("a/b", "c", path, 1, ""),)
        facts = (Status.AVAILABLE, Tier.CORE, Origin.CATALOG, "a/b", "c", date)
        return Implementation(method, "a/b", *facts, evidence=evidence)

    found = rules_of(
        "Thanks.\nNew algorithms go in `x/experimental/`.",
        implementations=[
            landed("a", "x/losses.py"),
            landed("b", "x/experimental/b/trainer.py"),
            landed("c", "x/experimental/c/trainer.py"),
            landed("d", "x/old.py", dt.date(2024, 1, 1)),
        ],
    )

    assert [each.line for each in found.places] == [2]
    assert [(each.path, each.methods) for each in found.precedents] == [
        ("x/experimental", ("b", "c")),
        ("x/losses.py", ("a",)),
    ]


def step(*settings):
    given = "".join(f"          {each}\n" for each in settings)
    return f"jobs:\n  a:\n    steps:\n      - uses: actions/stale@v9\n        with:\n{given}"


def test_stale_periods():
    assert periods(step()) == [("issues", 60, 7, 4), ("pull_requests", 60, 7, 4)]
    assert periods(step("days-before-stale: 14", "days-before-pr-close: -1")) == [
        ("issues", 14, 7, 6),
        ("pull_requests", 14, None, 6),
    ]
    assert periods(step("days-before-issue-stale: -1")) == [("pull_requests", 60, 7, 4)]
    probot = "only: issues\ndaysUntilStale: 30\ndaysUntilClose: false\nexemptLabels: [rfc]"
    assert periods(probot, ".github/stale.yml") == [("issues", 30, None, 2)]
    assert rules_of(probot, ".github/stale.yml").stale_periods[0].exempt_labels == ("rfc",)


@pytest.mark.parametrize(
    "text",
    [
        step("days-before-stale: ${{ vars.DAYS }}"),
        "jobs:\n  a:\n    uses: org/shared/.github/workflows/close_inactive.yml@v1",
        "jobs: [",
    ],
)
def test_a_period_that_cannot_be_read_is_unknown_and_not_the_default(text):
    assert [each[:3] for each in periods(text)] == [("unknown", None, None)]


PIECES = [
    "Add tests. ",
    "\n",
    "```",
    "# ",
    "- ",
    "| ",
    "<!--",
    "-->",
    "**",
    "====",
    "a: ",
    "[",
    "é",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(["AGENTS.md", WORKFLOW]))
def test_a_demand_is_on_the_line_that_it_cites(text, path):
    for demand in rules_of(text, path).demands:
        assert text.split("\n")[demand.line - 1].strip()
        assert "Add tests" in demand.quote
