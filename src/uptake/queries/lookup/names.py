"""Find what a name, alias, option, id, link or title stands for. It never guesses."""

from dataclasses import dataclass, field

from sqlalchemy import bindparam, select

from uptake.domain.errors import InputError
from uptake.domain.vocabulary import Origin, name_key
from uptake.names.everyday import is_everyday
from uptake.queries.base import columns
from uptake.queries.errors import NotFoundError
from uptake.queries.framework.targets import Target, framework_called
from uptake.queries.lookup.spelling import spelled_like
from uptake.queries.lookup.typed_query import id_in, split_framework
from uptake.queries.lookup.typed_settings import selected_by
from uptake.queries.method import summary as methods
from uptake.queries.method.summary import MethodSummary
from uptake.queries.paper import summary as papers
from uptake.queries.paper.summary import PaperSummary
from uptake.queries.snapshot import Snapshot
from uptake.store import search
from uptake.store.tables.findings import MethodKeyRow
from uptake.store.tables.papers import PaperNameRow

MAX_QUERY_LENGTH = 400
MIN_WORDS_OF_PARTIAL_TITLE = 4

_key, _coined = columns(MethodKeyRow), columns(PaperNameRow)
_METHOD_KEYS = select(_key.method, _key.kind).where(_key.key == bindparam("key"))
_COINED = select(_coined.arxiv_id, _coined.position).where(_coined.key == bindparam("key"))
_COINED_BY = select(_coined.key).where(_coined.arxiv_id == bindparam("id"))


@dataclass(frozen=True)
class Resolution:
    """`methods` and `papers` (those with no method) answer the query; `namesakes` do not.

    Several methods of `one_paper` are no ambiguity: the query named their paper.
    """

    methods: list[MethodSummary] = field(default_factory=list)
    papers: list[PaperSummary] = field(default_factory=list)
    namesakes: list[MethodSummary] = field(default_factory=list)
    one_paper: bool = False

    def __bool__(self) -> bool:
        return bool(self.methods or self.papers)

    @property
    def ambiguous(self) -> bool:
        return not self.one_paper and len(self.methods) + len(self.papers) > 1

    @property
    def headline(self) -> MethodSummary | None:
        """The one method that the paper's title names, which then answers for the paper."""
        titled = [method for method in self.methods if _is_in_title(method)]
        return titled[0] if self.one_paper and len(titled) == 1 else None


def tidy(query: str) -> str:
    """The query on one line, without the quotes or control characters that pasting brings."""
    if len(query) > MAX_QUERY_LENGTH:
        raise InputError(f"A query can have at most {MAX_QUERY_LENGTH} characters.")
    printable = "".join(char if char.isprintable() else " " for char in query)
    return " ".join(printable.split()).strip("`“”")


def resolve(snapshot: Snapshot, query: str) -> Resolution:
    query = tidy(query)
    if arxiv_id := id_in(query):
        return _of_papers(snapshot, [arxiv_id])
    if not name_key(query):
        return Resolution()
    if framework := framework_called(snapshot, query):
        # Only a method's own name, spelled as it is and as the framework is not, outweighs that.
        named = _by_name(snapshot, query)
        is_method = any(query == method.name != framework.title for method in named.methods)
        return named if is_method else Resolution()
    # A slug with a hyphen is no way to write a name, and may fold to another method's.
    if "-" in query and query.islower() and (exact := _by_slug(snapshot, query)).methods:
        named = _by_name(snapshot, query)
        return named if exact.methods[0] in named.methods else exact
    return (
        _by_name(snapshot, query)
        or _by_slug(snapshot, query)
        or Resolution(selected_by(snapshot, query))
        or _by_title(snapshot, query)
    )


def slugs_named(snapshot: Snapshot, name: str) -> set[str]:
    """For a filter, which takes a slug or any name. An empty list would read as "nowhere"."""
    if name in methods.every_method(snapshot):
        return {name}
    if found := resolve(snapshot, name).methods:
        return {method.slug for method in found}
    near = [method.slug for method in spelled_like(snapshot, name)]
    raise NotFoundError(f"No method is called {name}.", near)


def without_framework(snapshot: Snapshot, query: str) -> tuple[str, Target | None]:
    """What a question asks about and in which framework, unless the whole is a name or a title."""
    rest, target = split_framework(snapshot, query)
    if rest in ("", query):
        return query, None
    whole, part = resolve(snapshot, query), resolve(snapshot, rest)
    is_another = whole and (whole.methods, whole.papers) != (part.methods, part.papers)
    return (rest, target) if (target or part) and not is_another else (query, None)


