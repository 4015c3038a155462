"""Varied addresses, drawn from the database with a fixed seed."""

import random
import re
from dataclasses import dataclass
from urllib.parse import quote, urlencode

from benchmarks.serving.databases import column

COMMON_WORDS = ["policy", "reward", "language model", "grpo", "reasoning", "entropy collapse"]
PINNED = """
SELECT method || ' ' || short_name || '@' || release
FROM release_states JOIN frameworks ON name = framework
"""


@dataclass(frozen=True)
class Subjects:
    methods: list[str]
    implemented: list[str]
    papers: list[str]
    frameworks: list[str]
    failures: list[str]
    queries: list[str]
    # Of each implemented method, a release of a framework that has it: (slug, `F@VERSION`).
    pinned: list[tuple[str, str]]

    @classmethod
    def of(cls, url: str) -> "Subjects":
        chance = random.Random(0)

        def shuffled(query: str) -> list[str]:
            values = column(url, query)
            return chance.sample(values, len(values))

        queries = list(COMMON_WORDS)
        names = shuffled("SELECT name FROM methods")
        for name, title in zip(names, shuffled("SELECT title FROM papers"), strict=False):
            words = re.findall(r"[a-z]{4,}", title.lower()) or [name]
            start = chance.randrange(len(words))
            queries += [name, chance.choice(words), " ".join(words[start : start + 2])]
        return cls(
            shuffled("SELECT slug FROM methods"),
            shuffled("SELECT DISTINCT method FROM implementations"),
            shuffled("SELECT arxiv_id FROM papers"),
            shuffled("SELECT short_name FROM frameworks WHERE as_of IS NOT NULL"),
            shuffled("SELECT slug FROM failures"),
            queries,
            list(dict(each.split() for each in shuffled(PINNED)).items()),
        )

    def cohort_questions(self, count: int) -> list[dict[str, object]]:
        chance, most = random.Random(0), len(self.frameworks)
        return [
            {
                "window_days": 30 + number,
                "frameworks": ",".join(chance.sample(self.frameworks, chance.randint(1, most))),
            }
            for number in range(count)
        ]

    def pages(self, count: int) -> dict[str, list[str]]:
        """By kind, `count` addresses that all differ, so that none is answered from a kept page."""

        def varied(paths: list[str]) -> list[str]:
            return [
                f"{path}{'&' if '?' in path else '?'}visit={number}"
                for number in range(count)
                for path in [paths[number % len(paths)]]
            ]

        return {
            "home": varied(["/", *(f"/?framework={each}" for each in self.frameworks)]),
            "any method": varied(under("/methods", self.methods)),
            "implemented method": varied(under("/methods", self.implemented)),
            "method at a release": varied(at_releases(self.pinned)),
            "paper": varied(under("/papers", self.papers)),
            "framework": varied(under("/frameworks", self.frameworks)),
            "failure": varied(under("/failures", self.failures)),
            "audit": varied(["/audit"]),
            "audit, a new scope": [
                f"/audit?{urlencode(each)}" for each in self.cohort_questions(count)
            ],
            "cohorts": cohorts(self.cohort_questions(count)),
            **{name: varied([f"/{name}"]) for name in ("changes", "review", "status")},
            "search": searches(self.queries[:count]),
        }


def under(folder: str, names: list[str]) -> list[str]:
    return [f"{folder}/{quote(name)}" for name in names]


def at_releases(pinned: list[tuple[str, str]]) -> list[str]:
    return [f"/methods/{quote(slug)}?{urlencode({'framework': spec})}" for slug, spec in pinned]


def searches(queries: list[str]) -> list[str]:
    return [f"/search?{urlencode({'q': query})}" for query in queries]


def cohorts(questions: list[dict[str, object]]) -> list[str]:
    return [f"/api/v1/cohorts?{urlencode(each)}" for each in questions]
