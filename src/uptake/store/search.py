"""Full-text search. Only letters and digits reach the database, so no query syntax can."""

import re
from typing import Any

from sqlalchemy import Connection, text

MAX_WORDS = 24
# Ranking every match of a common word would take time in proportion to the corpus.
MAX_CANDIDATES = 200

_WORD = re.compile(r"[^\W_]+")
_PAPERS = {
    "sqlite": "SELECT rowid FROM papers_fts WHERE {column} MATCH :words"
    " ORDER BY rowid DESC LIMIT :limit",
    "postgresql": "SELECT id FROM papers WHERE {column} @@ plainto_tsquery('every_word', :words)"
    " ORDER BY id DESC LIMIT :limit",
}
_TITLE = {"sqlite": "title", "postgresql": "title_fts"}
_EVERYTHING = {"sqlite": "papers_fts", "postgresql": "words_fts"}
_METHODS = {
    "sqlite": "SELECT slug FROM methods_fts JOIN methods_fts_slugs ON id = methods_fts.rowid"
    " WHERE methods_fts MATCH :words",
    "postgresql": "SELECT slug FROM methods"
    " WHERE words_fts @@ plainto_tsquery('every_word', :words)",
}
_IMPLEMENTED_FIRST = " ORDER BY slug IN (SELECT method FROM implementations) DESC, slug"


def paper_ids(
    connection: Connection, query: str, *, title_only: bool, limit: int = MAX_CANDIDATES
) -> list[int]:
    """Row ids of the papers that hold every word, the last stored first."""
    dialect = connection.dialect.name
    column = (_TITLE if title_only else _EVERYTHING)[dialect]
    return _matches(connection, _PAPERS[dialect].format(column=column), query, limit)


def method_slugs(connection: Connection, query: str) -> list[str]:
    """Methods whose names or summary hold every word. The cap drops unimplemented ones first."""
    statement = f"{_METHODS[connection.dialect.name]}{_IMPLEMENTED_FIRST} LIMIT :limit"
    return _matches(connection, statement, query, MAX_CANDIDATES)


def _matches(connection: Connection, statement: str, query: str, limit: int) -> list[Any]:
    words = _WORD.findall(query)[:MAX_WORDS]
    if not words:
        return []
    quoted = " ".join(f'"{word}"' for word in words)
    return list(connection.scalars(text(statement), {"words": quoted, "limit": limit}))
