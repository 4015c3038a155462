"""Add full-text search over papers and methods, kept current by the database itself."""

from alembic import op

revision = "0002"
down_revision = "0001"

_TOKENIZER = "tokenize='porter unicode61 remove_diacritics 2'"
_ADD_PAPER = (
    "INSERT INTO papers_fts (rowid, title, abstract) VALUES (new.id, new.title, new.abstract);"
)
_DROP_PAPER = """INSERT INTO papers_fts (papers_fts, rowid, title, abstract)
    VALUES ('delete', old.id, old.title, old.abstract);"""
_METHOD_WORDS = """new.name || ' ' || coalesce(new.expansion, '') || ' ' ||
    coalesce(new.summary, '') || ' ' ||
    coalesce((SELECT group_concat(value, ' ') FROM json_each(new.aliases)), '')"""
_ADD_METHOD = f"""INSERT INTO methods_fts_slugs (slug) VALUES (new.slug);
    INSERT INTO methods_fts (rowid, words)
    SELECT id, {_METHOD_WORDS} FROM methods_fts_slugs WHERE slug = new.slug;"""
_DROP_METHOD = """DELETE FROM methods_fts
    WHERE rowid = (SELECT id FROM methods_fts_slugs WHERE slug = old.slug);
    DELETE FROM methods_fts_slugs WHERE slug = old.slug;"""

SQLITE = [
    f"""CREATE VIRTUAL TABLE papers_fts
        USING fts5(title, abstract, content='papers', content_rowid='id', {_TOKENIZER})""",
    f"CREATE TRIGGER papers_fts_insert AFTER INSERT ON papers BEGIN {_ADD_PAPER} END",
    f"CREATE TRIGGER papers_fts_delete AFTER DELETE ON papers BEGIN {_DROP_PAPER} END",
    f"""CREATE TRIGGER papers_fts_update AFTER UPDATE ON papers
        WHEN old.id != new.id OR old.title != new.title OR old.abstract != new.abstract
        BEGIN {_DROP_PAPER} {_ADD_PAPER} END""",
    "INSERT INTO papers_fts (papers_fts) VALUES ('rebuild')",
    # FTS5 needs an integer key that survives VACUUM, and methods have only their slug.
    "CREATE TABLE methods_fts_slugs (id INTEGER PRIMARY KEY, slug TEXT NOT NULL UNIQUE)",
    f"CREATE VIRTUAL TABLE methods_fts USING fts5(words, {_TOKENIZER})",
    f"CREATE TRIGGER methods_fts_insert AFTER INSERT ON methods BEGIN {_ADD_METHOD} END",
    f"CREATE TRIGGER methods_fts_delete AFTER DELETE ON methods BEGIN {_DROP_METHOD} END",
    f"""CREATE TRIGGER methods_fts_update AFTER UPDATE ON methods
        BEGIN {_DROP_METHOD} {_ADD_METHOD} END""",
    # Fires the trigger for the methods that are already there.
    "UPDATE methods SET name = name",
]


def _vector(text: str) -> str:
    # Without its punctuation, `Dr.GRPO` is two words to PostgreSQL rather than a host name.
    return f"to_tsvector('every_word', regexp_replace({text}, '[[:punct:]]+', ' ', 'g'))"


def _indexed(table: str, column: str, vector: str) -> list[str]:
    return [
        f"ALTER TABLE {table} ADD COLUMN {column} tsvector GENERATED ALWAYS AS ({vector}) STORED",
        f"CREATE INDEX ix_{table}_{column} ON {table} USING gin ({column})",
    ]


POSTGRESQL = [
    # The built-in `english` drops "on" and "off", and so cannot tell on-policy from off-policy.
    "CREATE TEXT SEARCH DICTIONARY every_stem (TEMPLATE = snowball, LANGUAGE = english)",
    "CREATE TEXT SEARCH CONFIGURATION every_word (COPY = english)",
    "ALTER TEXT SEARCH CONFIGURATION every_word ALTER MAPPING REPLACE english_stem WITH every_stem",
    *_indexed("papers", "title_fts", _vector("title")),
    *_indexed("papers", "words_fts", _vector("title || ' ' || abstract")),
    *_indexed(
        "methods",
        "words_fts",
        _vector(
            "name || ' ' || coalesce(expansion, '') || ' ' || coalesce(summary, '')"
            " || ' ' || aliases::jsonb::text"
        ),
    ),
]


def upgrade() -> None:
    connection = op.get_bind()
    for statement in POSTGRESQL if connection.dialect.name == "postgresql" else SQLITE:
        connection.exec_driver_sql(statement)
