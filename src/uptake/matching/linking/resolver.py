"""Decide what each option means: the one place where the rules' evidence is weighed.

Precedence: names and spellings, then `OWN_RULES`, then `LEARNING_RULES`, each in its order.
Dates: an option that some framework had long before a paper was not made for it.
Abstention: a name that could mean several methods is linked to none, and kept as a toss-up.
"""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from uptake.matching.codebase import Codebase, OptionOccurrence
from uptake.matching.known import Knowledge, MethodCandidate
from uptake.matching.linking.by_citation import by_citation, by_commit, by_docs
from uptake.matching.linking.by_description import by_commit_title, by_help_text
from uptake.matching.linking.context import InferenceRule, RuleContext
from uptake.matching.linking.direct import direct_links, name_usages
from uptake.matching.linking.homonyms import NameUsage, meaning_of
from uptake.matching.linking.learning import (
    Aliases,
    Births,
    alias_of,
    established_names,
    first_seen,
    undoubted_names,
)
from uptake.matching.linking.links import LinkedOption, MethodLink, Rule
from uptake.matching.linking.renames import by_rename
from uptake.matching.linking.settled import SettledLink
from uptake.matching.linking.signatures import OptionIdentity

_LEAD = dt.timedelta(days=60)


def by_alias(context: RuleContext) -> Iterator[LinkedOption]:
    return context.aliases.links(context.unlinked)


OWN_RULES: list[InferenceRule] = [by_citation, by_commit, by_docs]
# These also use what the own rules found in every framework.
LEARNING_RULES: list[InferenceRule] = [by_alias, by_help_text, by_commit_title, by_rename]


@dataclass(frozen=True)
class FrameworkLinks:
    """What the options of one framework mean."""

    codebase: Codebase
    knowledge: Knowledge
    meanings: Mapping[str, MethodCandidate]
    toss_ups: Sequence[tuple[NameUsage, list[MethodCandidate]]]
    direct: Mapping[OptionOccurrence, list[MethodLink]]
    inferred: Mapping[OptionIdentity, MethodLink] = field(default_factory=dict)
    settled: Sequence[SettledLink] = ()

    def of(self, occurrence: OptionOccurrence) -> list[MethodLink]:
        """For an option of the history or of a release."""
        inferred = self.inferred.get(occurrence.signature.identity)
        direct = direct_links(occurrence, self.codebase, self.knowledge, self.meanings)
        settled = [decided.link for decided in self.settled if decided.holds_for(occurrence)]
        return settled or direct or ([inferred] if inferred else [])

    def with_settled(self, settled: Iterable[SettledLink]) -> "FrameworkLinks":
        """Only after `resolve`, so that no other framework learns from an operator's decision."""
        direct, effective = dict(self.direct), []
        for decided in settled:
            if occurrences := list(filter(decided.holds_for, self.codebase.options)):
                direct |= {occurrence: [decided.link] for occurrence in occurrences}
                effective.append(decided)
        return replace(self, direct=direct, settled=effective) if effective else self

    @cached_property
    def linked(self) -> list[LinkedOption]:
        return [
            LinkedOption(occurrence, link)
            for occurrence in self.codebase.options
            if occurrence in self.direct or occurrence.signature.identity in self.inferred
            for link in self.direct.get(occurrence)
            or [self.inferred[occurrence.signature.identity]]
        ]

    @cached_property
    def unlinked(self) -> list[OptionOccurrence]:
        linked = {occurrence for occurrence, _ in self.linked}
        return [occurrence for occurrence in self.codebase.options if occurrence not in linked]

    def related(self, occurrences: Iterable[OptionOccurrence]) -> dict[str, list[LinkedOption]]:
        """Options that go with a method but do not show that it is there."""
        found = defaultdict(list)
        for occurrence in occurrences:
            for _, link in self.knowledge.related.matches(occurrence.span, occurrence.signature):
                found[link.target].append(LinkedOption(occurrence, link))
        return dict(found)


def resolve(codebases: Sequence[Codebase], knowledge: Knowledge) -> list[FrameworkLinks]:
    """All at once, as each framework learns from the others."""
    usages = {codebase: name_usages(codebase, knowledge) for codebase in codebases}
    everywhere = [usage for own in usages.values() for usage in own]
    established, births = established_names(everywhere, knowledge), first_seen(codebases)
    oldest: dict[str, dt.date] = {}
    for usage in everywhere:
        oldest[usage.key] = min(usage.since, oldest.get(usage.key, usage.since))
    resolved = [_by_name(own, usages[own], knowledge, established, oldest) for own in codebases]
    for rules in (OWN_RULES, LEARNING_RULES):
        aliases = Aliases([option for links in resolved for option in links.linked], knowledge)
        resolved = [_infer(links, rules, aliases, established, births) for links in resolved]
    return resolved


def _by_name(
    codebase: Codebase,
    usages: Sequence[NameUsage],
    knowledge: Knowledge,
    established: Mapping[str, str],
    oldest: Mapping[str, dt.date],
) -> FrameworkLinks:
    meanings, toss_ups = {}, []
    for usage in usages:
        possible, is_sure = meaning_of(usage, knowledge, established, oldest[usage.key])
        if is_sure:
            meanings[usage.key] = possible[0]
        elif possible and usage.is_whole and not usage.is_only_a_file_name:
            toss_ups.append((usage, possible))
    direct = {
        occurrence: links
        for occurrence in codebase.options
        if (links := direct_links(occurrence, codebase, knowledge, meanings))
    }
    return FrameworkLinks(codebase, knowledge, meanings, toss_ups, direct)


def _infer(
    links: FrameworkLinks,
    rules: Sequence[InferenceRule],
    aliases: Aliases,
    established: Mapping[str, str],
    births: Births,
) -> FrameworkLinks:
    codebase, knowledge = links.codebase, links.knowledge
    names = undoubted_names(codebase, knowledge, {**aliases.names, **established})
    for rule in rules:
        context = RuleContext(codebase, knowledge, links.linked, links.unlinked, aliases, names)
        settled = {knowledge.paper_of(link.target) or link.target for _, link in links.linked}
        accepted: dict[OptionIdentity, MethodLink] = {}
        for evidence in rule(context):
            if _is_accepted(evidence, knowledge, settled, births):
                accepted.setdefault(evidence.occurrence.signature.identity, evidence.link)
        if accepted:
            links = replace(links, inferred={**accepted, **links.inferred})
    return links


def _is_accepted(
    evidence: LinkedOption, knowledge: Knowledge, settled: set[str], births: Births
) -> bool:
    """A guess is taken only about a method that no surer rule has found."""
    occurrence, link = evidence
    if link.rule is Rule.RENAME:
        return True
    is_discovered = link.target not in knowledge.catalog
    if is_discovered and any(knowledge.related.matches(occurrence.span, occurrence.signature)):
        return False
    is_further_part = is_discovered and link.rule is Rule.CITATION
    is_new = (knowledge.paper_of(link.target) or link.target) not in settled
    published = knowledge.published(link.target) or dt.date.min
    return (is_new or is_further_part) and births[
        alias_of(occurrence.signature)
    ] + _LEAD >= published
