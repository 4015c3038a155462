"""The answer of `uptake explain`."""

from typing import Literal

from pydantic import Field

from uptake.domain.objective import ADDITIONS, AnswerBasis, FacetValue
from uptake.domain.problems import ProblemCode, Severity
from uptake.domain.usage import Difference, Setting
from uptake.domain.vocabulary import Status, Syntax, Tier
from uptake.queries.advisory.listing import ListedAdvisory
from uptake.queries.base import Place, Record
from uptake.queries.framework.compare import Side
from uptake.queries.implementation.fixes import Fix
from uptake.queries.method.check import Named
from uptake.queries.objective.facets import FacetRow
from uptake.renames.setting_changes import SettingChange

KeyProblem = Literal["renamed", "deprecated", "ignored", "unavailable", "unconfirmed"]


class Written(Record):
    """A setting as the input has it, with its variables filled in."""

    key: str
    value: str
    text: str
    line: int | None
    file: str = ""


class DecidedFacet(FacetRow):
    decided_by: list[Written] = Field(description="The input's own settings that decide it.")

    @property
    def is_idle(self) -> bool:
        """The run does without it, and the input does not speak of it."""
        return (
            self.value in (None, 0, "none")
            and not (self.decided_by or self.true_of)
            and self.facet in ADDITIONS
        )


class ConfigProblem(Record):
    code: ProblemCode
    severity: Severity = Field(description="`error` where the run would be refused.")
    key: str = Field(description="As typed, less any `+`.")
    line: int | None
    file: str
    message: str
    use: str | None = Field(description="What to type instead, or to add.")
    evidence: list[Place]


class RunAdvisory(ListedAdvisory):
    is_certain: bool = Field(description="False where the config does not settle its condition.")
    key: str = Field(description="The input's setting that leads to its code, if one does.")
    line: int | None
    file: str


class NotChecked(Record):
    reason: str
    names: list[str]


class MethodInUse(Named):
    part_of: str | None
    status: Status
    tier: Tier | None
    turned_on_by: list[Written] = Field(description="Empty for a method that is on by default.")
    doubt: str | None = Field(description="Why it may not be on after all.")
    settings: list[Setting]
    setting_changes: list[SettingChange] = Field(description="Renames and changed defaults.")
    fixes: list[Fix] = Field(description="Those that the release lacks.")
    lowest_release_with_all_fixes: str | None
    evidence: list[Place]
    basis: AnswerBasis = AnswerBasis.DETECTED


class KeyNotice(Written):
    """A key that does not do here what it does elsewhere. `problems` has it too."""

    problem: KeyProblem
    method: str | None
    name: str | None
    note: str
    use: str | None = Field(description="The spelling that works, where one is known.")
    evidence: list[Place]


class Unread(Record):
    line: int | None
    text: str
    reason: str
    matters: bool = Field(description="False where the key has no bearing on any method.")


class Moved(Named):
    """A method of the input, in the target."""

    was_default: bool = Field(description="The input has it only by default.")
    status: Status
    tier: Tier | None
    note: str
    settings: list[Setting] = Field(description="With the input's number, where that carries over.")
    fixes: list[Fix]
    differences: list[Difference]
    evidence: list[Place]


class ChangedFacet(Record):
    facet: str
    title: str
    before: FacetValue
    after: FacetValue
    note: str


class Assessment(Record):
    """What one config computes in one release, and what is wrong with it there."""

    objective: dict[str, FacetValue] = Field(
        default_factory=dict, description="A facet that is not known is left out."
    )
    facets: list[DecidedFacet] = Field(default_factory=list)
    unknown_facets: list[str] = Field(default_factory=list, description="Their titles.")
    basis: AnswerBasis = AnswerBasis.DETECTED
    entry: str | None = Field(default=None, description="The entry point that it was read for.")
    caveats: list[str] = Field(default_factory=list, description="What the objective rests on.")
    problems: list[ConfigProblem] = Field(default_factory=list, description="The worst first.")
    checked: str = Field(default="", description="What its keys were checked against.")
    not_checked: list[NotChecked] = Field(default_factory=list)
    known_issues: list[RunAdvisory] = Field(
        default_factory=list, description="`problems` has them too, as `known_issue`."
    )
    issues_looked_at: str = Field(default="", description="Which commits were read for them.")

    @property
    def config_problems(self) -> list[ConfigProblem]:
        return [problem for problem in self.problems if problem.code is not ProblemCode.KNOWN_ISSUE]


class Migration(Assessment):
    """Within one framework it assesses the input as it is; for another, `config`."""

    target: Side
    kept: list[Moved]
    lost: list[Moved]
    undecided: list[Moved] = Field(description="We cannot tell whether the target runs them.")
    added_by_default: list[MethodInUse]
    keys: list[KeyNotice] = Field(description="Empty unless the framework stays the same.")
    config: str | None = Field(default=None, description="The objective, written for the target.")
    syntax: Syntax | None = None
    differences: list[ChangedFacet] = Field(default_factory=list)
    cures: list[RunAdvisory] = Field(default_factory=list, description="Known issues left behind.")
    brings_in: list[RunAdvisory] = Field(default_factory=list)
    changes_results: list[RunAdvisory] = Field(
        default_factory=list, description="Deliberate changes between the two releases."
    )
    respelt: str | None = Field(
        default=None, description="The input with its renamed keys, where that is safe."
    )


class Explanation(Assessment):
    source: Side
    syntax: Syntax
    settings_read: int
    methods: list[MethodInUse] = Field(description="Those that the input turns on.")
    on_by_default: list[MethodInUse]
    keys: list[KeyNotice]
    unread: list[Unread] = Field(description="At most 200, those that matter first.")
    to: Migration | None
    file: str = ""

    @property
    def unread_that_matter(self) -> list[Unread]:
        """Less what a problem already tells of."""
        told = [
            (problem.line, problem.key) for problem in self.problems if problem.code == "ignored"
        ]
        return [
            part
            for part in self.unread
            if part.matters and not any(part.line == at and key in part.text for at, key in told)
        ]
