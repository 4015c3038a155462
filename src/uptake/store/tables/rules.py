"""The files in which a framework states its rules, and the rules found in them."""

import datetime as dt
from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from uptake.store.tables.base import Fact, Finding


class RuleFilesRow(Fact):
    """`files` are `domain.rules.RuleFile`s."""

    __tablename__ = "rule_files"

    repository: Mapped[str] = mapped_column(primary_key=True)
    reader_version: Mapped[int]
    commit: Mapped[str]
    files: Mapped[list[Any]]


class ContributionRulesRow(Finding):
    """Columns follow `domain.rules.ContributionRules`, whose types describe each list's items.

    With no row we have not looked. An empty list means that we found nothing in the tree.
    """

    __tablename__ = "contribution_rules"

    framework: Mapped[str] = mapped_column(primary_key=True)
    commit: Mapped[str]
    as_of: Mapped[dt.date]
    documents: Mapped[list[Any]]
    demands: Mapped[list[Any]]
    places: Mapped[list[Any]]
    precedents: Mapped[list[Any]]
    stale_periods: Mapped[list[Any]]
