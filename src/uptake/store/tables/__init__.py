"""The models, one module per subject."""

import importlib
import pkgutil

from sqlalchemy import MetaData

from uptake.store.tables.base import Base


def full_metadata() -> MetaData:
    """Every table. Commands import only the modules that they use, to start quickly."""
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return Base.metadata
