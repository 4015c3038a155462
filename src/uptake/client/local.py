"""The read commands over this machine's own database."""

from uptake.client.interface import Client
from uptake.domain.errors import InputError
from uptake.domain.vocabulary import Syntax
from uptake.queries.advisory.listing import AdvisoryFilter, ListedAdvisory, list_advisories
from uptake.queries.explain.answer import explain
from uptake.queries.explain.records import Explanation
from uptake.queries.framework.compare import Comparison, compare
from uptake.queries.framework.real_versions import find_real_target, find_real_targets
from uptake.queries.framework.targets import find_targets
from uptake.queries.lookup.scan import Scan, scan
from uptake.queries.method.check import Check, check
from uptake.queries.option.listing import KeyListing, list_keys
from uptake.queries.paging import Page
from uptake.queries.pasted import decoded
from uptake.queries.snapshot import Reader
from uptake.settings import Settings


class LocalClient(Client):
    def __init__(self, settings: Settings) -> None:
        self._reader = Reader.of(settings.database, settings.operator_catalog)
        with self._reader.open() as snapshot:
            is_ready = snapshot.is_of_this_release
        if not is_ready:
            from uptake.pipeline.startup import open_instance, renew_findings

            renew_findings(instance := open_instance(settings))
            instance.engine.dispose()

    def check(self, query: str, framework: str | None = None) -> Check:
        with self._reader.open() as snapshot:
            return check(snapshot, query, find_real_targets(snapshot, framework))

    def explain(
        self, text: str, framework: str, to: str | None = None, syntax: str | None = None
    ) -> Explanation:
        if syntax and syntax not in list(Syntax):
            raise InputError(f"`syntax` takes one of {', '.join(Syntax)}.")
        with self._reader.open() as snapshot:
            source = find_real_target(snapshot, framework)
            target = find_real_target(snapshot, to) if to else None
            read_as = Syntax(syntax) if syntax else None
            return explain(snapshot, _as_pasted(text), source, target, read_as)

    def options(self, framework: str, query: str = "", entry: str | None = None) -> KeyListing:
        with self._reader.open() as snapshot:
            return list_keys(snapshot, find_real_target(snapshot, framework), query, entry)

    def compare(self, before: str, after: str, entry: str | None = None) -> Comparison:
        with self._reader.open() as snapshot:
            sides = find_real_target(snapshot, before), find_real_target(snapshot, after)
            return compare(snapshot, *sides, entry)

    def scan(self, text: str, framework: str | None = None) -> Scan:
        with self._reader.open() as snapshot:
            return scan(snapshot, _as_pasted(text), find_targets(snapshot, framework))

    def close(self) -> None:
        self._reader.engine.dispose()

    def _advisories(self, wanted: AdvisoryFilter) -> Page[ListedAdvisory]:
        with self._reader.open() as snapshot:
            return list_advisories(snapshot, wanted)


def _as_pasted(text: str) -> str:
    """Held to a server's limits, so that both clients answer alike."""
    return decoded(text.encode(errors="replace"))
