"""Link every framework's options to methods, each framework learning from the others."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Sequence

from uptake.matching.codebase import Codebase, Site, Way
from uptake.matching.known import Candidate, Knowledge
from uptake.matching.linking.by_citation import links_by_citation, links_by_commit, links_by_docs
from uptake.matching.linking.by_description import links_by_note, links_by_subject
from uptake.matching.linking.by_name import NameUse, name_uses
from uptake.matching.linking.forms import Form
from uptake.matching.linking.homonyms import Usage, choose, needs_no_support
from uptake.matching.linking.learning import (
    Aliases,
    Births,
    alias_of,
    established_names,
    first_seen,
    undoubted_names,
)
from uptake.matching.linking.links import Link, Rank, Rule
from uptake.matching.linking.renames import former_names

_LEAD = dt.timedelta(days=60)


class Linker:
    """What the options of one framework mean."""

    def __init__(self, codebase: Codebase, knowledge: Knowledge) -> None:
        self.codebase = codebase
        self.knowledge = knowledge
        self.toss_ups: list[tuple[Usage, list[Candidate]]] = []
        self.inferred: dict[tuple[str, str], Link] = {}
        self._meanings: dict[str, Candidate] = {}
        self._direct: dict[Site, list[Link]] = {}
        uses: dict[str, list[tuple[Site, NameUse]]] = defaultdict(list)
        self._spelled: set[Site] = set()
        for site, form in codebase.ways:
            if links := self._by_spelling(site, form):
                self._spelled.add(site)
            for use in name_uses(site, form, knowledge.names):
                if use.is_whole or not links:
                    uses[use.key].append((site, use))
        related = self.related(codebase.ways).values()
        self._companions = {form.identity for ways in related for (_, form), _ in ways}
        self.usages = [Usage(codebase, key, found) for key, found in uses.items()]

    def links(self, site: Site, form: Form) -> list[Link]:
        """For an option of the history or of a release."""
        found = self._by_spelling(site, form)
        wholes = {self.knowledge.whole_of(link.target) for link in found}
        for use in name_uses(site, form, self.knowledge.names):
            if link := self._by_name(use, bool(found), wholes):
                found.append(link)
        inferred = self.inferred.get(form.identity)
        return found or ([inferred] if inferred else [])

    def linked(self) -> list[tuple[Way, Link]]:
        return [
            ((site, form), link)
            for site, form in self.codebase.ways
            for link in self._direct.get(site) or filter(None, [self.inferred.get(form.identity)])
        ]

    def related(self, ways: Iterable[Way]) -> dict[str, list[tuple[Way, Link]]]:
        """Options that go with a method but do not show that it is there."""
        found = defaultdict(list)
        for site, form in ways:
            for _, link in self.knowledge.related.matches(site.span, form):
                found[link.target].append(((site, form), link))
        return dict(found)

    def unlinked(self) -> list[Way]:
        return [
            (site, form)
            for site, form in self.codebase.ways
            if site not in self._direct and form.identity not in self.inferred
        ]

    def of_unexplained_commits(self) -> list[Way]:
        """The unlinked options of commits that brought no known method."""
        explained = {self.codebase.birth(form).added.sha for (_, form), _ in self.linked()}
        return [way for way in self.unlinked() if way[0].added.sha not in explained]

    def decide_names(self, established: dict[str, str], oldest: dict[str, dt.date]) -> None:
        for usage in self.usages:
            candidates = self.knowledge.names[usage.key]
            chosen = choose(usage, candidates, established, oldest[usage.key])
            is_uncited = usage.is_whole and not usage.supported(candidates)
            if is_uncited and len(credited := usage.credited(self.knowledge)) == 1:
                chosen = credited
            if len(chosen) == 1 and self._is_convincing(usage, chosen[0], established):
                self._meanings[usage.key] = chosen[0]
            elif chosen and usage.is_whole and not usage.is_only_a_file_name:
                self.toss_ups.append((usage, chosen))
        named = {site for usage in self.usages for site, _ in usage.uses}
        for site, form in self.codebase.ways:
            if (site in named or site in self._spelled) and (links := self.links(site, form)):
                self._direct[site] = links

    def infer(self, found: Iterable[tuple[Form, Link]], births: Births) -> None:
        """Takes guesses only about methods that are not found yet."""
        knowledge = self.knowledge
        targets = {link.target for links in self._direct.values() for link in links}
        targets |= {link.target for link in self.inferred.values()}
        settled = {knowledge.paper_of(target) or target for target in targets}
        for form, link in found:
            if form.identity in self._companions and link.target not in knowledge.catalog:
                continue
            is_further_part = link.rule is Rule.CITATION and link.target not in knowledge.catalog
            is_new = (knowledge.paper_of(link.target) or link.target) not in settled
            published = knowledge.published(link.target) or dt.date.min
            # An option that some framework had long before the paper was not made for it.
            if (is_new or is_further_part) and births[alias_of(form)] + _LEAD >= published:
                self.inferred.setdefault(form.identity, link)

    def follow_renames(self) -> None:
        for form, link in former_names(self.codebase, self.linked(), self.unlinked()):
            self.inferred.setdefault(form.identity, link)

    def _is_convincing(self, usage: Usage, chosen: Candidate, established: dict[str, str]) -> bool:
        if chosen.in_catalog or usage.supported([chosen]):
            return True
        is_established = established.get(usage.key) == chosen.target
        return is_established or needs_no_support(usage, chosen, self.knowledge)

    def _by_spelling(self, site: Site, form: Form) -> list[Link]:
        return [
            link
            for spelling, link in self.knowledge.spellings.matches(site.span, form)
            if not spelling.beside or self._is_beside(site, spelling.beside)
        ]

    def _is_beside(self, site: Site, word: str) -> bool:
        return any(
            word in form.keys[0] or word == form.value for _, form in self.codebase.neighbours(site)
        )

    def _by_name(self, use: NameUse, is_spelled: bool, wholes: set[str | None]) -> Link | None:
        meaning = self._meanings.get(use.key)
        if meaning is None or meaning.target in wholes:
            return None
        if not use.is_whole and (is_spelled or meaning.is_common):
            return None
        # `loss=ppo` is the clipped loss that most methods share; the catalog knows better keys.
        is_vague = meaning.is_common and use.rank == Rank.NAMED_VALUE
        return Link(meaning.target, use.rule, Rank.COMMON_NAME_AS_VALUE if is_vague else use.rank)


def link_all(codebases: Sequence[Codebase], knowledge: Knowledge) -> list[Linker]:
    """Surest first: names and spellings, citations, what other frameworks teach, then prose."""
    knowledge.add_cited({each for codebase in codebases for each in codebase.cited})
    linkers = [Linker(codebase, knowledge) for codebase in codebases]
    usages = [usage for linker in linkers for usage in linker.usages]
    established, births = established_names(usages, knowledge), first_seen(codebases)
    oldest: dict[str, dt.date] = {}
    for usage in usages:
        oldest[usage.key] = min(usage.since, oldest.get(usage.key, usage.since))
    for linker in linkers:
        linker.decide_names(established, oldest)
        linker.infer(links_by_citation(linker.codebase, knowledge, linker.unlinked()), births)
        linker.infer(links_by_commit(linker.codebase, knowledge, linker.unlinked()), births)
        linker.infer(links_by_docs(linker.codebase, knowledge, linker.unlinked()), births)
    aliases = Aliases([each for linker in linkers for each in linker.linked()], knowledge)
    for linker in linkers:
        linker.infer(aliases.links(linker.unlinked()), births)
        names = undoubted_names(linker.codebase, knowledge, aliases.names | established)
        rare = {key: each for key, each in names.items() if not knowledge.is_household_name(key)}
        linker.infer(links_by_note(linker.unlinked(), rare), births)
        linker.infer(
            links_by_subject(linker.codebase, linker.of_unexplained_commits(), names, rare), births
        )
        linker.follow_renames()
    return linkers
