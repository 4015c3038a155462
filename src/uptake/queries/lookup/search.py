"""Search: what the query names exactly, then methods and papers that hold its words."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import urlencode

from pydantic import Field

from uptake.queries.base import Record
from uptake.queries.failure.summary import FailureSummary, described_by
from uptake.queries.framework.targets import Target
from uptake.queries.lookup import spelling
from uptake.queries.lookup.loose_names import named_in, titled_in
from uptake.queries.lookup.names import Resolution, is_established, resolve, tidy, without_framework
from uptake.queries.lookup.typed_query import framework_like, gist, id_in, target_named
from uptake.queries.lookup.typed_settings import selected_in_words
from uptake.queries.method import summary as methods
from uptake.queries.method.summary import MethodSummary
from uptake.queries.option.records import FoundKey
from uptake.queries.option.search import find_keys
from uptake.queries.paper import summary as papers
from uptake.queries.paper.summary import PaperSummary
from uptake.queries.snapshot import Snapshot
from uptake.store import search as full_text

DEFAULT_RESULTS = 20
MAX_RESULTS = 100
SUGGESTIONS = 8


class NamedFramework(Record):
    title: str
    spec: str = Field(description="As the `framework` parameter takes it.")
    path: str = Field(description="Its page on this site.")

    @classmethod
    def of(cls, target: Target) -> "NamedFramework":
        # Pages take stable releases alone.
        shown = Target(target.framework, target.release)
        version = f"?{urlencode({'version': shown.tag})}" if shown.tag else ""
        path = f"/frameworks/{shown.framework.short_name}{version}"
        return cls(title=shown.label, spec=shown.spec, path=path)


class SearchResults(Record):
    query: str
    arxiv_id: str | None = Field(description="The id that the query spells, stored or not.")
    exact_methods: list[MethodSummary] = Field(description="Several where a name is shared.")
    exact_papers: list[PaperSummary] = Field(description="Named papers that have no method.")
    failures: list[FailureSummary] = Field(description="Those that the query describes.")
    keys: list[FoundKey] = Field(description="Of any release, that hold the words.")
    methods: list[MethodSummary]
    papers: list[PaperSummary]
    spelled_like: list[MethodSummary] = Field(description="What may have been meant.")
    corrected_query: str | None = Field(description="What was searched for, if not `query`.")
    framework: NamedFramework | None = Field(default=None, description="What the query names.")
    within: NamedFramework | None = Field(
        default=None, description="The framework that it asks about, as `GSPO verl` does."
    )


class Suggestion(Record):
    name: str
    description: str | None
    path: str = Field(description="The page on this site.")


@dataclass(frozen=True)
class _Query:
    """`words` are left to look for, and `likelier` are adopted methods that a typo would hide."""

    words: str
    named: Resolution
    likelier: list[MethodSummary]
    framework: Target | None
    within: Target | None

    @property
    def exact(self) -> list[MethodSummary]:
        return self.named.methods + self.named.namesakes


def search(snapshot: Snapshot, query: str, limit: int = DEFAULT_RESULTS) -> SearchResults:
    query = tidy(query)
    asked = _read(snapshot, query)
    named, exact, words, framework = asked.named, asked.exact, asked.words, asked.framework
    shown = {method.arxiv_id for method in exact} | {paper.arxiv_id for paper in named.papers}

    def holding(text: str) -> tuple[list[MethodSummary], list[PaperSummary]]:
        related = _related_methods(snapshot, text, exact)[:limit]
        return related, _papers(snapshot, text, shown | {m.arxiv_id for m in related}, limit)

    related, others = holding(words)
    failures = described_by(snapshot, words)
    among = [asked.within.framework] if asked.within else None
    keys = [] if framework else find_keys(snapshot, words, limit, among)
    near = asked.likelier
    if not (near or exact or related or failures or keys or framework):
        near = spelling.spelled_like(snapshot, words)
    corrected = words
    if not (named or related or others or near or failures or keys or framework):
        corrected = spelling.corrected(snapshot, words)
        related, others = holding(corrected)
        failures = described_by(snapshot, corrected)
    return SearchResults(
        query=query,
        arxiv_id=id_in(query),
        exact_methods=exact,
        exact_papers=named.papers,
        failures=failures,
        keys=keys,
        methods=related,
        papers=others,
        spelled_like=near,
        corrected_query=corrected if corrected != words and (related or others) else None,
        framework=NamedFramework.of(framework) if framework else None,
        within=NamedFramework.of(asked.within) if asked.within else None,
    )


def suggest(snapshot: Snapshot, typed: str) -> list[Suggestion]:
    """For a box that is still being typed in. What frameworks have adopted comes first."""
    asked = _read(snapshot, typed := tidy(typed))
    exact, words, framework, within = asked.exact, asked.words, asked.framework, asked.within
    failures = described_by(snapshot, words)
    likely = asked.likelier + exact + ([] if failures else spelling.starting_with(snapshot, words))
    found = likely + _related_methods(snapshot, words, exact)
    found = found or ([] if failures or framework else spelling.spelled_like(snapshot, words))
    asked_of = f"?{urlencode({'framework': NamedFramework.of(within).spec})}" if within else ""

    def of_methods(some: list[MethodSummary]) -> list[Suggestion]:
        return [
            Suggestion(
                name=method.name,
                description=method.description,
                path=f"/methods/{method.slug}{asked_of}",
            )
            for method in some[:SUGGESTIONS]
        ]

    suggestions = [
        Suggestion(name=shown.title, description="Framework", path=shown.path)
        for shown in ([NamedFramework.of(framework)] if framework else [])
    ]
    suggestions += of_methods([method for method in likely if method.implemented_in])
    suggestions += [
        Suggestion(
            name=paper.title or typed, description=paper.arxiv_id, path=f"/papers/{paper.arxiv_id}"
        )
        for paper in asked.named.papers
    ]
    suggestions += [
        Suggestion(
            name=failure.title,
            description=failure.summary,
            path=f"/failures/{failure.slug}{asked_of}",
        )
        for failure in failures
    ]
    suggestions += of_methods(list({method.slug: method for method in found}.values()))
    return list({shown.path: shown for shown in suggestions}.values())[:SUGGESTIONS]


def _read(snapshot: Snapshot, query: str) -> _Query:
    framework = target_named(snapshot, gist(query))
    asked, within = (query, None) if framework else without_framework(snapshot, query)
    named = resolve(snapshot, asked) or titled_in(snapshot, asked)
    if not (framework or any(map(is_established, named.methods))):
        framework = framework_like(snapshot, query)
    words, likelier = "" if id_in(query) else asked, []
    if not framework:
        exact = named.methods + named.namesakes
        likelier = spelling.adopted_with_letters_swapped(snapshot, words, exact)
        if not (named or likelier):
            likelier = spelling.adopted_one_letter_away(snapshot, words)
    return _Query(words, named, likelier, framework, within)


def _related_methods(
    snapshot: Snapshot, words: str, exact: Iterable[MethodSummary]
) -> list[MethodSummary]:
    known = methods.every_method(snapshot)
    slugs = {method.slug for method in spelling.starting_with(snapshot, words)}
    slugs.update(full_text.method_slugs(snapshot.connection, words))
    first = [method.slug for method in named_in(snapshot, words)]
    first += _by_prominence(known, selected_in_words(snapshot, words))
    shown = {method.slug for method in exact}
    ranked = dict.fromkeys(first + _by_prominence(known, slugs))
    return [known[slug] for slug in ranked if slug not in shown]


def _by_prominence(known: dict[str, MethodSummary], slugs: set[str]) -> list[str]:
    return sorted(slugs & known.keys(), key=lambda slug: methods.prominence(known[slug]))


def _papers(
    snapshot: Snapshot, words: str, shown: set[str | None], limit: int
) -> list[PaperSummary]:
    """Titles with the phrase, titles with the words (the shortest first), then abstracts."""
    connection, phrase = snapshot.connection, words.casefold()
    titles = papers.titles(snapshot, full_text.paper_ids(connection, words, title_only=True))
    ranked = sorted(
        titles.keys() - shown,
        key=lambda row_id: (phrase not in titles[row_id].casefold(), len(titles[row_id]), row_id),
    )[:limit]
    if len(ranked) < limit:
        wanted = limit + len(shown)
        row_ids = full_text.paper_ids(connection, words, title_only=False, limit=wanted)
        others = papers.titles(snapshot, row_ids).keys() - shown - titles.keys()
        ranked += sorted(others, reverse=True)[: limit - len(ranked)]
    return sorted(papers.by_id(snapshot, ranked), key=lambda paper: ranked.index(paper.arxiv_id))