def _by_name(snapshot: Snapshot, name: str) -> Resolution:
    key, execute = name_key(name), snapshot.connection.execute
    rows = execute(_METHOD_KEYS, {"key": key}).all()
    named = [row.method for row in rows if row.kind != "option"]
    found = methods.by_slug(snapshot, [row.method for row in rows])
    # An abstract also names what it is compared with, which has a paper of its own.
    own = [method for method in found if is_established(method) or _is_called(method, key)]
    coined = [] if own else execute(_COINED, {"key": key}).all()
    main = [row.arxiv_id for row in coined if row.position == 0]
    if not (own or main) and is_everyday(name, is_main_name=False):
        # As `MiniMax-M1`, for the report that brought a method.
        report = _of_papers(snapshot, [row.arxiv_id for row in coined])
        is_known = report.one_paper and any(map(is_established, report.methods))
        return Resolution() if is_everyday(name, is_main_name=is_known) else report
    if found := own or ([] if main else found):
        # A paper may coin, for something else, a word that frameworks use as an option.
        by_name = [method for method in found if method.slug in named]
        return _choose(by_name if any(map(is_established, by_name)) else found, key)
    return _of_papers(snapshot, main or [row.arxiv_id for row in coined])


def is_established(method: MethodSummary) -> bool:
    return bool(method.implemented_in) or _is_curated(method)


def _is_called(method: MethodSummary, key: str) -> bool:
    return key in (name_key(method.name), name_key(method.expansion or ""))


def _choose(candidates: list[MethodSummary], key: str) -> Resolution:
    """The plain slug answers for a shared name if it is curated or alone in being implemented."""
    plain = [method for method in candidates if name_key(method.slug) == key]
    implemented = [method for method in candidates if method.implemented_in]
    chosen = [method for method in plain if _is_curated(method) or implemented == [method]]
    if not plain and len(implemented) <= 1:
        chosen = [method for method in implemented if _is_curated(method)]
    if len(chosen) != 1:
        return Resolution(candidates)
    return Resolution(chosen, namesakes=[method for method in candidates if method not in chosen])


def _is_curated(method: MethodSummary) -> bool:
    return method.origin != Origin.DISCOVERY


def _is_in_title(method: MethodSummary) -> bool:
    title = method.paper_title or ""
    if method.expansion and name_key(method.expansion) in name_key(title):
        return True
    return name_key(method.name) in map(name_key, (*title.split(), *title.split(":")))


def _by_slug(snapshot: Snapshot, query: str) -> Resolution:
    if " " in query:
        return Resolution()
    return Resolution(methods.by_slug(snapshot, [methods.current_slug(snapshot, query.lower())]))


def _by_title(snapshot: Snapshot, query: str) -> Resolution:
    key = name_key(query)
    row_ids = search.paper_ids(snapshot.connection, query, title_only=True)
    # A few words can only be a whole title, which is then about as long as they are.
    longest = None if len(query.split()) >= MIN_WORDS_OF_PARTIAL_TITLE else 2 * len(query)
    keys = {
        row_id: name_key(title)
        for row_id, title in papers.titles(snapshot, row_ids).items()
        if longest is None or len(title) <= longest
    }
    if whole := [row_id for row_id, title in keys.items() if title == key]:
        return _of_papers(snapshot, whole)
    partial = [row_id for row_id, title in keys.items() if key in title]
    if len(partial) == 1 and longest is None:
        return _of_papers(snapshot, partial)
    return Resolution()


def _of_papers(snapshot: Snapshot, arxiv_ids: list[str]) -> Resolution:
    found = methods.of_papers(snapshot, arxiv_ids)
    slugs = {method.slug for method in found}
    wholes = [method for method in found if method.part_of not in slugs]
    if len(arxiv_ids) == 1 and len(wholes) > 1:
        coined = snapshot.connection.scalars(_COINED_BY, {"id": arxiv_ids[0]}).all()
        wholes.sort(
            key=lambda method: (not _is_in_title(method), name_key(method.name) not in coined)
        )
    return Resolution(
        wholes,
        papers.by_id(snapshot, set(arxiv_ids).difference(method.arxiv_id for method in found)),
        one_paper=len(arxiv_ids) == 1,
    )
