"""What `uptake.connect` returns. Each method gives the record that the REST API does."""

from abc import ABC, abstractmethod
from typing import Self

from uptake.queries.advisory.listing import AdvisoryFilter, ListedAdvisory
from uptake.queries.explain.records import Explanation
from uptake.queries.framework.compare import Comparison
from uptake.queries.lookup.scan import Scan
from uptake.queries.method.check import Check
from uptake.queries.option.listing import KeyListing
from uptake.queries.paging import MAX_LIMIT, Page


class Client(ABC):
    """A framework is `F` or `F@VERSION`. A question that cannot be put raises `InputError`."""

    @abstractmethod
    def check(self, query: str, framework: str | None = None) -> Check:
        """Where a method can be used, with which block, and what is known to be wrong."""

    @abstractmethod
    def explain(
        self, text: str, framework: str, to: str | None = None, syntax: str | None = None
    ) -> Explanation:
        """What a config computes, its problems, and what becomes of it in `to`."""

    @abstractmethod
    def options(self, framework: str, query: str = "", entry: str | None = None) -> KeyListing:
        """A version's keys, or those that hold the words of `query`."""

    @abstractmethod
    def compare(self, before: str, after: str, entry: str | None = None) -> Comparison:
        """The methods and keys that a move or an upgrade changes."""

    @abstractmethod
    def scan(self, text: str, framework: str | None = None) -> Scan:
        """The status of every paper and method that a text names."""

    def advisories(
        self, framework: str | None = None, method: str | None = None
    ) -> list[ListedAdvisory]:
        """The newest first. With a version, only that release's known issues."""
        asked = {"framework": framework, "method": method, "limit": MAX_LIMIT}
        wanted = AdvisoryFilter.model_validate(asked)
        found: list[ListedAdvisory] = []
        while True:
            page = self._advisories(wanted)
            found += page.items
            if not page.next_cursor:
                return found
            wanted.cursor = page.next_cursor

    @abstractmethod
    def close(self) -> None:
        """Also done on leaving a `with` block."""

    @abstractmethod
    def _advisories(self, wanted: AdvisoryFilter) -> Page[ListedAdvisory]: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()
