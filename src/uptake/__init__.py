"""Uptake tracks which RL post-training methods reach the open-source training frameworks."""

import sys
from typing import TYPE_CHECKING

from uptake.domain.errors import InputError, SourceError, UptakeError
from uptake.moved_modules import MovedModules

if TYPE_CHECKING:
    from uptake.client.interface import Client

__all__ = ["InputError", "SourceError", "UptakeError", "connect"]

sys.meta_path.append(MovedModules())


def connect(url: str | None = None) -> "Client":
    """The running instance at `url`, or else the local one that the `UPTAKE_` settings name."""
    # Imported here, so that a command pays only for what it uses.
    if url:
        from uptake.client.remote import RemoteClient

        return RemoteClient(url)
    from uptake.client.local import LocalClient
    from uptake.settings import Settings

    return LocalClient(Settings())
