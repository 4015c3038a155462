"""Which papers the audit screens, and which methods it seeks in a model's report."""

from collections.abc import Iterable, Mapping

from uptake.audit.pool import Pool
from uptake.domain.audit import Landing, PoolPaper
from uptake.domain.findings import Method
from uptake.domain.papers import Paper
from uptake.domain.starter import StarterPaper
from uptake.domain.vocabulary import Origin, PaperKind, Subject

Landings = Mapping[str, Iterable[Landing]]


def pool_with_starter(
    own: Iterable[PoolPaper], starter_papers: Iterable[StarterPaper], landings: Landings
) -> Pool:
    lent = (_pool_paper(paper) for paper in starter_papers if paper.profile.in_pool)
    return Pool.of({paper.arxiv_id: paper for paper in (*lent, *own)}.values(), landings)


def notable_methods(methods: Iterable[Method], landings: Landings) -> list[Method]:
    """Names that only an abstract coins are too often other things in a report's prose."""
    implemented = {landing.method for of_paper in landings.values() for landing in of_paper}
    return [
        method
        for method in methods
        if method.subject == Subject.RL
        and (method.origin != Origin.DISCOVERY or method.slug in implemented)
    ]


def model_name(paper: Paper) -> str:
    return paper.title.partition(":")[0].removesuffix(" Technical Report")


def _pool_paper(paper: StarterPaper) -> PoolPaper:
    profile, is_imported = paper.profile, paper.label_is_imported
    is_general = profile.kind is PaperKind.GENERAL_METHOD
    return PoolPaper(
        profile.arxiv_id, profile.submitted, is_general, paper.component, (), is_imported
    )
