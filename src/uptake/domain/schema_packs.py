"""All the schemas of one framework, as they are stored and shipped."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SchemaPack:
    """`names` lists the keys and entry points, so that a search need not open `schemas`."""

    __pydantic_config__ = {"ser_json_bytes": "base64", "val_json_bytes": "base64"}  # noqa: RUF012

    reader_version: int
    content: str
    names: bytes
    schemas: bytes


@dataclass(frozen=True)
class SchemaNames:
    """Each key with the last commit that has it, and each name of an entry point with its path."""

    keys: dict[str, str]
    entry_points: dict[str, str]
