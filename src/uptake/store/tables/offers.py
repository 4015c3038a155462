"""What the profiles say of each tree. Columns follow `domain.offers.TreeOffers`."""

from typing import Any

from sqlalchemy import ColumnElement

from uptake.store.tables.base import Finding, options


class TreeOffersRow(Finding):
    __tablename__ = "tree_offers"

    framework: ColumnElement[str] = options(primary_key=True)
    release: ColumnElement[str] = options(primary_key=True)
    inputs: ColumnElement[str]
    offers: ColumnElement[dict[str, Any]]
    denials: ColumnElement[dict[str, Any]]
    changed_rules: ColumnElement[list[Any]]
    was_read: ColumnElement[bool]
