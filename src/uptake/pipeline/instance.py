"""What every step needs."""

from dataclasses import dataclass

from sqlalchemy import Engine

from uptake.domain.progress import SILENT, Progress
from uptake.settings import Settings


@dataclass(frozen=True)
class Instance:
    """One installation: its settings, its migrated database, and where progress goes."""

    settings: Settings
    engine: Engine
    progress: Progress = SILENT
