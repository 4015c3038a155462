"""What the starter findings were read and judged by. A test fails while the shipped ones lag."""

from collections.abc import Collection

from sqlalchemy import Connection

from uptake.advisories.diffs import edits
from uptake.catalog.advisories.loading import advisories_digest
from uptake.catalog.loading import load_catalog
from uptake.catalog.profiles.loading import profiles_digest
from uptake.domain.digests import digest_of
from uptake.names.failures import MATCHER_VERSION
from uptake.objective.tree_offers import OFFERS_VERSION
from uptake.options.reader import EXTRACTOR_VERSION
from uptake.papers.reader import reader_version
from uptake.pipeline.code import rules
from uptake.pipeline.pulls import reading as pulls
from uptake.schema.reader import SCHEMA_VERSION
from uptake.store.starter.versions import stored_versions

# Raise this whenever the same facts and catalog would give other findings.
JUDGEMENT_VERSION = 3


def current_versions() -> dict[str, str]:
    """A new reader whose results are shipped adds its line here."""
    methods = sorted(load_catalog().methods.items())
    versions = {
        "options": EXTRACTOR_VERSION,
        "schemas": SCHEMA_VERSION,
        "patches": edits.READER_VERSION,
        "advisories": advisories_digest(),
        "contribution rules": rules.READER_VERSION,
        "pull requests": pulls.READER_VERSION,
        "papers": reader_version(),
        "failure terms": MATCHER_VERSION,
        "judgements": JUDGEMENT_VERSION,
        "profiles": digest_of(OFFERS_VERSION, profiles_digest(), load_catalog().objectives_digest),
        "spellings": digest_of([(slug, m.name, m.aliases, m.options) for slug, m in methods]),
    }
    return {name: str(version) for name, version in versions.items()}


def versions_behind(connection: Connection, frameworks: Collection[str]) -> dict[str, str]:
    """An analysis judges afresh, but facts keep the version of the sync that read them."""
    stored = stored_versions(connection, frameworks)
    return current_versions() | {
        reader: ", ".join(versions) or "none" for reader, versions in stored.items()
    }
