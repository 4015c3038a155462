"""The digests of profiles' anchors, in the trees that their authors did not read."""

from typing import Any

from sqlalchemy import ColumnElement

from uptake.store.tables.base import Fact, options


class FingerprintRow(Fact):
    """`anchors` has, by identity, a digest, path and line, or null where the tree lacks it."""

    __tablename__ = "fingerprints"

    framework: ColumnElement[str] = options(primary_key=True)
    commit: ColumnElement[str] = options(primary_key=True)
    anchors: ColumnElement[dict[str, Any]]
