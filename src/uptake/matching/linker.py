"""Link every framework's options to methods, each framework learning from the others."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from uptake.domain.code import OptionKind
from uptake.matching.by_citation import links_by_citation, links_by_commit
from uptake.matching.by_name import NameUse, name_uses
from uptake.matching.codebase import Codebase, Site, Way
from uptake.matching.forms import Form, Shape
from uptake.matching.homonyms import Usage, choose, needs_no_support
from uptake.matching.known import Candidate, Knowledge
from uptake.matching.links import Link, Rank, Rule
from uptake.matching.renames import former_names
from uptake.options.words import ALGORITHM_WORDS, words

_Aliases = dict[tuple[str, str], str]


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
        self._spelled: dict[Site, list[Link]] = {}
        for site, form in codebase.ways:
            if links := self._by_spelling(site, form):
                self._spelled[site] = links
            for use in name_uses(site, form, knowledge.names):
                if use.is_whole or not links:
                    uses[use.key].append((site, use))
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

    def decide_names(self, established: dict[str, str], oldest: dict[str, dt.date]) -> None:
        for usage in self.usages:
            candidates = self.knowledge.names[usage.key]
            chosen = choose(usage, candidates, established, oldest[usage.key])
            if len(chosen) == 1 and self._is_convincing(usage, chosen[0], established):
                self._meanings[usage.key] = chosen[0]
            elif chosen and usage.is_whole:
                self.toss_ups.append((usage, chosen))
        named = {site for usage in self.usages for site, _ in usage.uses}
        for site, form in self.codebase.ways:
            if (site in named or site in self._spelled) and (links := self.links(site, form)):
                self._direct[site] = links

    def infer(self, found: Iterable[tuple[Form, Link]], only_new_methods: bool = True) -> None:
        """A catalog method that is already found needs no guesses about further options."""
        papers = {self.knowledge.paper_of(link.target) for _, link in self.linked()}
        for form, link in list(found):
            is_settled = link.target in self.knowledge.catalog and only_new_methods
            if not (is_settled and self.knowledge.paper_of(link.target) in papers):
                self.inferred.setdefault(form.identity, link)

    def _is_convincing(self, usage: Usage, chosen: Candidate, established: dict[str, str]) -> bool:
        if chosen.in_catalog or usage.supported([chosen]):
            return True
        return established.get(usage.key) == chosen.target or needs_no_support(usage, chosen)

    def _by_spelling(self, site: Site, form: Form) -> list[Link]:
        return [
            link
            for spelling, link in self.knowledge.spellings.matches(site.span, form)
            if not spelling.beside or self._is_beside(site, spelling.beside)
        ]

    def _is_beside(self, site: Site, word: str) -> bool:
        return any(word in form.keys[0] for _, form in self.codebase.neighbours(site))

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
    linkers = [Linker(codebase, knowledge) for codebase in codebases]
    usages = [usage for linker in linkers for usage in linker.usages]
    oldest: dict[str, dt.date] = {}
    for usage in usages:
        oldest[usage.key] = min(usage.since, oldest.get(usage.key, usage.since))
    established = _established_names(usages, knowledge)
    for linker in linkers:
        linker.decide_names(established, oldest)
        linker.infer(links_by_citation(linker.codebase, knowledge, linker.unlinked()))
        linker.infer(links_by_commit(linker.codebase, knowledge, linker.unlinked()))
    aliases = _learned_aliases(linkers)
    for linker in linkers:
        linker.infer(
            (form, Link(target, Rule.ALIAS, Rank.INFERRED))
            for site, form in linker.unlinked()
            if site.span.option.kind is not OptionKind.DOCUMENTED
            and (target := aliases.get(_alias(form)))
        )
        renamed = former_names(linker.codebase, linker.linked(), linker.unlinked())
        linker.infer(renamed, only_new_methods=False)
    return linkers


def _established_names(usages: Sequence[Usage], knowledge: Knowledge) -> dict[str, str]:
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for usage in usages:
        supported = usage.supported(knowledge.names[usage.key])
        if len(supported) == 1 and usage.is_whole:
            votes[usage.key][supported[0].target] += 1
    return {key: target for key, counts in votes.items() if (target := _majority(counts))}


def _learned_aliases(linkers: Sequence[Linker]) -> _Aliases:
    """Spellings that citations tie to one method, and that say enough to be carried over."""
    votes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for linker in linkers:
        for (_, form), link in linker.linked():
            if link.rule in (Rule.CITATION, Rule.COMMIT) and _is_telling(linker.knowledge, form):
                votes[_alias(form)][link.target] += 1
    return {alias: target for alias, counts in votes.items() if (target := _majority(counts))}


def _alias(form: Form) -> tuple[str, str]:
    return ("*", form.value) if form.is_selector and _is_coined(form.value) else form.identity


def _is_coined(value: str) -> bool:
    return bool(value) and value not in {"sequence", "token", "batch", "group", "mean", "sum"}


def _is_telling(knowledge: Knowledge, form: Form) -> bool:
    if form.shape is Shape.CHOICE and _alias(form)[0] == "*":
        return not knowledge.is_common_word(form.value) and form.value not in ALGORITHM_WORDS
    return len(words(" ".join(form.identity))) >= 3


def _majority(counts: Counter[str]) -> str | None:
    target, count = counts.most_common(1)[0]
    return target if count * 3 > counts.total() * 2 else None
