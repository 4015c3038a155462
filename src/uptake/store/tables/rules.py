"""The files in which a framework states its rules, and the rules found in them."""

import datetime as dt
from typing import Any

from sqlalchemy import ColumnElement

from uptake.store.tables.base import Fact, Finding, options


class RuleFilesRow(Fact):
    """`files` are `domain.rules.RuleFile`s."""

    __tablename__ = "rule_files"

    repository: ColumnElement[str] = options(primary_key=True)
    reader_version: ColumnElement[int]
    commit: ColumnElement[str]
    files: ColumnElement[list[Any]]


class ContributionRulesRow(Finding):
    """Columns follow `domain.rules.ContributionRules`, whose types describe each list's items.

    With no row we have not looked. An empty list means that we found nothing in the tree.
    """

    __tablename__ = "contribution_rules"

    framework: ColumnElement[str] = options(primary_key=True)
    commit: ColumnElement[str]
    as_of: ColumnElement[dt.date]
    documents: ColumnElement[list[Any]]
    demands: ColumnElement[list[Any]]
    places: ColumnElement[list[Any]]
    precedents: ColumnElement[list[Any]]
    stale_periods: ColumnElement[list[Any]]
